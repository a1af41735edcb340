"""The passes that change normalised objects on request. Most runs have none of them, and import none."""

from collections.abc import Callable, Iterator
from functools import partial

from manifest2hcl.bundle import Bundle
from manifest2hcl.core.findings import Finding
from manifest2hcl.settings.model import Settings


def overriding_passes(settings: Settings) -> Iterator[Callable[[Bundle], Iterator[Finding]]]:
    if settings.force_namespace:
        from manifest2hcl.passes.requested.relocation import force_namespace

        yield force_namespace
    if settings.images:
        from manifest2hcl.passes.requested.images import replace_images

        yield replace_images
    if settings.assignments:
        from manifest2hcl.passes.requested.assignments import assign, mend_assigned_values

        # One pass each, so that a path can lead into the value of an earlier one.
        yield from (partial(assign, assignment) for assignment in settings.assignments)
        yield mend_assigned_values
    if settings.roll_on_change:
        from manifest2hcl.passes.requested.rolling import add_checksums

        yield add_checksums
    if settings.force_namespace:
        from manifest2hcl.passes.requested.leftovers import find_old_namespaces

        yield find_old_namespaces
