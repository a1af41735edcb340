"""A pass looks at the whole bundle and states each change as a finding with an edit."""

from collections.abc import Callable, Iterator
from functools import partial

from manifest2hcl.bundle import Bundle
from manifest2hcl.core.findings import Finding
from manifest2hcl.passes.normalise.allocated import drop_allocated_values
from manifest2hcl.passes.normalise.cluster_made import leave_out_cluster_made, warn_of_existing_objects
from manifest2hcl.passes.normalise.duplicates import drop_duplicates
from manifest2hcl.passes.normalise.fields import mend_fields
from manifest2hcl.passes.normalise.helm_hooks import leave_out_helm_hooks
from manifest2hcl.passes.normalise.namespaces import drop_stray_namespaces, fill_namespaces, fill_requested_namespace
from manifest2hcl.passes.normalise.server_fields import strip_server_fields
from manifest2hcl.passes.normalise.string_data import fold_string_data, note_exported_secrets
from manifest2hcl.passes.requested import owners
from manifest2hcl.passes.requested.assignments import assign, mend_assigned_values
from manifest2hcl.passes.requested.images import replace_images
from manifest2hcl.passes.requested.labels import merge_labels, merge_patches, merge_patches_or_patch_outside
from manifest2hcl.passes.requested.live_variables import make_variables_live, warn_of_literal_terraform
from manifest2hcl.passes.requested.old_namespaces import find_old_namespaces
from manifest2hcl.passes.requested.relocation import force_namespace
from manifest2hcl.passes.requested.rolling import add_checksums
from manifest2hcl.passes.requested.selection import drop_descriptions, select_objects, strip_paths
from manifest2hcl.passes.validate.identity import check_fixed_names, check_identities
from manifest2hcl.passes.validate.lifecycle import check_lifecycles
from manifest2hcl.settings.model import Settings, Target

Pass = Callable[[Bundle], Iterator[Finding]]

_ALL = tuple(Target)
_RESOURCES = (Target.RESOURCES,)
_NO_RESOURCES = (Target.BARE_MAPS, Target.MANIFESTS)
_HCL = (Target.RESOURCES, Target.BARE_MAPS)
_MANIFESTS = (Target.MANIFESTS,)

# Each pass sees the edits of those above it, and runs for the targets beside it.
_PASSES: tuple[tuple[Pass, tuple[Target, ...]], ...] = (
    (make_variables_live, _HCL),
    (select_objects, _ALL),
    (leave_out_helm_hooks, _ALL),
    (leave_out_cluster_made, _ALL),
    (warn_of_existing_objects, _RESOURCES),
    (drop_allocated_values, _ALL),  # Reads managedFields and the last-applied annotation, which go next.
    (strip_server_fields, _ALL),
    (strip_paths, _ALL),
    (drop_descriptions, _ALL),
    (drop_stray_namespaces, _ALL),
    (fill_namespaces, _HCL),
    (fill_requested_namespace, _MANIFESTS),
    (mend_fields, _ALL),
    (fold_string_data, _ALL),
    (merge_labels, _ALL),
    (merge_patches_or_patch_outside, _RESOURCES),
    (merge_patches, _NO_RESOURCES),
    (owners.look_up_uids, _RESOURCES),
    (owners.drop_stale_references, _NO_RESOURCES),
    (owners.add_owners_by_lookup, _RESOURCES),
    (owners.add_owners_by_uid, _NO_RESOURCES),
)
# Between the two come --set and its kin, so that they see normalised objects and their results are checked.
_CHECKS: tuple[tuple[Pass, tuple[Target, ...]], ...] = (
    (warn_of_literal_terraform, _HCL),
    (drop_duplicates, _ALL),  # Copies count as equal once they are normalised.
    (note_exported_secrets, _ALL),
    (check_identities, _ALL),
    (check_fixed_names, _HCL),
    (check_lifecycles, _HCL),
)


def run_passes(bundle: Bundle, weigh: Callable[[Finding], Finding | None], *, is_quick: bool = False) -> list[Finding]:
    """Apply the findings as `weigh` gives them back, and return them."""
    target = bundle.settings.target
    first, last = ([one for one, targets in table if target in targets] for table in (_PASSES, _CHECKS))
    if not is_quick:
        from manifest2hcl.passes.validate.consistency import check_consistency

        last.append(check_consistency)
    accepted = []
    for one_pass in [*first, *_overriding_passes(bundle.settings), *last]:
        accepted += bundle.apply(list(filter(None, map(weigh, one_pass(bundle)))))
    return accepted


def _overriding_passes(settings: Settings) -> Iterator[Pass]:
    if settings.force_namespace:
        yield force_namespace
    if settings.images:
        yield replace_images
    if settings.assignments:
        # One pass each, so that a path can lead into the value of an earlier one.
        yield from (partial(assign, assignment) for assignment in settings.assignments)
        yield mend_assigned_values
    if settings.roll_on_change:
        yield add_checksums
    if settings.force_namespace:
        yield find_old_namespaces
