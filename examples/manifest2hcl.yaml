# yaml-language-server: $schema=../manifest2hcl.schema.json
conversions:
  web:
    inputs: [quickstart/web.yaml, owner/input.yaml]
    output: synced/web.tf
    namespace: web
    labels: {team: platform}
    rules:
      - select: ResourceQuota
        prevent_destroy: true
      - select: ServiceAccount/runner
        owner: ConfigMap/workspace

lint:
  # Its names are variables.
  exclude: [variables]
