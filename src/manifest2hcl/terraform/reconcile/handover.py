"""Pass a live object to a resource: from one of another type or API version, or from outside Terraform."""

import shlex
from collections.abc import Iterator

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, with_steps
from manifest2hcl.core.values import Path, show_path
from manifest2hcl.kube.removals import removals
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.memory import OldResource
from manifest2hcl.terraform.resources import Placement, Resource
from manifest2hcl.terraform.types import type_named


def check_handover(placement: Placement, old: OldResource, folder: Folder) -> Iterator[Finding]:
    """For an old resource that cannot be moved to the new address."""
    manifest, old_type = placement.subject.manifest, type_named(old.block_type)
    is_imported = not placement.draft.adopts_on_create
    # A typed Secret leaves alone the keys that it has never had.
    keeps_live_fields = is_imported and (placement.type.field_manager or manifest.is_secret)
    if manifest.is_secret and (placement.type.prints_secrets or (old_type and old_type.prints_secrets)):
        yield _by_hand(placement, old, "a plan that hands it over would print its values")
    elif is_imported and folder.caller:
        yield _by_hand(placement, old, f"{folder.caller.file} calls this module, and only a root module can import")
    elif keeps_live_fields and (path := _removed(placement, by_position=True)):
        # After an import, the provider plans all that the manifest leaves out from the live object, by position.
        message = f"it becomes {placement.address}, which cannot take {show_path(path)} out in the same apply"
        advice = "Change the type with the input as it was, apply that, and then make the edit."
        yield Finding(rules.UNSAFE_REGENERATION, message, manifest, advice=advice)
    else:
        yield Finding(rules.HANDED_OVER, f"{old.address} hands it over to {placement.address}", manifest)


def check_lost_arguments(resource: Resource, old: OldResource) -> Iterator[Finding]:
    """For a resource that was written by hand."""
    subject = resource.placement.subject
    lost = {}
    if old.cluster and old.cluster != subject.settings.cluster:
        lost[f"provider = {old.values['provider'].code}"] = "Give the provider with -p or --kubectl-provider."
    if old.is_protected and "prevent_destroy" not in resource.lifecycle:
        lost["prevent_destroy"] = "Set prevent_destroy: true in manifest2hcl.yaml."
    for argument, cure in lost.items():
        message = f"{old.address} has {argument}, which the new output lacks"
        yield Finding(rules.UNSAFE_REGENERATION, message, subject.manifest, advice=f"{cure} Or write with --force.")


def needs_sole_manager(resource: Resource) -> bool:
    """Server-side apply removes only what no other manager owns. Whether one does, only each cluster can tell."""
    subject = resource.placement.subject
    if not resource.remembered.get("shared") or rules.SHARED_FIELDS.id in subject.settings.ignore:
        return False
    return bool(subject.remembered.get("removal") or _removed(resource.placement, by_position=False))


def _removed(placement: Placement, *, by_position: bool) -> Path | None:
    subject, old = placement.subject, placement.subject.edited
    # Two API versions may name a field differently.
    if not old or old.api_version != subject.manifest.api_version or old.body == subject.manifest.body:
        return None
    # Without --import, the allocated values of an export go, which changes nothing.
    if subject.manifest.is_export and old.has_import and not subject.is_adopted:
        return None
    return next(removals(old.body, subject.manifest.body, subject.facts, by_position=by_position), None)


def _by_hand(placement: Placement, old: OldResource, problem: str) -> Finding:
    steps = ["back the state up", f"terraform state rm {shlex.quote(old.address)}", "convert again, with --force"]
    if placement.draft.adopts_on_create:
        steps.append("terraform apply, which takes the live object over")
    else:
        identifier = shlex.quote(str(placement.draft.import_target().get("id", "ID")))
        steps.append(f"terraform import {placement.address} {identifier}")
    advice = with_steps("To keep the object, in each state:", steps)
    if placement.subject.manifest.is_secret and not placement.type.prints_secrets and not placement.subject.is_retained:
        advice += "\nOr keep the old resource type with --secrets manifest."
    message = f"{old.address} becomes {placement.address}, but {problem}"
    return Finding(rules.UNSAFE_REGENERATION, message, placement.subject.manifest, advice=advice)
