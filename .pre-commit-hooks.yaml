- id: manifest2hcl-lint
  name: manifest2hcl lint
  description: Report what would fail to apply or drift in a plan.
  entry: manifest2hcl lint
  language: python
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
  files: (?i)\.(ya?ml|json|tf|tofu)$
  exclude: (^|/)\.terraform/
  # One process sees the CRDs beside their instances, and uses the other cores itself.
  require_serial: true

- id: manifest2hcl-clean
  name: manifest2hcl clean
  description: Strip server-managed fields from manifests, and mend kubernetes_manifest resources.
  entry: manifest2hcl clean
  language: python
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
  files: (?i)\.(ya?ml|json|tf|tofu)$
  exclude: (^|/)\.terraform/
  require_serial: true

- id: manifest2hcl-sync
  name: manifest2hcl sync
  description: Regenerate the outputs listed in manifest2hcl.yaml.
  entry: manifest2hcl sync --if-configured
  language: python
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
  # Converting only the staged files would drop resources, and Terraform would destroy them.
  pass_filenames: false
  # A commit that only deletes an input matches no file.
  always_run: true
  require_serial: true
