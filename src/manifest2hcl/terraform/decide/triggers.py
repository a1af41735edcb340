"""Which resources get a trigger, whose new value replaces an object that cannot be edited."""

from typing import Any

from manifest2hcl.core.values import list_at
from manifest2hcl.terraform.memory import OldResource
from manifest2hcl.terraform.replacement import replace_trigger
from manifest2hcl.terraform.resources import Placement


def trigger_of(placement: Placement) -> Any:
    subject = placement.subject
    # Terraform never deletes a retained object, so it cannot replace one.
    if subject.is_retained or subject.is_created_once or placement.draft.replaces_by_itself:
        return None
    if subject.is_run and not _was_plain_job(subject.old):
        return None
    # No digest can follow an edit by hand to nested blocks. The provider replaces a Job for most of them by itself.
    if subject.settings.eject and not placement.type.object_attribute:
        return None
    had_one = subject.old is not None and subject.old.trigger is not None
    return replace_trigger(subject.manifest.group_kind, subject.manifest.body, had_one=had_one)


def _was_plain_job(old: OldResource | None) -> bool:
    """A release's blocks trigger nothing as they are created, so a Job that becomes a hook keeps its own trigger."""
    if not old or old.trigger is None:
        return False
    return not old.hook_events or len(list_at(old.values, "lifecycle", 0, "replace_triggered_by")) > 1
