"""The paths at which a kubernetes_manifest tells the provider to accept any answer."""

from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path, show_path, way_to

# Setting computed_fields replaces this default, so it has to be repeated.
DEFAULT_COMPUTED = ["metadata.annotations", "metadata.labels"]


def listed_fields(manifest: Manifest) -> list[str] | None:
    """Of an object that stands in Terraform. None if only Terraform can tell."""
    listed = manifest.document.value.get("computed_fields") or DEFAULT_COMPUTED
    return listed if isinstance(listed, list) and all(type(item) is str for item in listed) else None


def may_be_computed(manifest: Manifest, path: Path) -> bool:
    if not manifest.in_manifest_resource:
        return False
    listed = listed_fields(manifest)
    return listed is None or any(show_path(holder) in listed for holder in way_to(path)[1:])
