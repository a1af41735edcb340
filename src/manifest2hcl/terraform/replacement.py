"""Replace the objects that cannot be edited and hold nothing of their own, whenever they change."""

from typing import Any

from manifest2hcl.core.expressions import joined
from manifest2hcl.core.values import dig
from manifest2hcl.hcl.calls import call
from manifest2hcl.terraform.digests import digest_of

_BINDINGS = ("RoleBinding.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io")
# These change in place, and must not run the Job again.
_MUTABLE_IN_JOBS = ("activeDeadlineSeconds", "backoffLimit", "suspend", "ttlSecondsAfterFinished")
_CONTENT = ("immutable", "type", "data", "binaryData")


def replace_trigger(group_kind: str, body: dict[str, Any], *, had_one: bool = False) -> Any:
    """A value that changes with what Kubernetes cannot change. None if the object is not to be replaced unasked."""
    if group_kind in _BINDINGS:
        parts = [dig(body, "roleRef", key) for key in ("kind", "name")]
        is_named = all(isinstance(part, str) for part in parts)
        return joined(parts[0], "/", parts[1]) if is_named else digest_of(body.get("roleRef"))
    if group_kind in ("Job.batch", "Pod"):
        spec = body.get("spec")
        if group_kind == "Job.batch" and isinstance(spec, dict):
            spec = {key: value for key, value in spec.items() if key not in _MUTABLE_IN_JOBS}
        return digest_of(spec)
    # An object that has once been immutable cannot go back either.
    if group_kind in ("ConfigMap", "Secret") and (body.get("immutable") or had_one):
        digest = digest_of([body.get(key) for key in _CONTENT])
        return call("sensitive", digest) if group_kind == "Secret" else digest
    return None
