"""Strip what the server manages. Every path is anchored: a CRD's schema may well have a property named `status`."""

from collections.abc import Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import REMOVE, Finding
from manifest2hcl.core.model import Manifest, Path, show_path
from manifest2hcl.kube.workloads import templates
from manifest2hcl.passes.removal import remove_members

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_METADATA = frozenset(
    {
        "clusterName",
        "creationTimestamp",
        "deletionGracePeriodSeconds",
        "deletionTimestamp",
        "generation",
        "managedFields",
        "resourceVersion",
        "selfLink",
        "uid",
    }
)
_REASON = "is managed by the server"


def strip_server_fields(bundle: Bundle) -> Iterator[Finding]:
    for manifest in bundle:
        if "status" in manifest.body:
            yield _strip(manifest, ("status",))
        yield from (_strip(manifest, ("metadata", key)) for key in manifest.metadata if key in _METADATA)
        annotations = ("metadata", "annotations")
        if LAST_APPLIED in manifest.mapping(*annotations):
            yield from remove_members(rules.SERVER_FIELD, manifest, annotations, [LAST_APPLIED], _REASON, harmless=True)
        for template in templates(manifest):
            if "creationTimestamp" in manifest.mapping(*template, "metadata"):
                yield _strip(manifest, (*template, "metadata", "creationTimestamp"))
            if "status" in manifest.mapping(*template):
                yield _strip(manifest, (*template, "status"))._replace(harmless=True)


def _strip(manifest: Manifest, path: Path) -> Finding:
    return Finding(rules.SERVER_FIELD, f"{show_path(path)} {_REASON}", manifest, path, REMOVE)
