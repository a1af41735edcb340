"""What kubernetes_manifest cannot do with an object."""

from collections.abc import Iterator
from itertools import islice

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Manifest
from manifest2hcl.kube.catalog import KindFacts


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
        if "status" in manifest.body:
            message = "kubernetes_manifest refuses a status, even where it is content"
            yield Finding(rules.SERVER_FIELD, message, manifest, ("status",), advice="Use kubectl_manifest for it.")
        if crd:
            yield from custom_obstacles(manifest, bundle.catalog.of(manifest))


def custom_obstacles(manifest: Manifest, facts: KindFacts, *, is_edited: bool = False) -> Iterator[Finding]:
    if facts.shape.schema and facts.shape.kind != "struct":
        message = "its CRD has no schema, so kubernetes_manifest deletes and recreates it at every edit"
        yield Finding(rules.REPLACED_ON_EDIT, message, manifest, harmless=not is_edited)
        return
    from manifest2hcl.terraform.types.free_form import FreeForm

    for path, problem in islice(FreeForm().problems(manifest.body, facts.shape.schema), 1):
        yield Finding(rules.CANNOT_CARRY, problem, manifest, path)


def token_volume(pod: Manifest) -> Iterator[Finding]:
    if pod.group_kind != "Pod" or pod.get("spec", "automountServiceAccountToken") not in (None, True):
        return
    names = [str(volume.get("name")) for _, volume in pod.elements("spec", "volumes")]
    if names and not any(name.startswith("kube-api-access-") for name in names):
        message = "kubernetes_manifest fails on a cluster that adds a token to this Pod's volumes, as most do"
        yield Finding(rules.TOKEN_VOLUME, message, pod, ("spec", "volumes"))
