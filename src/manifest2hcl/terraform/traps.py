"""What makes a later edit of a hand-written kubernetes_manifest fail or store a wrong value, and the cure for it.

The cures are the workarounds that `convert` writes. `lint` reports each trap, and `clean --all` mends it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.computed_fields import listed_fields, may_be_computed
from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import REMOVE, Edit, Finding, Rule, Set
from manifest2hcl.core.model import Manifest, Source, has_literal_kind
from manifest2hcl.core.values import Path, dig, show_path
from manifest2hcl.hcl.reader import Reader, read_blocks
from manifest2hcl.hcl.triggers import is_ours, trigger_address
from manifest2hcl.kube.defaults import Reach, missing_defaults
from manifest2hcl.kube.placeholders import ANNOTATIONS, REVISION_PREFIX
from manifest2hcl.kube.workloads import POD_TEMPLATES
from manifest2hcl.settings.selectors import FieldPath
from manifest2hcl.terraform.workarounds.allocations import Workaround, allocation_workarounds
from manifest2hcl.terraform.workarounds.computed import filled_on_create
from manifest2hcl.terraform.workarounds.defaults import default_edit
from manifest2hcl.terraform.workarounds.replacement import replace_trigger

_MOST_NAMED = 3


class Trap(NamedTuple):
    finding: Finding
    # What its cure needs beside the edits to the manifest: a path in computed_fields, or a trigger's value.
    computed: Path | None = None
    trigger: Any = None


class Cures(NamedTuple):
    findings: list[Finding]
    # The values of triggers, by the name of the resource that each replaces.
    triggers: dict[Source, dict[str, Any]]


def cure_traps(bundle: Bundle, accept: Callable[[Finding], Any]) -> Cures:
    """Change the resources for each finding that is accepted. A digest must see the defaults, so they come first."""
    cures = Cures([], {})
    for manifest in [manifest for manifest in bundle if manifest.in_terraform and listed_fields(manifest) is not None]:
        for find in (_filled_fields, _defaults, _allocations, _replacement):
            for finding, computed, trigger in [trap for trap in find(bundle, manifest) if accept(trap.finding)]:
                cures.findings.extend(bundle.apply([finding]))
                if finding.is_fixable and computed and not may_be_computed(manifest, computed):
                    _add_computed(manifest, computed)
                if finding.is_fixable and trigger is not None:
                    cures.triggers.setdefault(manifest.document.source, {})[_name(manifest)] = trigger
    return cures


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
        names = ", ".join(show_path(path) for path, _ in edits[:_MOST_NAMED])
        more = f" and {len(edits) - _MOST_NAMED} more" if len(edits) > _MOST_NAMED else ""
        message = f"an edit could keep a default in the wrong place, as these are left to the server: {names}{more}"
        yield Trap(_finding(rules.STICKY_DEFAULT, message, manifest, edits))


def _allocations(bundle: Bundle, manifest: Manifest) -> Iterator[Trap]:
    resource = manifest.document.value
    for workaround in allocation_workarounds(manifest, waits=bool(dig(resource, "wait", 0, "rollout"))):
        if workaround.computed is None:
            yield from _revision(bundle, manifest, workaround)
        elif workaround.values and not may_be_computed(manifest, workaround.computed):
            message = f"an edit can fail, since the server allocates values in {show_path(workaround.computed)}"
            edits = [(path, Set(value)) for path, value in workaround.values.items()]
            yield Trap(_finding(rules.ALLOCATION_TRAP, message, manifest, edits), workaround.computed)


def _revision(bundle: Bundle, workload: Manifest, workaround: Workaround) -> Iterator[Trap]:
    if not workload.metadata or not workload.mapping("spec", "template"):
        return
    [wanted] = workaround.values
    annotations = workload.mapping(*ANNOTATIONS)
    present = [key for key, value in annotations.items() if key.startswith(REVISION_PREFIX) and value is None]
    # A key of its author's own making may follow the template in a way that cannot be seen here.
    if wanted[-1] in present or any(type(key) is Expression and "jsonencode" not in key for key in present):
        return
    if workload.document.is_followed and Expression in map(type, present):
        written = _as_written(workload)
        if not written or not any(trap.computed == ANNOTATIONS for trap in _allocations(bundle, written)):
            return
    problem = "its null annotation is older than its pod template" if present else "no annotation changes with it"
    message = f"an edit to the pod template fails to apply, since the server counts revisions and {problem}"
    edits: list[tuple[Path, Edit]] = [(wanted, Set(None)), *(((*ANNOTATIONS, key), REMOVE) for key in present)]
    yield Trap(_finding(rules.ALLOCATION_TRAP, message, workload, edits), ANNOTATIONS)


def _replacement(_: Bundle, manifest: Manifest) -> Iterator[Trap]:
    trigger = replace_trigger(manifest.group_kind, manifest.body)
    if trigger is None or (manifest.kind in ("Job", "Pod") and not _has_containers(manifest)):
        return
    resource = manifest.document.value
    listed = dig(resource, "lifecycle", 0, "replace_triggered_by")
    if dig(resource, "lifecycle", 0, "prevent_destroy"):
        return
    if listed is None:
        message = f"Kubernetes refuses most edits to this {manifest.kind}, and nothing makes Terraform replace it"
        if manifest.kind.endswith("Binding"):
            message = "Kubernetes refuses to change a binding's role, and nothing makes Terraform replace it"
    elif _has_old_trigger(manifest, listed):
        message = "it has changed since its trigger was written, so Terraform will not replace it"
    else:
        return
    # One trigger would replace every instance.
    is_curable = _is_editable(manifest) and not {"count", "for_each"} & resource.keys()
    yield Trap(
        Finding(rules.IMMUTABLE_TRAP, message, manifest, () if is_curable else ("kind",), on_request=True),
        None,
        trigger,
    )


def _has_containers(manifest: Manifest) -> bool:
    """Otherwise its pod comes from elsewhere, perhaps along with a way to replace it."""
    return bool(manifest.elements(*POD_TEMPLATES.get(manifest.group_kind, ()), "spec", "containers"))


def _as_written(manifest: Manifest) -> Manifest | None:
    """As `clean` sees it, with its locals unknown. The digests that it writes are of this form."""
    if not manifest.document.is_followed:
        return manifest
    block = getattr(manifest.document, "block", None)
    if not block or not has_literal_kind(dig(block.value, "manifest")):
        return None
    return Manifest(block.value["manifest"], block, ("manifest",))


def _has_old_trigger(manifest: Manifest, listed: Any) -> bool:
    written = _as_written(manifest)
    if not written or not _is_editable(written):
        return False
    return _own_trigger(written, listed) not in (None, replace_trigger(written.group_kind, written.body))


def _own_trigger(manifest: Manifest, listed: Any) -> Any:
    """The value that `clean` last gave it."""
    address = trigger_address(_name(manifest))
    is_listed = isinstance(listed, list) and Expression.of(address) in listed
    return _own_triggers(manifest.document.source).get(address) if is_listed else None


@lru_cache(maxsize=1)
def _own_triggers(source: Source) -> dict[str, Any]:
    return {
        ".".join(block.labels): block.attributes.get("input") for block in read_blocks(source.text) if is_ours(block)
    }


def _finding(rule: Rule, message: str, manifest: Manifest, edits: Sequence[tuple[Path, Edit]]) -> Finding:
    (path, edit), *others = edits
    finding = Finding(rule, message, manifest, path, on_request=True)
    return finding._replace(edit=edit, also=tuple(others)) if _is_editable(manifest) else finding


def _is_editable(manifest: Manifest) -> bool:
    """Its manifest must be written in the block, and the block must have room for another line."""
    document = manifest.document
    if document.is_followed or document.source.name.endswith(".json"):
        return False
    return bool(re.compile(r"[^{]*\{[ \t]*(?:\r?\n|#|//)").match(document.source.text, document.span.start))


def _name(manifest: Manifest) -> str:
    reader = Reader(manifest.document.source.text, manifest.document.span.start)
    return reader.block(reader.identifier(), reader.position).labels[-1]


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
