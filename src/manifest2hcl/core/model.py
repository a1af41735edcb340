"""Sources, the objects in them, and where each value was written."""

import re
import sys
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

Path = tuple[str | int, ...]
TERRAFORM_SUFFIXES = (".tf", ".tofu")
HEADER_KEYS = ("apiVersion", "kind", "metadata")


class Source:
    """One input. `name` is how messages refer to it."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text

    @property
    def is_terraform(self) -> bool:
        return self.name.lower().endswith(TERRAFORM_SUFFIXES)

    def line_and_column(self, offset: int) -> tuple[int, int]:
        line = bisect(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        """Counted from 1, without its line break. Empty if there is no such line."""
        starts = self._line_starts[max(number - 1, 0) : number + 1] if number > 0 else []
        return self.text[slice(*[*starts, None][:2])].rstrip("\r\n") if starts else ""

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(r"\n|\r(?!\n)" if "\r" in self.text else "\n", self.text))]


class Expression(str):
    """A value that only Terraform can work out.

    `parts` alternates literal text and HCL code, and starts and ends with text. As a string it is spelled the way a
    template would be, so it can serve as a key or a name. Passes test `type(value) is str` to leave it alone.
    """

    parts: tuple[str, ...]

    def __new__(cls, *parts: str) -> Self:
        self = super().__new__(cls, "".join(f"${{{part}}}" if i % 2 else part for i, part in enumerate(parts)))
        self.parts = parts
        return self

    @classmethod
    def of(cls, code: str) -> Self:
        return cls("", code, "")

    @property
    def code(self) -> str | None:
        """The code, if there is no text around it."""
        return self.parts[1] if len(self.parts) == 3 and not self.parts[0] and not self.parts[2] else None


# Stands in an ownerReference until the Terraform step knows how to look the owner up.
LIVE_UID = Expression.of("uid")


class Node:
    """Where a value was written, as offsets into the source text."""

    __slots__ = ("alias_of", "anchor", "bracketed", "end", "key", "lead", "merges", "spelling", "start", "value")

    def __init__(self, start: int, end: int, value: Any = None) -> None:
        self.start = start
        self.end = end
        # A scalar, a list of nodes, or a dict of nodes.
        self.value = value
        # Where its key or list dash starts.
        self.lead = start
        self.key: Node | None = None
        self.bracketed = False
        # A YAML scalar's text before it is given a type, if it has no quotes.
        self.spelling: str | None = None
        self.anchor: str | None = None
        self.alias_of: Node | None = None
        self.merges: tuple[Node, ...] = ()

    @property
    def target(self) -> "Node":
        return self.alias_of or self

    def child(self, step: str | int) -> "Node | None":
        members = self.target.value
        if isinstance(members, list):
            return members[step] if isinstance(step, int) and step < len(members) else None
        if not isinstance(members, dict):
            return None
        if not self.target.merges:
            return members.get(step)
        # The last one written wins, be it a key or a merge.
        found = [(members[step].lead, members[step])] if step in members else []
        found += [(merge.lead, child) for merge in self.target.merges if (child := merge.child(step))]
        return max(found, key=lambda pair: pair[0])[1] if found else None

    def children(self) -> Sequence["Node"]:
        if isinstance(self.value, dict):
            return sorted([*self.value.values(), *self.merges], key=lambda node: node.lead)
        return self.value if isinstance(self.value, list) else ()


class Document:
    """One YAML document, JSON value or Terraform resource."""

    def __init__(
        self, source: Source, syntax: str, span: range, value: Any, outline: "Callable[[Document], Node]"
    ) -> None:
        self.source = source
        self.syntax = syntax
        self.span = span
        self.value = value
        self._outline = outline

    @cached_property
    def root(self) -> Node:
        """Positions cost a second parse, so they wait until someone asks."""
        return self._outline(self)

    def forget_positions(self) -> None:
        """They take several times the memory of the values."""
        self.__dict__.pop("root", None)

    def trail(self, path: Path) -> Iterator[Node]:
        """The nodes from the root along `path`, for as far as they were written."""
        node: Node | None = self.root
        steps = iter(path)
        while node:
            yield node
            step = next(steps, None)
            node = None if step is None else node.child(step)


class Identity(NamedTuple):
    group: str
    kind: str
    namespace: str
    name: str


class Manifest:
    """One Kubernetes object. Edits change `body`; the document still knows how it was written."""

    def __init__(self, body: dict[str, Any], document: Document, prefix: Path = ()) -> None:
        self.body = body
        self.document = document
        self.prefix = prefix
        self.api_version: str = body["apiVersion"]
        self.kind: str = body["kind"]
        self.group = sys.intern(group_of(self.api_version))
        # As kubectl writes it: `Pod`, `Deployment.apps`.
        self.group_kind = sys.intern(f"{self.kind}.{self.group}") if self.group else self.kind
        metadata = self.metadata
        self.uid = metadata.get("uid")
        self.is_export = bool(self.uid or metadata.get("resourceVersion") or metadata.get("managedFields"))
        self.has_own_namespace = bool(metadata.get("namespace"))
        self.in_terraform = document.syntax == "hcl"

    @property
    def metadata(self) -> dict[str, Any]:
        metadata = self.body.get("metadata")
        return metadata if isinstance(metadata, dict) else {}

    @property
    def name(self) -> str:
        return self._text("name")

    @property
    def namespace(self) -> str:
        return self._text("namespace")

    @property
    def identity(self) -> Identity:
        return Identity(self.group, self.kind, self.namespace, self.name)

    def __str__(self) -> str:
        return "/".join(filter(None, (self.kind, self.namespace, self.name or self._text("generateName"))))

    def get(self, *path: str | int) -> Any:
        return dig(self.body, *path)

    def mapping(self, *path: str | int) -> dict[str, Any]:
        """The mapping at `path`; an empty one if anything else is there."""
        value = dig(self.body, *path)
        return value if isinstance(value, dict) else {}

    def elements(self, *path: str | int) -> list[tuple[Path, dict[str, Any]]]:
        """The mappings in the list at `path`, each with its own path."""
        value = dig(self.body, *path)
        items = enumerate(value) if isinstance(value, list) else ()
        return [((*path, index), item) for index, item in items if isinstance(item, dict)]

    def node(self, path: Path) -> Node:
        """Where `path` was written, or else the nearest thing that holds it."""
        return list(self.document.trail(self.prefix + path))[-1]

    def has_written(self, path: Path) -> bool:
        return len(list(self.document.trail(self.prefix + path))) > len(self.prefix + path)

    def spelling(self, path: Path) -> str | None:
        """How a number or boolean was typed: `1.10`, `no`."""
        return self.node(path).target.spelling

    def _text(self, key: str) -> str:
        value = self.metadata.get(key)
        if value is None or isinstance(value, str):
            return value or ""
        return self.spelling(("metadata", key)) or str(value)


def group_of(api_version: str) -> str:
    return api_version.rpartition("/")[0]


def header_first(body: dict[str, Any]) -> dict[str, Any]:
    return body if tuple(body)[:3] == HEADER_KEYS else {key: body[key] for key in HEADER_KEYS} | body


def dig(value: Any, *path: str | int) -> Any:
    """The value at `path`, or None. Input may have any shape, so nothing here may assume one."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def same(left: Any, right: Any) -> bool:
    """Equality under which `true` is not 1."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(value, right[key]) for key, value in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    return type(left) is type(right) and bool(left == right)


def show_path(path: Path) -> str:
    steps = (
        f"[{step}]" if isinstance(step, int) else f".{step}" if re.fullmatch(r"[\w-]+", step) else f'["{step}"]'
        for step in path
    )
    return "".join(steps).removeprefix(".")
