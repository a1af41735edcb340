"""The fields of an input that a controller comes to own."""

from collections.abc import Iterator

from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path
from manifest2hcl.kube.certificates import PEM_START
from manifest2hcl.kube.kinds import ADMISSION, CRD, RBAC, REVISIONS
from manifest2hcl.terraform.subject import Subject

_INJECTORS = ("cert-manager.io/inject-", "service.beta.openshift.io/inject-cabundle")


def taken_over(subject: Subject) -> list[Path]:
    paths = _overwritten(subject.manifest, subject.is_autoscaled)
    return [path for path in paths if subject.manifest.get(*path) is not None]


def counted(manifest: Manifest) -> list[Path]:
    """An export keeps these for its import. kubernetes_manifest accepts any annotations anyway."""
    return [path for path in REVISIONS if manifest.is_export and manifest.get(*path) is not None]


def _overwritten(manifest: Manifest, is_autoscaled: bool) -> Iterator[Path]:
    if is_autoscaled:
        yield ("spec", "replicas")
    if manifest.group_kind == f"ClusterRole.{RBAC}" and manifest.get("aggregationRule"):
        yield ("rules",)
    for path in _ca_bundles(manifest):
        is_placeholder = not str(manifest.get(*path)).startswith((PEM_START, "${"))
        if is_placeholder or any(key.startswith(_INJECTORS) for key in manifest.mapping("metadata", "annotations")):
            yield path


def _ca_bundles(manifest: Manifest) -> list[Path]:
    if manifest.group == ADMISSION:
        return [(*path, "clientConfig", "caBundle") for path, _ in manifest.elements("webhooks")]
    if manifest.group_kind == CRD:
        return [("spec", "conversion", "webhook", "clientConfig", "caBundle")]
    return [("spec", "caBundle")] if manifest.group == "apiregistration.k8s.io" else []
