"""Make every later edit of a kubernetes_manifest apply exactly."""

import re
from collections.abc import Iterator
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.edits import apply_edits
from manifest2hcl.core.findings import Finding, Set
from manifest2hcl.core.values import Path, dig, show_path
from manifest2hcl.kube.defaults import Reach, missing_defaults
from manifest2hcl.terraform.resources import OldResource, Resource
from manifest2hcl.terraform.types.manifest.allocations import allocation_workarounds
from manifest2hcl.terraform.types.server_defaults import write_defaults

_FROM_VARIABLES = "What is computed here has defaults that depend on a variable."
_UNKNOWN_DEFAULTS = "Without the CRD, an edit could bring a default back. So these are computed: "


def prepare_updates(resource: Resource) -> Iterator[Finding]:
    manifest, old = resource.manifest, resource.previous
    facts = resource.siblings.bundle.catalog.of(manifest)
    is_updated = old is not None and old.type is resource.type
    if not facts.built_in and not facts.crd:
        yield from _guard_unknown_defaults(resource, old if is_updated else None)
        return
    opaque = write_defaults(resource, Reach.POSITIONAL)
    if old and is_updated and old.body != manifest.body:
        yield from _check_defaults_were_applied(resource, old)
    for why, values, computed in allocation_workarounds(manifest, waits=bool(resource.wait)):
        apply_edits(manifest, [(path, Set(value)) for path, value in values.items()])
        _compute(resource, [computed] if computed else [], why)
    if opaque := [path for path in map(_computable, opaque) if show_path(path) not in resource.computed_fields]:
        _compute(resource, opaque, _FROM_VARIABLES)


def _compute(resource: Resource, paths: list[Path], why: str) -> None:
    resource.computed_fields += tuple(map(show_path, paths))
    resource.notes += (why,)


def _computable(path: Path) -> Path:
    """The provider cannot name a key that is no plain word, and a list element may move."""
    plain = [isinstance(step, int) or re.fullmatch(r"[A-Za-z_]\w*", step) is not None for step in path]
    path = path[: plain.index(False)] if False in plain else path
    return path[:-1] if path and isinstance(path[-1], int) else path


def _check_defaults_were_applied(resource: Resource, old: OldResource) -> Iterator[Finding]:
    """Written for the first time together with an edit, they come too late."""
    facts = resource.siblings.bundle.catalog.of(resource.manifest)
    lacking = missing_defaults(old.body, facts, Reach.POSITIONAL).defaults
    if any(_was_left_behind(resource, path) for path, _ in lacking):
        message = "the old output lacks the server's defaults, and this edit could keep one in a wrong place"
        yield Finding(rules.EDIT_BEFORE_DEFAULTS, message, resource.manifest)


def _was_left_behind(resource: Resource, path: Path) -> bool:
    return resource.manifest.get(*path) is None and not any(entry.keep or entry.strip for entry in resource.per_object)


def _guard_unknown_defaults(resource: Resource, old: OldResource | None) -> Iterator[Finding]:
    """A changed part that is computed is sent exactly as written. But plans no longer show outside changes to it."""
    kept = old.note(_UNKNOWN_DEFAULTS) if old else None
    paths = kept.removeprefix(_UNKNOWN_DEFAULTS).split(", ") if kept else []
    body = resource.manifest.body
    for field in [key for key in body if key != "metadata"] if old else ():
        for path in _rearranged(old.body.get(field) if old else None, body[field], (field,)):
            name = show_path(_computable(path))
            if name and not any(f"{name}.".startswith(f"{known}.") for known in paths):
                paths.append(name)
                message = f"{name} is now computed, since its CRD may have defaults that this edit would bring back"
                yield Finding(rules.UNKNOWN_DEFAULTS, message, resource.manifest, path)
    if paths:
        resource.computed_fields += tuple(sorted(paths))
        resource.notes += (_UNKNOWN_DEFAULTS + ", ".join(sorted(paths)),)


def _rearranged(old: Any, new: Any, path: Path) -> Iterator[Path]:
    """Each outermost list, or else mapping, in which a mapping has come or gone."""
    if isinstance(old, list) and isinstance(new, list):
        if any(any(_rearranged(before, after, path)) for before, after in zip(old, new, strict=False)):
            yield path
    elif isinstance(old, dict) and isinstance(new, dict):
        if _inner_keys(old) != _inner_keys(new):
            yield path
        else:
            for key in new:
                yield from _rearranged(old.get(key), new[key], (*path, key))
    elif isinstance(old, dict) != isinstance(new, dict) and len(path) == 1:
        yield path


def _inner_keys(mapping: dict[str, Any]) -> set[str]:
    """Those of its members that can hold defaults. A new list can too: the field may have had a default one."""
    return {key for key, member in mapping.items() if isinstance(dig(member, 0) or member, dict)}
