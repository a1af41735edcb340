"""What kubernetes_manifest cannot do with an object."""

from collections.abc import Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.terraform.types.manifest.obstacles import custom_obstacles, token_volume


def check_resources(bundle: Bundle) -> Iterator[Finding]:
    """For `lint`, which makes no resources of its own."""
    members = set(bundle)
    reported = set()
    for manifest in bundle:
        if (crd := bundle.catalog.of(manifest).crd) in members and crd not in reported:
            reported.add(crd)
            yield Finding(rules.CRD_WITH_INSTANCE, "its CRD is in the same input, which takes two applies", manifest)
        yield from token_volume(manifest)
        if not manifest.in_manifest_resource:
            continue
        if manifest.is_secret and manifest.get("data"):
            yield Finding(rules.EXPOSED_SECRET, "plans print this Secret's values", manifest, ("kind",))
        if "status" in manifest.body:
            message = "kubernetes_manifest refuses a status, even where it is content"
            yield Finding(rules.SERVER_FIELD, message, manifest, ("status",), advice="Use kubectl_manifest for it.")
        if crd:
            yield from custom_obstacles(manifest, bundle.catalog.of(manifest))
