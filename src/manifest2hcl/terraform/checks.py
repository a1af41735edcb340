"""What kubernetes_manifest cannot do with an object."""

from collections.abc import Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.settings.selectors import FieldPath
from manifest2hcl.terraform.types.manifest_limits import token_volume
from manifest2hcl.terraform.workarounds.computed import DEFAULT_COMPUTED, filled_on_create


def check_resources(bundle: Bundle) -> Iterator[Finding]:
    """For `lint`, which makes no resources of its own."""
    members = set(bundle)
    reported = set()
    for manifest in bundle:
        if (crd := bundle.catalog.of(manifest).crd) in members and crd not in reported:
            reported.add(crd)
            yield Finding(rules.CRD_WITH_INSTANCE, "its CRD is in the same input, which takes two applies", manifest)
        yield from token_volume(manifest)
        if not manifest.in_terraform:
            continue
        if manifest.group_kind == "Secret" and manifest.get("data"):
            yield Finding(rules.EXPOSED_SECRET, "plans print this Secret's values", manifest, ("kind",))
        listed = manifest.document.value.get("computed_fields") or DEFAULT_COMPUTED
        if not isinstance(listed, list) or any(type(item) is not str for item in listed):
            continue
        for field in filled_on_create(manifest):
            if not any(f"{field}.".startswith((f"{item}.", f"{item}[")) for item in listed):
                message = f"the server adds to {field}, which computed_fields does not list"
                yield Finding(rules.MISSING_COMPUTED_FIELD, message, manifest, FieldPath.parse(field).steps)
