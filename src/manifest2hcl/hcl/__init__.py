"""HCL syntax. Nothing here knows of Kubernetes."""
