"""Pass an object to a resource of another type or API version in one apply, with `removed` and `import` blocks."""

import shlex
from collections.abc import Iterator

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, with_steps
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import show_path
from manifest2hcl.kube.removals import first_removal
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.resources import Move, OldResource, Resource
from manifest2hcl.terraform.types import MANIFEST, TYPED
from manifest2hcl.terraform.types.base import ResourceType

_ADOPTED = "Adopted from another field manager, so edits need force_conflicts."
_WAS_TYPED = "Taken over from a resource with another field manager, so edits need force_conflicts."


def handover_obstacles(resource: Resource, old: OldResource, candidate: ResourceType) -> Iterator[Finding]:
    """Server-side apply removes only what no other manager owns."""
    # Two API versions may name a field differently.
    if candidate.field_manager is None or _changes_version(resource, old):
        return
    is_new = resource.is_imported_as(candidate.name_for(resource))
    # kubectl_manifest takes over what client-side kubectl owns, but not what a typed resource does.
    is_shared = _shared_note(old) in ((_WAS_TYPED,) if candidate.adopts_on_create else (_WAS_TYPED, _ADOPTED))
    # After an import, the provider plans all that the manifest leaves out from the live object, by position.
    by_position = is_new and not candidate.adopts_on_create
    # Without --import, the allocated values of an export go, which changes nothing.
    if not (is_shared or by_position) or (old.has_import and not old.handed_over_from and not resource.settings.adopt):
        return
    facts = resource.siblings.bundle.catalog.of(resource.manifest)
    if (path := first_removal(old.body, resource.manifest.body, facts, by_position=by_position)) is not None:
        name = candidate.name_for(resource)
        message = f"{name} cannot take {show_path(path)} out of an object that it has taken over"
        advice = (
            f"Make that edit with kubectl first, or run: terraform apply -replace={name}.{resource.name}\n"
            "That deletes the object and creates it anew."
        )
        yield Finding(rules.SHARED_FIELDS, message, resource.manifest, advice=advice, harmless=True)


def hand_over(resource: Resource, folder: Folder) -> Iterator[Finding]:
    old, version = resource.previous, resource.manifest.api_version.rpartition("/")[2]
    resource.has_import = resource.settings.adopt
    if not old:
        _share(resource, _ADOPTED if resource.settings.adopt else None)
        return
    changes_type = resource.is_imported_as(resource.type.name_for(resource))
    changes_version = _changes_version(resource, old)
    # A `removed` block needs the old address to be free.
    if not changes_type and (changes_version or old.block.labels[1] == f"{resource.name}_{version}"):
        resource.name += f"_{version}"
    _share(resource, _shared_note(old) or (_ADOPTED if resource.settings.adopt else None))
    manager = old.type.manager_in(old.block.values())
    if resource.type.field_manager and manager not in (None, resource.type.field_manager):
        resource.field_manager = manager
    if not (changes_type or changes_version):
        resource.handed_over_from = old.handed_over_from
        resource.has_import |= bool(old.handed_over_from) and old.has_import
    elif problem := _why_by_hand(resource, old, folder):
        yield refusal(old, resource.manifest, problem, resource)
    else:
        # A `removed` block cannot name one instance, so that is first moved to an address of its own.
        source = f"{old.block.labels[0]}.{resource.name}_old" if "[" in old.address else old.address
        resource.moves = (Move(old.address, source),) if source != old.address else ()
        resource.handed_over_from = (source, *old.handed_over_from)
        resource.has_import = not resource.type.adopts_on_create
        message = f"{old.address} hands it over to {resource.address}"
        yield Finding(rules.HANDED_OVER, message, resource.manifest)


def refusal(old: OldResource, manifest: Manifest, problem: str, new: Resource | None) -> Finding:
    steps = ["back the state up", f"terraform state rm {shlex.quote(old.address)}", "convert again, with --force"]
    if new and new.type.adopts_on_create:
        steps.append("terraform apply, which takes the live object over")
    elif new and (target := new.type.import_target(new)):
        steps.append(f"terraform import {new.address} {shlex.quote(str(target.get('id', 'ID')))}")
    advice = with_steps("To keep the object:", steps)
    if new and new.type is TYPED and old.type is MANIFEST and manifest.is_secret:
        advice += "\nOr keep the old resource type with --secrets manifest."
    return Finding(rules.UNSAFE_REGENERATION, f"{old.address} {problem}", manifest, advice=advice)


def _changes_version(resource: Resource, old: OldResource) -> bool:
    return bool(old.body["apiVersion"] != resource.manifest.api_version)


def _why_by_hand(resource: Resource, old: OldResource, folder: Folder) -> str | None:
    if resource.manifest.is_secret and MANIFEST in (old.type, resource.type):
        return f"becomes {resource.address}, and a plan that hands it over would print its values"
    if not resource.type.adopts_on_create and folder.caller:
        return (
            f"becomes {resource.address}, but {folder.caller.file} calls this module, and only a root module can import"
        )
    return None


def _shared_note(old: OldResource) -> str | None:
    """Says why another manager owns some of the object's fields, if one does."""
    manager = old.type.manager_in(old.block.values())
    if manager is None and not old.type.adopts_on_create:
        return _WAS_TYPED
    was_adopted = (old.has_import and not old.handed_over_from) or not manager
    return old.note(_WAS_TYPED) or old.note(_ADOPTED) or (_ADOPTED if was_adopted else None)


def _share(resource: Resource, note: str | None) -> None:
    if note and resource.type.field_manager:
        resource.needs_force = True
        resource.notes += (note,)
