"""A value that Terraform would compute, with where each part of it was written."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.model import Document, Node, Source
from manifest2hcl.core.values import Path, dig, value_at, way_to
from manifest2hcl.read.embedded import Stretch

Scope = Mapping[str, "Traced"]


class Traced(NamedTuple):
    # Whatever cannot be known is an Expression.
    value: Any
    document: Document
    path: Path = ()
    # The members that were written somewhere else.
    members: Mapping[str | int, "Traced"] = {}
    stretch: Stretch | None = None
    # If it is the text that `yamlencode` or `jsonencode` makes, what they make it of.
    encodes: "Traced | None" = None
    # A set is a sorted list of texts.
    is_set: bool = False

    @property
    def is_collection(self) -> bool:
        """With members that can be told apart. An unknown key may turn out to equal any other."""
        return type(self.value) is list or (type(self.value) is dict and Expression not in map(type, self.value))

    def here(self, value: Any) -> "Traced":
        """Another value, at the same place."""
        return Traced(value, self.document, self.path)

    def member(self, step: str | int) -> "Traced":
        return self.members.get(step) or Traced(self.value[step], self.document, (*self.path, step))

    def at(self, step: Any) -> "Traced | None":
        """What an index or an attribute gives, if that is sure."""
        if not self.is_collection or self.is_set or type(step) is not (int if type(self.value) is list else str):
            return None
        return self.member(step) if step in (range(len(self.value)) if type(step) is int else self.value) else None

    def items(self) -> list[tuple["Traced", "Traced"]]:
        """As Terraform goes through them: a mapping's by key, and a set's with each element as its own key."""
        steps = sorted(self.value) if type(self.value) is dict else range(len(self.value))
        return [(self.member(step) if self.is_set else self.here(step), self.member(step)) for step in steps]

    def holding(self, members: Mapping[Any, "Traced"] | Sequence["Traced"]) -> "Traced":
        """A mapping or a list, at the same place."""
        if isinstance(members, Mapping):
            return self.here({key: item.value for key, item in members.items()})._replace(members=members)
        return self.here([item.value for item in members])._replace(members=dict(enumerate(members)))

    def origin(self, path: Path) -> tuple[Document, Path]:
        if path and path[0] in self.members:
            return self.members[path[0]].origin(path[1:])
        return self.document, (*self.path, *path)


def is_text(value: Any) -> bool:
    """Known, or a template with something in it that is not."""
    return type(value) is str or (type(value) is Expression and not value.code)


class FollowedDocument(Document):
    """A resource whose object, under the key `manifest`, was put together from several places."""

    is_followed = True

    def __init__(self, block: Document, value: Any, written: Traced, *, is_typed: bool) -> None:
        super().__init__(block.source, block.syntax, block.span, value, lambda _: block.root)
        self.block = block
        self.written = written
        self._is_typed = is_typed

    def source_at(self, path: Path) -> Source:
        return self._origin(path[1:])[0].source

    def is_literal_at(self, path: Path) -> bool:
        holders = (value_at(self.block.value, holder) for holder in way_to(path))
        return self.written.document is self.block and Expression not in map(type, holders)

    def trail(self, path: Path) -> Iterator[Node]:
        yield self.root
        last: Document = self
        for end in range(1, len(path) + 1):
            document, inner = self._origin(path[1:end])
            nodes = list(document.trail(inner))
            if len(nodes) > len(inner) or end == 1 or document is not last:
                yield nodes[-1]
            last = document

    def _origin(self, path: Path) -> tuple[Document, Path]:
        return self.written.origin(_block_path(self.written.value, path) if self._is_typed else path)


def _block_path(values: Any, path: Path) -> Path:
    """Where a typed resource has a field, for as far as its name tells."""
    found: Path = ()
    for step in path:
        if isinstance(step, str) and isinstance(dig(values, *found), list):
            found += (0,)
        snake = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", str(step)).lower()
        names = [name for name in (step, snake, snake[:-1]) if dig(values, *found, name) is not None]
        if not names:
            break
        found += (names[0],)
    return found
