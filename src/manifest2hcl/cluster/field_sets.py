"""The sets of fields in metadata.managedFields.

A key is `f:NAME` for a member, `k:JSON` or `v:JSON` for a list's element by its keys or its value, and `.` for the
holder itself. An empty set stands for a field with nothing below it.
"""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from manifest2hcl.core.values import dig, show_path

FieldSet = dict[str, Any]


def union(sets: Iterable[FieldSet]) -> FieldSet:
    by_key: dict[str, list[FieldSet]] = {}
    for fields in sets:
        for key, inner in fields.items():
            by_key.setdefault(key, []).append(inner)
    merged = {}
    for key, inners in by_key.items():
        merged[key] = union(inners) if inners[1:] else inners[0]
        if merged[key] and not all(inners):
            merged[key]["."] = {}
    return merged


def undeclared(fields: FieldSet, kept: FieldSet, live: Any, declared: Any, defaulted: Any) -> Iterator[str]:
    """The paths of `fields` that go if `declared` is applied and no other manager has them in `kept`.

    `defaulted` is `declared` with the server's defaults, which come back as they were.
    """
    for key, inner in fields.items():
        value = dig(live, _step(key, live))
        if key == "." or value in (None, {}, []):
            continue
        step = _step(key, defaulted)
        own, default = dig(declared, step), dig(defaulted, step)
        is_whole = inner.keys() <= {"."} or (default is None and not key.startswith("f:"))
        if not is_whole:
            below = undeclared(inner, kept.get(key, {}), value, own, default)
            yield from (_spelled_step(key) + rest for rest in below)
        elif own is None and value != default and key not in kept:
            yield _spelled_step(key)


def _step(key: str, holder: Any) -> str | int:
    """The member or index that the key stands for. Without such an element it is a step that leads nowhere."""
    form, _, text = key.partition(":")
    if form not in ("k", "v") or not isinstance(holder, list):
        return text
    wanted = json.loads(text)
    for index, element in enumerate(holder):
        # A key that the element leaves out has its default.
        is_keyed = form == "k" and isinstance(element, dict) and element | wanted == wanted | element
        if is_keyed or element == wanted:
            return index
    return text


def _spelled_step(key: str) -> str:
    form, _, text = key.partition(":")
    if form == "k":
        return "[" + ",".join(f"{name}={value}" for name, value in json.loads(text).items()) + "]"
    if form != "f":
        return f"[{text}]"
    spelled = show_path((text,))
    return spelled if spelled.startswith("[") else f".{spelled}"
