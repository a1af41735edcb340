"""The places where a null or a zero stands for a value that the server allocates or counts."""

from manifest2hcl.core.model import ANNOTATIONS, Manifest
from manifest2hcl.core.values import Path

REVISION_PREFIX = "revision-"
ROLLING_CHECKSUM = ("spec", "template", *ANNOTATIONS, "manifest2hcl/checksum")
PORTS = ("spec", "ports")
HEALTH_CHECK = ("spec", "healthCheckNodePort")
# What every Service but an ExternalName is given.
ADDRESSES = ("clusterIP", "clusterIPs", "internalTrafficPolicy", "ipFamilies", "ipFamilyPolicy")


def is_placeholder(manifest: Manifest, path: Path) -> bool:
    if path[:-1] == ANNOTATIONS:
        is_counted = manifest.group_kind in ("DaemonSet.apps", "Deployment.apps")
        return is_counted and str(path[-1]).startswith(REVISION_PREFIX)
    if manifest.group_kind != "Service":
        return False
    is_address = len(path) == 2 and path[1] in ADDRESSES and manifest.get("spec", "type") == "ExternalName"
    return is_address or path == HEALTH_CHECK or (path[:2] == PORTS and path[3:] == ("nodePort",))
