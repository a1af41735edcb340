"""What an edit takes out of an object."""

from collections.abc import Iterator
from typing import Any

from manifest2hcl.core.values import Path, dig
from manifest2hcl.kube.catalog import KindFacts
from manifest2hcl.kube.defaults import Reach, with_defaults
from manifest2hcl.kube.kinds import REVISIONS
from manifest2hcl.kube.placeholders import HEALTH_CHECK
from manifest2hcl.kube.shapes import Shape

# Server-side apply replaces these as a whole.
_ATOMIC = ("selector", "nodeSelector", "podSelector", "namespaceSelector", "objectSelector", "fieldRef")


def removals(old: dict[str, Any], new: dict[str, Any], facts: KindFacts, *, by_position: bool) -> Iterator[Path]:
    """List elements are matched by their merge keys, or else by position. Removing a default changes nothing."""
    old, new = (with_defaults(body, facts, Reach.ALL) for body in (old, new))
    return (path for path in _removals(old, new, facts.shape, (), by_position) if path not in REVISIONS)


def _removals(old: Any, new: Any, shape: Shape, path: Path, by_position: bool) -> Iterator[Path]:
    pairs: list[tuple[str | int, Any, Any]]
    if isinstance(old, dict) and isinstance(new, dict):
        pairs = [(key, old[key], new.get(key)) for key in old if by_position or key not in _ATOMIC or key not in new]
    elif isinstance(old, list) and isinstance(new, list):
        # An owner's uid is an expression, which changes with the owner's address.
        keys = ("kind", "name") if path[-1] == "ownerReferences" else shape.merge_keys or ()
        by_key = {repr([dig(element, key) for key in keys]): element for element in new}
        pairs = [(i, item, by_key.get(repr([dig(item, key) for key in keys]))) for i, item in enumerate(old) if keys]
        pairs += [(i, *pair) for i, pair in enumerate(zip(old, new, strict=False)) if by_position]
    else:
        return
    for step, before, after in pairs:
        # A health check port of 0 asks the server to choose one.
        if after is None and _has_content(before) and (step, before) != (HEALTH_CHECK[-1], 0):
            yield (*path, step)
        else:
            yield from _removals(before, after, shape.inside(step), (*path, step), by_position)


def _has_content(value: Any) -> bool:
    """Our own workarounds are nulls, and maps of nulls."""
    if isinstance(value, dict) and value:
        return any(map(_has_content, value.values()))
    return value is not None
