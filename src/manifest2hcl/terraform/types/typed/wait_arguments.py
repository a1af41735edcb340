"""Typed resources wait for much by default. Like kubectl, ours wait only for what the settings name."""

from collections.abc import Mapping
from typing import Any

from manifest2hcl.core.model import Manifest
from manifest2hcl.kube.kinds import ROLLING_KINDS, may_be_load_balancer

UNTIL_DONE: dict[str, Mapping[str, Any]] = {
    "Job": {"conditions": [{"type": "Complete"}]},
    "Pod": {"fields": {"status.phase": "Succeeded"}},
}
# These have no argument that turns their wait off.
_ALWAYS_WAITING = ("PersistentVolume", "ReplicationController", "ResourceQuota")
_PHASES = ["Pending", "Running", "Succeeded", "Failed"]


def wait_arguments(manifest: Manifest, wait: Mapping[str, Any]) -> dict[str, Any]:
    is_asked = _is_own_wait(manifest.kind, wait)
    if manifest.kind in ROLLING_KINDS:
        return {"wait_for_rollout": is_asked}
    if manifest.kind == "Job":
        return {"wait_for_completion": is_asked}
    if manifest.kind == "PersistentVolumeClaim":
        return {"wait_until_bound": is_asked}
    if manifest.kind == "Pod":
        return {"target_state": [_phase(wait)] if is_asked else _PHASES}
    if manifest.kind == "Service" and may_be_load_balancer(manifest):
        return {"wait_for_load_balancer": is_asked}
    return {"wait_for_load_balancer": True} if manifest.kind == "Ingress" and is_asked else {}


def wait_problem(kind: str, wait: Mapping[str, Any]) -> str | None:
    if kind in _ALWAYS_WAITING:
        return None if _is_own_wait(kind, wait) else "always waits for a controller"
    # A kind that does not roll out is done at once.
    is_met = _is_own_wait(kind, wait) or not (wait.get("fields") or wait.get("conditions"))
    return None if is_met else "cannot wait for what the settings name"


def _is_own_wait(kind: str, wait: Mapping[str, Any]) -> bool:
    """Whether the settings ask for what the resource can wait for."""
    fields = list(wait.get("fields", ()))
    if kind in (*ROLLING_KINDS, "ReplicationController"):
        return bool(wait.get("rollout"))
    if kind == "Job":
        conditions = [(item["type"], item.get("status", "True")) for item in wait.get("conditions", ())]
        return conditions == [("Complete", "True")]
    if kind in ("Ingress", "Service"):
        return bool(fields) and all(path.startswith("status.loadBalancer.ingress") for path in fields)
    phases = {"Pod": _PHASES, "PersistentVolumeClaim": ["Bound"], "PersistentVolume": ["Available"]}
    return _phase(wait) in phases.get(kind, ())


def _phase(wait: Mapping[str, Any]) -> str | None:
    fields = wait.get("fields", {})
    return str(fields["status.phase"]).strip("^$") if list(fields) == ["status.phase"] else None
