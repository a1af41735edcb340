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
# People's own edits. `kubectl rollout restart` is not among them, as dropping its annotation would restart the pods.
_EDITING_TOOLS = (
    "kubectl-annotate",
    "kubectl-autoscale",
    "kubectl-edit",
    "kubectl-expose",
    "kubectl-label",
    "kubectl-patch",
    "kubectl-run",
    "kubectl-set",
)
# Helm's library takes the name of the program that it runs in, and a provider's has its version in it.
HELM_PROVIDER_PREFIX = "terraform-provider-helm"


def is_tool(manager: str) -> bool:
    """Whether someone runs it to write objects, as opposed to a controller that keeps at its own fields."""
    return manager.removesuffix(".exe") in (*OWNING_TOOLS, *_EDITING_TOOLS) or manager.startswith(HELM_PROVIDER_PREFIX)
