"""Under which field manager a resource writes, and whether another may own fields of its object."""

from manifest2hcl.kube.kinds import CLAIM, RUNNING_KINDS, VOLUME
from manifest2hcl.terraform.resources import Placement
from manifest2hcl.terraform.types import KUBECTL, MANIFEST, type_named
from manifest2hcl.terraform.types.base import Sharing

# The server chooses fields of these that cannot be removed: a selector, a node, a volume, a claim.
_BOUND_KINDS = (*RUNNING_KINDS, CLAIM, VOLUME)


def sharing_of(placement: Placement) -> Sharing:
    """The old field manager stays where the new type can use it. Otherwise it still owns the fields."""
    subject, old = placement.subject, placement.subject.old
    if not placement.type.field_manager or subject.is_run or not (old or subject.is_adopted):
        return Sharing()
    old_type = type_named(old.block_type) if old else None
    if not old or not old_type:
        return Sharing(None, subject.is_adopted or bool(old and old.formers))
    manager = old_type.manager_in(old.values)
    # Format 1 and hand-written files say so only by their import blocks.
    was_adopted = subject.remembered.get("shared") or (old.has_import and not old.formers)
    is_shared = bool(subject.is_adopted or was_adopted or not manager)
    was_imported = is_shared or old.has_import or manager != old_type.field_manager
    is_handed_over = old_type.takes_value and placement.type is not old_type
    if is_handed_over and was_imported and subject.manifest.group_kind in _BOUND_KINDS:
        # After an import it sends all of the live object. Under its manager, what the input lacks would be removed.
        manager = MANIFEST.field_manager if manager == KUBECTL.field_manager else KUBECTL.field_manager
        is_shared = True
    return Sharing(manager if manager != placement.type.field_manager else None, is_shared)
