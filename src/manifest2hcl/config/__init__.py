"""The settings file, manifest2hcl.yaml."""
