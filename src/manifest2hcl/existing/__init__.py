"""The objects in Terraform that people already have: in its source, or in a plan or a state."""
