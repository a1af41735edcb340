"""Objects to Terraform blocks, in four stages: recall, decide, reconcile and render."""
