"""Facts about Kubernetes. Nothing here knows of Terraform."""
