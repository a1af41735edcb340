"""What only Terraform needs: addresses, resource types, ordering and the blocks that say so."""
