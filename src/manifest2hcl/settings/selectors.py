"""Ways to point at objects and at fields."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, NamedTuple, Self

from manifest2hcl.core.values import Path

_STEP = r'\.?([^.\[\]"\s]+)|\[(\d{1,9}|\*)\]|\["([^"]+)"\]|\[([\w-]+=(?:"[^"]*"|[^\]"]+))\]'


class Selector(NamedTuple):
    """`KIND`, `KIND/NAME` or `KIND/NAMESPACE/NAME`, with globs."""

    text: str
    kind: str
    namespace: str | None = None
    name: str = "*"

    @classmethod
    def parse(cls, text: str) -> Self:
        parts = text.split("/")
        if len(parts) > 3 or not all(parts):
            raise ValueError(f'"{text}" is not KIND, KIND/NAME or KIND/NAMESPACE/NAME')
        return cls(text, parts[0], parts[1] if len(parts) == 3 else None, parts[-1] if len(parts) > 1 else "*")

    def matches_kind(self, api_version: str, kind: str) -> bool:
        return _matches_kind(self.kind, api_version, kind)

    def matches(self, api_version: str, kind: str, namespace: str, name: str) -> bool:
        if not self.matches_kind(api_version, kind) or not _matches(name, self.name):
            return False
        return self.namespace is None or _matches(namespace, self.namespace)


def is_glob(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern or "[" in pattern


def _matches(text: str, pattern: str) -> bool:
    """Compiling a glob takes longer than all else that a selector does."""
    return fnmatchcase(text, pattern) if is_glob(pattern) else str(text) == pattern


@lru_cache(maxsize=4096)
def _matches_kind(pattern: str, api_version: str, kind: str) -> bool:
    group, _, version = api_version.rpartition("/")
    spellings = (kind, f"{kind}.{group}", f"{kind}.{version}.{group}")
    return any(_matches(name.lower().rstrip("."), pattern.lower().rstrip(".")) for name in spellings)


class Pick(str):
    """The step `[name=web]`, without its brackets."""

    @property
    def key(self) -> str:
        return self.partition("=")[0]

    def takes(self, element: Any) -> bool:
        value = element.get(self.key) if isinstance(element, dict) else None
        text = str(value).lower() if isinstance(value, bool) else str(value)
        return value is not None and text == self.partition("=")[2].strip('"')


def steps_into(value: Any, step: str | int) -> list[str | int]:
    """The keys or indexes of `value` that a step of a FieldPath stands for."""
    if isinstance(value, dict):
        return list(value) if step == "*" else [step] if step in value else []
    if not isinstance(value, list):
        return []
    if isinstance(step, Pick):
        return [index for index, element in enumerate(value) if step.takes(element)]
    return [index for index in range(len(value)) if step in ("*", index)]


class FieldPath(NamedTuple):
    """`spec.containers[*].image`, `spec.containers[name=web].image`, `metadata.annotations["a.example/b"]`."""

    steps: Path

    @classmethod
    def parse(cls, text: str) -> Self:
        found = list(re.finditer(_STEP, text))
        if not found or "".join(step[0] for step in found) != text:
            raise ValueError(f'"{text}" is not a path such as spec.ports[*].name or metadata.labels["a.example/b"]')
        return cls(tuple(map(_step, found)))

    @property
    def picks(self) -> bool:
        return Pick in map(type, self.steps)

    def overlaps(self, path: Path) -> bool:
        """Whether one may lie inside the other."""
        return all(own in ("*", other) or type(own) is Pick for own, other in zip(self.steps, path, strict=False))

    def spread(self, value: Any) -> list[Path]:
        """A path for each element that it stands for. The steps after the last `*` or pick need not exist."""
        open_steps = [index for index, step in enumerate(self.steps) if step == "*" or type(step) is Pick]
        end = open_steps[-1] + 1 if open_steps else 0
        return [(*path, *self.steps[end:]) for path in FieldPath(self.steps[:end]).find(value)]

    def find(self, value: Any, path: Path = ()) -> Iterator[Path]:
        if len(path) == len(self.steps):
            yield path
            return
        for step in steps_into(value, self.steps[len(path)]):
            yield from self.find(value[step], (*path, step))


def _step(found: re.Match[str]) -> str | int:
    field, index, key, pick = found.groups()
    if pick:
        return Pick(pick)
    return int(index) if index and index != "*" else field or index or key
