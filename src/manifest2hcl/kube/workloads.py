"""Where the built-in workloads keep their templates."""

from functools import lru_cache

from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path

_TEMPLATE = ("spec", "template")
POD_TEMPLATES: dict[str, Path] = {
    "CronJob.batch": ("spec", "jobTemplate", *_TEMPLATE),
    "DaemonSet.apps": _TEMPLATE,
    "Deployment.apps": _TEMPLATE,
    "Job.batch": _TEMPLATE,
    "PodTemplate": ("template",),
    "ReplicaSet.apps": _TEMPLATE,
    "ReplicationController": _TEMPLATE,
    "StatefulSet.apps": _TEMPLATE,
}


@lru_cache(maxsize=1024)
def pod_spec_path(group_kind: str) -> Path:
    """Empty for a kind without pods."""
    template = () if group_kind == "Pod" else POD_TEMPLATES.get(group_kind)
    return () if template is None else (*template, "spec")


def templates(manifest: Manifest) -> list[Path]:
    """The parts of an object that have metadata of their own: job, pod and claim templates."""
    if not (spec := pod_spec_path(manifest.group_kind)):
        return []
    pod = spec[:-1]
    found = [pod] if pod else []
    found += [(*path, "ephemeral", "volumeClaimTemplate") for path, _ in manifest.elements(*spec, "volumes")]
    found += [path for path, _ in manifest.elements("spec", "volumeClaimTemplates")]
    return [*found, pod[:2]] if manifest.kind == "CronJob" else found


def containers(pod: Manifest) -> list[Path]:
    return [path for field in ("initContainers", "containers") for path, _ in pod.elements("spec", field)]
