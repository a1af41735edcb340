"""Where the built-in workloads keep their templates."""

from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path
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


def containers(pod: Manifest) -> list[Path]:
    return [path for field in CONTAINER_LISTS for path, _ in pod.elements("spec", field)]
