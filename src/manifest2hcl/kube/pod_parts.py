"""The templates, the containers and the account of a built-in workload."""

from typing import Any

from manifest2hcl.core.model import Manifest, group_kind_of
from manifest2hcl.core.values import Path, elements_at, mapping_at
from manifest2hcl.kube.kinds import CONTAINER_LISTS, pod_spec_path


def templates(manifest: Manifest) -> list[Path]:
    """The parts of an object that have metadata of their own: job, pod and claim templates."""
    if not (spec := pod_spec_path(manifest.group_kind)):
        return []
    pod = spec[:-1]
    found = [pod] if pod else []
    found += [(*path, "ephemeral", "volumeClaimTemplate") for path, _ in manifest.elements(*spec, "volumes")]
    found += [path for path, _ in manifest.elements("spec", "volumeClaimTemplates")]
    return [*found, pod[:2]] if manifest.kind == "CronJob" else found


def pod_spec(body: dict[str, Any]) -> tuple[Path, dict[str, Any]]:
    """With its path. It is empty if the object has no pod, or one that is not written out."""
    path = pod_spec_path(group_kind_of(body["apiVersion"], body["kind"]))
    return path, mapping_at(body, *path) if path else {}


def containers_in(value: Any, *spec: str | int) -> list[tuple[Path, dict[str, Any]]]:
    """`spec` is the path of a pod's spec."""
    return [entry for field in CONTAINER_LISTS for entry in elements_at(value, *spec, field)]


def account_name(spec: dict[str, Any]) -> str:
    name = spec.get("serviceAccountName") or spec.get("serviceAccount")
    return name if isinstance(name, str) else "default"
