"""Leave out exported objects that a controller owns or that every cluster makes for itself."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import REMOVE, Finding
from manifest2hcl.core.model import Manifest
from manifest2hcl.kube import platforms

_SYSTEM_NAMES = {
    "ConfigMap": ("kube-root-ca.crt",),
    "Namespace": ("default", "kube-system", "kube-public", "kube-node-lease"),
    "PriorityClass.scheduling.k8s.io": ("system-cluster-critical", "system-node-critical"),
    "ServiceAccount": ("default",),
    "ServiceCIDR.networking.k8s.io": ("kubernetes",),
}
_API_SERVER_KINDS = ("Service", "Endpoints", "EndpointSlice.discovery.k8s.io")
_API_SERVER_CONFIG_MAPS = ("extension-apiserver-authentication", "kube-apiserver-legacy-service-account-token-tracking")
_RECORD_KINDS = (
    "CSINode.storage.k8s.io",
    "Event",
    "Event.events.k8s.io",
    "IPAddress.networking.k8s.io",
    "Lease.coordination.k8s.io",
    "Node",
    "VolumeAttachment.storage.k8s.io",
)
_SYSTEM_MARKS = (
    ("labels", "kubernetes.io/bootstrapping"),
    ("labels", "kube-aggregator.kubernetes.io/automanaged"),
    ("labels", "endpoints.kubernetes.io/managed-by"),
    ("annotations", "apf.kubernetes.io/autoupdate-spec"),
)


def leave_out_cluster_made(bundle: Bundle) -> Iterator[Finding]:
    # Before Kubernetes 1.33, nothing marks the Endpoints that the controller keeps for a Service with a selector.
    selecting = {
        (item.namespace, item.name) for item in bundle if item.group_kind == "Service" and item.get("spec", "selector")
    }
    for manifest in bundle:
        if manifest.in_manifest_resource or not (manifest.is_export or _is_only_reported(manifest)):
            continue
        if any(owner.get("controller") is True for _, owner in manifest.elements("metadata", "ownerReferences")):
            yield Finding(rules.MANAGED_OBJECT, "a controller owns this object", manifest, edit=REMOVE)
        elif _is_made_by_cluster(manifest) or (
            manifest.group_kind == "Endpoints" and (manifest.namespace, manifest.name) in selecting
        ):
            yield Finding(rules.MANAGED_OBJECT, "the cluster makes this object itself", manifest, edit=REMOVE)


def warn_of_existing_objects(bundle: Bundle) -> Iterator[Finding]:
    if bundle.settings.adopt:
        return
    for manifest in bundle:
        if _has_system_name(manifest) and not manifest.in_manifest_resource:
            yield Finding(rules.EXISTING_OBJECT, "every cluster makes this object itself", manifest)


def _is_only_reported(manifest: Manifest) -> bool:
    """The server stores none of these, so even an export has no uid."""
    return manifest.group_kind == "ComponentStatus" or manifest.group == "metrics.k8s.io"


def _is_made_by_platform(manifest: Manifest) -> bool:
    for row in platforms.MADE_OBJECTS:
        value = manifest.get(*row.path) if row.kind == manifest.group_kind else None
        if isinstance(value, str) and any(fnmatchcase(value, pattern) for pattern in row.patterns):
            return True
    return False


def _has_system_name(manifest: Manifest) -> bool:
    return manifest.group_kind in _SYSTEM_NAMES and manifest.name in _SYSTEM_NAMES[manifest.group_kind]


def _is_made_by_cluster(manifest: Manifest) -> bool:
    kind, where = manifest.group_kind, (manifest.namespace, manifest.name)
    return (
        _has_system_name(manifest)
        or kind in _RECORD_KINDS
        or _is_only_reported(manifest)
        or _is_made_by_platform(manifest)
        or (kind in _API_SERVER_KINDS and where == ("default", "kubernetes"))
        or (kind == "ConfigMap" and where[0] == "kube-system" and where[1] in _API_SERVER_CONFIG_MAPS)
        or any(manifest.get("metadata", *mark) not in (None, "false") for mark in _SYSTEM_MARKS)
    )
