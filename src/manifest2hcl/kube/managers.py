"""The field managers under which tools write whole objects, as opposed to controllers and passing edits."""

OWNING_TOOLS = (
    "HashiCorp",  # The typed resources of hashicorp/kubernetes.
    "Terraform",
    "before-first-apply",
    "helm",
    "kubectl",
    "kubectl-client-side-apply",
    "kubectl-create",
    "kubectl-last-applied",
    "kubectl-replace",
)
