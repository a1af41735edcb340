"""Tell of edits that the server will refuse, with the way to make them."""

import json
import shlex
from collections.abc import Iterator

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, with_steps
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import dig, list_at, show_path
from manifest2hcl.kube.frozen_fields import frozen_changes
from manifest2hcl.kube.kinds import CRD, CUSTOM, RUNNING_KINDS, traits_of
from manifest2hcl.terraform.memory import OldResource
from manifest2hcl.terraform.replacement import replace_trigger
from manifest2hcl.terraform.resources import Placement, Resource


def check_edit(resource: Resource, old: OldResource) -> Iterator[Finding]:
    placement = resource.placement
    subject, manifest = placement.subject, placement.subject.manifest
    if old.body == manifest.body:
        return
    if manifest.group_kind == CRD:
        yield from _check_stored_version(manifest, old)
    # A trigger that is new triggers nothing, and a retained object has none.
    is_unwatched = subject.is_retained or (resource.trigger is not None and old.trigger is None)
    # Each type writes a pod in its own way.
    is_comparable = old.block_type == placement.draft.block_type or manifest.group_kind not in RUNNING_KINDS
    before = replace_trigger(manifest.group_kind, old.body) if is_unwatched and is_comparable else None
    now = replace_trigger(manifest.group_kind, manifest.body, had_one=True) if subject.is_retained else resource.trigger
    if before not in (None, now):
        yield _refused(placement, "it has changed in a way that Kubernetes refuses", "creates it anew")
    elif resource.trigger is None and (
        paths := frozen_changes(manifest.group_kind, old.body, manifest.body, subject.facts)
    ):
        cost = (traits_of(manifest.group_kind) if subject.facts.built_in else CUSTOM).cost
        problem = f"Kubernetes cannot change {' or '.join(map(show_path, paths))}"
        yield _refused(placement, problem, cost)._replace(path=paths[0])


def _refused(placement: Placement, problem: str, cost: str) -> Finding:
    subject, draft = placement.subject, placement.draft
    if subject.manifest.group_kind == CRD:
        advice = f"Undo the edit, or give the new CRD another name. Replacing this one {cost}."
        return Finding(rules.UNSAFE_REGENERATION, problem, subject.manifest, advice=advice)
    advice = f"Undo the edit, or run: terraform apply -replace={placement.address}\nThat {cost}."
    if subject.is_retained:
        advice = f"Undo the edit. Terraform never deletes a retained object, so else use kubectl delete, which {cost}."
    elif draft.needs_guard:
        advice += " This resource never deletes its object in order to replace it, so use kubectl delete first."
    elif draft.replaces_by_itself:
        advice += " This resource type may plan that by itself."
    elif draft.adopts_on_create:
        advice += " Do not try a plain apply first: after a refused update, this resource type plans no change."
    return Finding(rules.IMMUTABLE_FIELD, problem, subject.manifest, advice=advice)


def _check_stored_version(crd: Manifest, old: OldResource) -> Iterator[Finding]:
    versions = [version for _, version in crd.elements("spec", "versions")]
    stored = [dig(item, "name") for item in list_at(old.body, "spec", "versions") if dig(item, "storage")]
    dropped = [name for name in stored if name not in [version.get("name") for version in versions]]
    if not dropped or not versions:
        return
    name = shlex.quote(crd.name)
    storage = [version.get("name") for version in versions if version.get("storage")]
    patch = shlex.quote(json.dumps({"status": {"storedVersions": storage}}))
    steps = [
        f"convert and apply a CRD that has both {dropped[0]} and the new storage version",
        f"kubectl get {name} --all-namespaces -o json | kubectl replace -f -",
        f"kubectl patch crd {name} --subresource=status --type=merge -p {patch}",
        "convert this input again",
    ]
    advice = with_steps("Migrate the stored objects first, since replacing the CRD would delete them all:", steps)
    message = f"it drops {dropped[0]}, in which objects are stored, so the server will refuse it"
    yield Finding(rules.UNSAFE_REGENERATION, message, crd, ("spec", "versions"), advice=advice)
