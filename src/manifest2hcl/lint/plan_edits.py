"""The edits in a plan that the server will refuse, or that will not arrive."""

from collections.abc import Iterable
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Rule
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Members, Path, is_inside, show_path
from manifest2hcl.existing.show_json import Instance
from manifest2hcl.kube.catalog import Catalog, KindFacts
from manifest2hcl.kube.frozen_fields import frozen_changes
from manifest2hcl.kube.kinds import pod_spec_path
from manifest2hcl.kube.removals import removals
from manifest2hcl.terraform.replacement import is_refused

Problem = tuple[Rule, str]


def edit_problems(old: Instance, new: Instance, catalog: Catalog, *, is_import: bool) -> list[Problem]:
    before, after = old.held.manifest, new.held.manifest
    facts = catalog.of(after)
    if is_import:
        # That is the live object, which keeps what the resource does not speak of.
        return _refusals(_as_far_as(before.body, after.body), after, facts)
    if refusals := _refusals(before.body, after, facts):
        return refusals
    if lost := new.held.type.lost_in_plan(before, after, new.block.attributes, facts):
        return [(rules.EDIT_BEFORE_DEFAULTS, f"the edit to {after} will not arrive as written, at {show_path(lost)}")]
    return []


def handover_problems(old: Instance, heir: Instance, arguments: Members, catalog: Catalog) -> list[Problem]:
    """In a state that has skipped an output, an edit may come along with a change of type."""
    before, after = old.held.manifest, heir.held.manifest
    if before.api_version != after.api_version:
        return []
    facts = catalog.of(after)
    if refusals := _refusals(_as_far_as(before.body, after.body), after, facts):
        return refusals
    for path in _lost_removals(old, heir, arguments, facts):
        if old.held.type.object_attribute or _was_written(before, path):
            message = f"{heir.address} takes {after} over, and cannot take {show_path(path)} out in the same apply"
            return [(rules.EDIT_BEFORE_DEFAULTS, message)]
    return []


def _lost_removals(old: Instance, heir: Instance, arguments: Members, facts: KindFacts) -> Iterable[Path]:
    before, (after, new_type) = old.held.manifest, heir.held
    if not new_type.object_attribute:
        # Its planned values have what it keeps of the live object, so only its arguments tell what is meant.
        meant = new_type.read(heir.block.labels[0], arguments) if arguments else None
        paths = removals(before.body, meant, facts, by_position=False) if meant else ()
        return [path for path in paths if _was_written(before, path) and after.get(*path)]
    manager = old.held.type.manager_in(old.block.attributes)
    # After an import, kubernetes_manifest plans from the live object too.
    if manager and manager == new_type.manager_in(heir.block.attributes) and not new_type.takes_value:
        return ()
    return removals(before.body, after.body, facts, by_position=False)


def _refusals(before: Members, after: Manifest, facts: KindFacts) -> list[Problem]:
    if paths := frozen_changes(after.group_kind, before, after.body, facts):
        fields = " or ".join(map(show_path, paths))
        return [(rules.IMMUTABLE_FIELD, f"Kubernetes will refuse to change {fields} of {after}")]
    if is_refused(before, after, facts):
        return [(rules.IMMUTABLE_FIELD, f"Kubernetes will refuse this edit to {after}, which has to be replaced")]
    return []


def _as_far_as(known: Any, wanted: Any) -> Any:
    """`wanted`, with each value that `known` has otherwise."""
    if isinstance(known, dict) and isinstance(wanted, dict):
        return {key: _as_far_as(known.get(key), member) for key, member in wanted.items()}
    if isinstance(known, list) and isinstance(wanted, list) and len(known) == len(wanted):
        return list(map(_as_far_as, known, wanted))
    # The provider holds a port that may be a name as text.
    return wanted if known is None or wanted is None or str(known) == str(wanted) else known


def _was_written(manifest: Manifest, path: Path) -> bool:
    """A typed resource also has what the server and the provider add. They add none of these."""
    if path[0] in ("data", "binaryData"):
        return not manifest.is_secret
    pod = pod_spec_path(manifest.group_kind)
    is_in_template = len(pod) > 1 and is_inside(path, pod) and "securityContext" not in path
    return is_in_template and (isinstance(manifest.get(*path), dict | list) or "resources" in path)
