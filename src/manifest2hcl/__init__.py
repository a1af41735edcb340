"""Turn Kubernetes manifests into Terraform. docs/python.md describes the library interface."""

__version__ = "0.3.1"
