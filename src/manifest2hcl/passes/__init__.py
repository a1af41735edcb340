"""A pass looks at the whole bundle and states each change as a finding with an edit."""

from collections.abc import Callable, Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core.findings import Finding
from manifest2hcl.passes.normalise.allocated import drop_allocated_values
from manifest2hcl.passes.normalise.cluster_made import leave_out_cluster_made
from manifest2hcl.passes.normalise.duplicates import drop_duplicates
from manifest2hcl.passes.normalise.fields import mend_fields
from manifest2hcl.passes.normalise.namespaces import settle_namespaces
from manifest2hcl.passes.normalise.server_fields import strip_server_fields
from manifest2hcl.passes.normalise.string_data import fold_string_data
from manifest2hcl.passes.requested.labels import merge_labels, merge_patches
from manifest2hcl.passes.requested.owners import check_owners, inject_owners
from manifest2hcl.passes.requested.selection import select_objects, strip_paths
from manifest2hcl.passes.requested.variables import make_variables_live
from manifest2hcl.passes.validate.identity import check_identities
from manifest2hcl.passes.validate.lifecycle import check_lifecycles

Pass = Callable[[Bundle], Iterator[Finding]]

# Each pass sees the edits of those above it.
PASSES: tuple[Pass, ...] = (
    make_variables_live,
    select_objects,
    leave_out_cluster_made,
    drop_allocated_values,  # Reads managedFields and the last-applied annotation, which go next.
    strip_server_fields,
    strip_paths,
    settle_namespaces,
    mend_fields,
    fold_string_data,
    merge_labels,
    merge_patches,
    check_owners,
    inject_owners,
    drop_duplicates,  # Copies count as equal once they are normalised.
    check_identities,
    check_lifecycles,
)
