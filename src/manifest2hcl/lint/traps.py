"""What makes a later edit of a hand-written kubernetes_manifest fail or store a wrong value, and the cure for it.

The cures are the workarounds that `convert` writes. `lint` reports each trap, and `clean --all` mends those
whose cure lasts through edits by hand.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.computed_fields import listed_fields, may_be_computed
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Edit, Finding, Rule, Set
from manifest2hcl.core.model import ANNOTATIONS, Manifest
from manifest2hcl.core.text import first_few
from manifest2hcl.core.values import Path, dig, mapping_at, show_path
from manifest2hcl.kube.defaults import Reach, missing_defaults
from manifest2hcl.kube.kinds import RUNNING_KINDS, traits_of
from manifest2hcl.kube.placeholders import REVISION_PREFIX
from manifest2hcl.settings.selectors import FieldPath
from manifest2hcl.terraform.replacement import replace_trigger
from manifest2hcl.terraform.types.manifest.allocations import Workaround, allocation_workarounds
from manifest2hcl.terraform.types.manifest.computed import filled_on_create
from manifest2hcl.terraform.types.server_defaults import default_edit

_MOST_NAMED = 3


class Trap(NamedTuple):
    finding: Finding
    # A path that its cure lists in computed_fields, beside the edits to the manifest.
    computed: Path | None = None


def cure_traps(bundle: Bundle, accept: Callable[[Finding], Any]) -> list[Finding]:
    """Change the resources for each finding that is accepted. A digest must see the defaults, so they come first."""
    findings = []
    for manifest in [item for item in bundle if item.in_manifest_resource and listed_fields(item) is not None]:
        for find in (_filled_fields, _defaults, _allocations, _replacement):
            for finding, computed in [trap for trap in find(bundle, manifest) if accept(trap.finding)]:
                findings += bundle.apply([finding])
                if finding.is_fixable and computed and not may_be_computed(manifest, computed):
                    _add_computed(manifest, computed)
    return findings


def _filled_fields(_: Bundle, manifest: Manifest) -> Iterator[Trap]:
    """These fail the very first apply."""
    for field in filled_on_create(manifest):
        path = FieldPath.parse(field).steps
        if not may_be_computed(manifest, path):
            message = f"the server adds to {field}, which computed_fields does not list"
            # The value itself stays as it is.
            finding = _finding(rules.MISSING_COMPUTED_FIELD, message, manifest, [(path, Set(manifest.get(*path)))])
            yield Trap(finding._replace(on_request=False), path)


def _defaults(bundle: Bundle, manifest: Manifest) -> Iterator[Trap]:
    edits = []
    for path, value in missing_defaults(manifest.body, bundle.catalog.of(manifest), Reach.POSITIONAL).defaults:
        edit, may_be_null = default_edit(path, value)
        has_unknown_keys = Expression in map(type, manifest.mapping(*path[:-1]))
        if not (may_be_null or has_unknown_keys or may_be_computed(manifest, path)):
            edits.append((path, edit))
    if edits:
        names = first_few([show_path(path) for path, _ in edits], _MOST_NAMED)
        message = f"an edit could keep a default in the wrong place, as these are left to the server: {names}"
        yield Trap(_finding(rules.STICKY_DEFAULT, message, manifest, edits))


def _allocations(_: Bundle, manifest: Manifest) -> Iterator[Trap]:
    resource = manifest.document.value
    for workaround in allocation_workarounds(manifest, waits=bool(dig(resource, "wait", 0, "rollout"))):
        if workaround.computed is None:
            yield from _revision(manifest, workaround)
        elif workaround.values and not may_be_computed(manifest, workaround.computed):
            message = f"an edit can fail, since the server allocates values in {show_path(workaround.computed)}"
            edits = [(path, Set(value)) for path, value in workaround.values.items()]
            yield Trap(_finding(rules.ALLOCATION_TRAP, message, manifest, edits), workaround.computed)


def _revision(workload: Manifest, workaround: Workaround) -> Iterator[Trap]:
    """This has no cure here: a digest in a hand-written file would go stale at the next edit."""
    if not workload.metadata or not workload.mapping("spec", "template"):
        return
    [wanted] = workaround.values
    annotations = workload.mapping(*ANNOTATIONS)
    present = [key for key, value in annotations.items() if key.startswith(REVISION_PREFIX) and value is None]
    # A key that Terraform works out may follow the template in a way that cannot be seen here.
    if wanted[-1] in present or Expression in map(type, present) or (present and workload.document.is_followed):
        return
    problem = "its null annotation is older than its pod template" if present else "no annotation changes with it"
    message = f"an edit to the pod template fails to apply, since the server counts revisions and {problem}"
    advice = "Add a null annotation whose key Terraform works out from the template, as convert --eject does."
    yield Trap(Finding(rules.ALLOCATION_TRAP, message, workload, ("kind",), advice=advice))


def _replacement(_: Bundle, manifest: Manifest) -> Iterator[Trap]:
    trigger = replace_trigger(manifest.group_kind, manifest.body)
    # A plan does not show a resource's lifecycle.
    if trigger is None or manifest.address or (manifest.group_kind in RUNNING_KINDS and not _has_containers(manifest)):
        return
    lifecycle = mapping_at(manifest.document.value, "lifecycle", 0)
    if lifecycle.get("prevent_destroy") or "replace_triggered_by" in lifecycle:
        return
    message = f"Kubernetes refuses most edits to this {manifest.kind}, and nothing makes Terraform replace it"
    if manifest.kind.endswith("Binding"):
        message = "Kubernetes refuses to change a binding's role, and nothing makes Terraform replace it"
    yield Trap(Finding(rules.IMMUTABLE_TRAP, message, manifest, ("kind",)))


def _has_containers(manifest: Manifest) -> bool:
    """Otherwise its pod comes from elsewhere, perhaps along with a way to replace it."""
    return bool(manifest.elements(*(traits_of(manifest.group_kind).pod or ()), "spec", "containers"))


def _finding(rule: Rule, message: str, manifest: Manifest, edits: Sequence[tuple[Path, Edit]]) -> Finding:
    (path, edit), *others = edits
    finding = Finding(rule, message, manifest, path, on_request=True)
    return finding._replace(edit=edit, also=tuple(others)) if _is_editable(manifest, edits) else finding


def _is_editable(manifest: Manifest, edits: Sequence[tuple[Path, Edit]]) -> bool:
    """Its manifest must be written in the block, and the block must have room for another line."""
    document = manifest.document
    is_literal = all(document.is_literal_at(manifest.prefix + path) for path, _ in edits)
    if not is_literal or document.source.name.endswith(".json"):
        return False
    return bool(re.compile(r"[^{]*\{[ \t]*(?:\r?\n|#|//)").match(document.source.text, document.span.start))


def _add_computed(manifest: Manifest, path: Path) -> None:
    resource = manifest.document.value
    attributes = list(resource.items())
    wanted = [*(listed_fields(manifest) or ()), show_path(path)]
    # A new attribute is written behind the one before it, which must be no nested block.
    resource.clear()
    for key, value in attributes:
        resource[key] = value
        if key == "manifest":
            resource["computed_fields"] = wanted
    resource["computed_fields"] = wanted
