"""What an edit takes out of an object."""

from typing import Any

from manifest2hcl.core.values import Path, dig
from manifest2hcl.kube.catalog import KindFacts
from manifest2hcl.kube.defaults import Reach, with_defaults
from manifest2hcl.kube.shapes import Shape

# Server-side apply replaces these as a whole.
_ATOMIC = ("selector", "nodeSelector", "podSelector", "namespaceSelector", "objectSelector", "fieldRef")


def first_removal(old: dict[str, Any], new: dict[str, Any], facts: KindFacts, *, by_position: bool) -> Path | None:
    """List elements are matched by their merge keys, or else by position. Removing a default changes nothing."""
    return _removal(
        with_defaults(old, facts, Reach.ALL), with_defaults(new, facts, Reach.ALL), facts.shape, by_position
    )


def _removal(old: Any, new: Any, shape: Shape, by_position: bool) -> Path | None:
    pairs: list[tuple[str | int, Any, Any]]
    if isinstance(old, dict) and isinstance(new, dict):
        pairs = [(key, old[key], new.get(key)) for key in old if by_position or key not in _ATOMIC or key not in new]
    elif isinstance(old, list) and isinstance(new, list):
        keys = shape.merge_keys or {}
        by_key = {repr([dig(element, key) for key in keys]): element for element in new}
        pairs = [(i, item, by_key.get(repr([dig(item, key) for key in keys]))) for i, item in enumerate(old) if keys]
        pairs += [(i, *pair) for i, pair in enumerate(zip(old, new, strict=False)) if by_position]
    else:
        return None
    for step, before, after in pairs:
        if after is None and _has_content(before):
            return (step,)
        inner = shape.inside(step)
        if (below := _removal(before, after, inner, by_position)) is not None:
            return (step, *below)
    return None


def _has_content(value: Any) -> bool:
    """Our own workarounds are nulls, and maps of nulls."""
    if isinstance(value, dict) and value:
        return any(map(_has_content, value.values()))
    return value is not None
