"""Valid objects that kubernetes_manifest cannot carry."""

from collections.abc import Iterator
from itertools import islice

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import expressions_in
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import same
from manifest2hcl.kube.catalog import KindFacts
from manifest2hcl.terraform.subject import Subject
from manifest2hcl.terraform.types.manifest.free_form import FreeForm


def manifest_obstacles(subject: Subject) -> Iterator[Finding]:
    manifest = subject.manifest
    yield from (loss for loss in subject.losses if loss.rule is not rules.FEATURE_GATE)
    yield from token_volume(manifest)
    if "status" in manifest.body:
        message = "its status is content, as its CRD has no status subresource, and kubernetes_manifest refuses any"
        yield Finding(rules.CANNOT_CARRY, message, manifest, ("status",))
    has_values = manifest.is_secret and (manifest.get("data") or manifest.get("stringData"))
    if has_values and subject.settings.secrets != "manifest":
        yield Finding(rules.EXPOSED_SECRET, "kubernetes_manifest would print its values in plans", manifest)
    if subject.facts.crd:
        old = subject.edited.body if subject.edited else manifest.body
        # A variable edits it without the tool's knowledge.
        is_edited = not same(old, manifest.body) or any(expressions_in(manifest.body))
        yield from custom_obstacles(manifest, subject.facts, is_edited=is_edited)
    if subject.identity[:2] == ("", "ServiceAccount") and manifest.name == "default" and not subject.edited:
        message = "kubernetes_manifest cannot create the account that each namespace is given"
        yield Finding(rules.EXISTING_OBJECT, message, manifest, harmless=True)


def custom_obstacles(manifest: Manifest, facts: KindFacts, *, is_edited: bool = False) -> Iterator[Finding]:
    if facts.shape.schema and facts.shape.kind != "struct":
        message = "its CRD has no schema, so kubernetes_manifest deletes and recreates it at every edit"
        yield Finding(rules.REPLACED_ON_EDIT, message, manifest, harmless=not is_edited)
        return
    for path, problem in islice(FreeForm().problems(manifest.body, facts.shape.schema), 1):
        yield Finding(rules.CANNOT_CARRY, problem, manifest, path)


def token_volume(pod: Manifest) -> Iterator[Finding]:
    if pod.group_kind != "Pod" or pod.get("spec", "automountServiceAccountToken") not in (None, True):
        return
    names = [str(volume.get("name")) for _, volume in pod.elements("spec", "volumes")]
    if names and not any(name.startswith("kube-api-access-") for name in names):
        message = "kubernetes_manifest fails on a cluster that adds a token to this Pod's volumes, as most do"
        yield Finding(rules.TOKEN_VOLUME, message, pod, ("spec", "volumes"))
