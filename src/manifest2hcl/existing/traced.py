"""A value that Terraform would compute, with where each part of it was written."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.model import Document, Node, Source
from manifest2hcl.core.values import Path

Scope = Mapping[str, "Traced"]


class Guessing(IntEnum):
    """What is made of a condition that cannot be known. A guess is enough to check an object, but not to give it."""

    NEVER = 0
    # A filter keeps its element, a directive its text, and a resource has one instance.
    HOLDS = 1
    # Also, a conditional takes the branch that has something in it.
    BRANCHES = 2


class Stretch(NamedTuple):
    """The part of a file that a text comes from."""

    source: Source
    span: range
    # Whether `${...}` is live in it.
    is_template: bool = False


class Traced(NamedTuple):
    # Whatever cannot be known is an Expression.
    value: Any
    document: Document
    path: Path
    # The members that were written somewhere else.
    members: Mapping[str | int, "Traced"] = {}
    stretch: Stretch | None = None
    # If it is the text that `yamlencode` or `jsonencode` makes, what they make it of.
    encodes: "Traced | None" = None
    # Whether `yamldecode` reads it otherwise than kubectl would.
    is_misread: bool = False

    @property
    def is_known(self) -> bool:
        return type(self.value) is not Expression

    def here(self, value: Any) -> "Traced":
        """Another value, at the same place."""
        return Traced(value, self.document, self.path)

    def member(self, step: str | int) -> "Traced":
        return self.members.get(step) or Traced(self.value[step], self.document, (*self.path, step))

    def items(self) -> list[tuple[Any, "Traced"]]:
        """As Terraform goes through them: a mapping's by key."""
        steps = sorted(self.value) if isinstance(self.value, dict) else range(len(self.value))
        return [(step, self.member(step)) for step in steps]

    def holding(self, members: Mapping[Any, "Traced"] | Sequence["Traced"]) -> "Traced":
        """A mapping or a list, at the same place."""
        if isinstance(members, Mapping):
            return self.here({key: item.value for key, item in members.items()})._replace(members=members)
        return self.here([item.value for item in members])._replace(members=dict(enumerate(members)))

    def origin(self, path: Path) -> tuple[Document, Path]:
        if path and path[0] in self.members:
            return self.members[path[0]].origin(path[1:])
        return self.document, (*self.path, *path)

    def misread_paths(self) -> Iterator[Path]:
        if self.is_misread:
            yield ()
        for step, member in self.members.items():
            yield from ((step, *path) for path in member.misread_paths())


class FollowedDocument(Document):
    """A resource whose object, under the key `manifest`, was put together from several places."""

    is_followed = True

    def __init__(self, block: Document, value: Any, written: Traced, respell: Callable[[Path], Path]) -> None:
        """`respell` turns a path in the object into one in `written`."""
        super().__init__(block.source, block.syntax, block.span, value, lambda _: block.root)
        self.block = block
        self.written = written
        self._respell = respell

    def source_at(self, path: Path) -> Source:
        return self.written.origin(self._respell(path[1:]))[0].source

    def trail(self, path: Path) -> Iterator[Node]:
        yield self.root
        last: Document = self
        for end in range(1, len(path) + 1):
            document, inner = self.written.origin(self._respell(path[1:end]))
            nodes = list(document.trail(inner))
            if len(nodes) > len(inner) or end == 1 or document is not last:
                yield nodes[-1]
            last = document
