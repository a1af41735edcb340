"""Ways to point at objects and at fields."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple, Self

from manifest2hcl.core.model import Path

_STEP = r'\.?([^.\[\]"\s]+)|\[(\d{1,9}|\*)\]|\["([^"]+)"\]'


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
        group, _, version = api_version.rpartition("/")
        spellings = (kind, f"{kind}.{group}", f"{kind}.{version}.{group}")
        return any(fnmatchcase(name.lower().rstrip("."), self.kind.lower().rstrip(".")) for name in spellings)

    def matches(self, api_version: str, kind: str, namespace: str, name: str) -> bool:
        in_namespace = self.namespace is None or fnmatchcase(namespace, self.namespace)
        return fnmatchcase(name, self.name) and in_namespace and self.matches_kind(api_version, kind)


class FieldPath(NamedTuple):
    """`spec.containers[*].image`, `metadata.annotations["a.example/b"]`."""

    steps: Path

    @classmethod
    def parse(cls, text: str) -> Self:
        found = list(re.finditer(_STEP, text))
        if not found or "".join(step[0] for step in found) != text:
            raise ValueError(f'"{text}" is not a path such as spec.ports[*].name or metadata.labels["a.example/b"]')
        return cls(tuple(int(step[2]) if (step[2] or "").isdigit() else step[step.lastindex or 0] for step in found))

    def overlaps(self, path: Path) -> bool:
        """Whether one lies inside the other."""
        return all(own in ("*", other) for own, other in zip(self.steps, path, strict=False))

    def find(self, value: Any, path: Path = ()) -> Iterator[Path]:
        if len(path) == len(self.steps):
            yield path
        elif isinstance(value, dict | list):
            for step, member in value.items() if isinstance(value, dict) else enumerate(value):
                if self.steps[len(path)] in ("*", step):
                    yield from self.find(member, (*path, step))
