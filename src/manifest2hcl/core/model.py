"""Sources, the objects in them, and where each value was written."""

import os
import re
import sys
from array import array
from bisect import bisect
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Protocol

from manifest2hcl.core.values import Path, elements_at, mapping_at, same, value_at

TERRAFORM_SUFFIXES = (".tf", ".tofu", ".tf.json", ".tofu.json")
HEADER_KEYS = ("apiVersion", "kind", "metadata")
ANNOTATIONS = ("metadata", "annotations")


class Release(NamedTuple):
    name: str
    namespace: str
    # The chart's name and version.
    chart: str


class Source:
    """One input. `name` is how messages refer to it."""

    # If it is a template of a chart: the release that it was rendered for, and whether it lies in crds/.
    release: "Release | None" = None
    is_crds_folder = False
    # Whether the chart leaves it out of an upgrade.
    is_install_only = False

    def __init__(self, name: str, text: str, *, rendered: bool = False) -> None:
        self.name = name
        self.text = text
        # If a program made the text, its lines are not those of the file that is named.
        self.rendered = rendered
        # The numbers of lines whose values Terraform puts into a Secret, though they stand in none.
        self.secret_inputs: set[int] = set()
        # If a program made the text, it may tell which file an object came from.
        self.origin_of: Callable[[Manifest], str | None] = lambda _: None

    @property
    def is_terraform(self) -> bool:
        return self.name.lower().endswith(TERRAFORM_SUFFIXES)

    @property
    def is_override(self) -> bool:
        return is_override(self.name)

    def line_and_column(self, offset: int) -> tuple[int, int]:
        line = bisect(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        """Counted from 1, without its line break. Empty if there is no such line."""
        starts = self._line_starts[max(number - 1, 0) : number + 1] if number > 0 else []
        return self.text[slice(*[*starts, None][:2])].rstrip("\r\n") if starts else ""

    @cached_property
    def _line_starts(self) -> Sequence[int]:
        starts = array("l", [0])
        starts.extend(found.end() for found in re.finditer(r"\n|\r(?!\n)" if "\r" in self.text else "\n", self.text))
        return starts


class Files(Protocol):
    """The disk, as far as a module refers to it."""

    def read(self, path: str) -> Source | None: ...

    def exists(self, path: str) -> bool: ...

    def exact_text(self, path: str) -> str | None: ...

    def matching(self, folder: str, pattern: str) -> list[str] | None: ...

    def terraform_in(self, folder: str) -> Sequence[Source]: ...


class Node:
    """Where a value was written, as offsets into the source text."""

    __slots__ = (
        "alias_of",
        "anchor",
        "arguments",
        "bracketed",
        "end",
        "key",
        "lead",
        "merges",
        "spelling",
        "start",
        "value",
    )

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
        # Where the arguments of an HCL expression are.
        self.arguments: Sequence[Node] = ()

    @property
    def target(self) -> "Node":
        return self.alias_of or self

    def child(self, step: str | int) -> "Node | None":
        members = list(self.arguments) or self.target.value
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

    # Whether its values come from other places than its own text, so that editing that would not change them.
    is_followed = False
    # Whether it was put together from parts that may never be switched on at the same time.
    is_guessed = False
    # Whether it may be switched off, and so be one of several ways to make the same object.
    may_be_off = False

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

    def source_at(self, path: Path) -> Source:
        return self.source

    def is_literal_at(self, path: Path) -> bool:
        """Whether the value at `path` is in its own text, or would be added there."""
        return not self.is_followed

    def trail(self, path: Path) -> Iterator[Node]:
        """The nodes from the root along `path`, for as far as they were written."""
        node: Node | None = self.root
        steps = iter(path)
        while node:
            yield node
            step = next(steps, None)
            node = None if step is None else node.child(step)

    def node_at(self, path: Path) -> Node:
        """Where the value at `path` was written, or else the nearest thing that holds it."""
        return list(self.trail(path))[-1]


class Identity(NamedTuple):
    group: str
    kind: str
    namespace: str
    name: str


class Manifest:
    """One Kubernetes object. Edits change `body`; the document still knows how it was written."""

    _given: "Manifest | None" = None
    # Tells apart the resources of a hook that runs at several points.
    run = ""
    # Of the resource that holds it, if it comes from a plan or a state.
    address: str | None = None
    # What Terraform marks as sensitive there.
    sensitive_paths: Sequence[Path] = ()

    def __init__(self, body: dict[str, Any], document: Document, prefix: Path = ()) -> None:
        self.body = body
        self.document = document
        self.prefix = prefix
        self.api_version: str = body["apiVersion"]
        self.kind: str = body["kind"]
        self.group = sys.intern(group_of(self.api_version))
        self.group_kind = group_kind_of(self.api_version, self.kind)
        self.is_secret = self.group_kind == "Secret"
        metadata = self.metadata
        self.uid = metadata.get("uid")
        self.is_export = bool(self.uid or metadata.get("resourceVersion") or metadata.get("managedFields"))
        self.has_own_namespace = bool(metadata.get("namespace"))
        self.in_manifest_resource = document.syntax == "hcl"
        # By the written path of a list or mapping that an edit has rearranged: the step at which each member was
        # written.
        self._written_steps: dict[Path, dict[str | int, str | int]] | None = None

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
    def as_given(self) -> "Manifest":
        """The object with the metadata that it had before --set or --force-namespace, for names and selectors."""
        return self._given or self

    def keep_given_metadata(self) -> None:
        if not self._given:
            metadata = {key: dict(value) if type(value) is dict else value for key, value in self.metadata.items()}
            self._given = Manifest(self.body | {"metadata": metadata}, self.document, self.prefix)
            self._given.has_own_namespace = self.has_own_namespace
            self._given._written_steps = self._written_steps

    @property
    def identity(self) -> Identity:
        return Identity(self.group, self.kind, self.namespace, self.name)

    def __str__(self) -> str:
        return "/".join(filter(None, (self.kind, self.namespace, self.name or self._text("generateName"))))

    def get(self, *path: str | int) -> Any:
        return value_at(self.body, path)

    def mapping(self, *path: str | int) -> dict[str, Any]:
        return mapping_at(self.body, *path)

    def elements(self, *path: str | int) -> list[tuple[Path, dict[str, Any]]]:
        return elements_at(self.body, *path)

    def written_path(self, path: Path) -> Path:
        """Where the value that is now at `path` stood before any edit."""
        if not self._written_steps:
            return path
        written: Path = ()
        for step in path:
            written += (self._written_steps.get(written, {}).get(step, step),)
        return written

    def note_new_steps(self, holder: Path, earlier_steps: Mapping[str | int, str | int]) -> None:
        """Members of the list or mapping at `holder` have new indexes or keys. Each maps to its last one."""
        written = self.written_path(holder)
        self._written_steps = self._written_steps or {}
        known = self._written_steps.get(written, {})
        self._written_steps[written] = known | {new: known.get(old, old) for new, old in earlier_steps.items()}

    def node(self, path: Path) -> Node:
        """Like `Document.node_at`, for a path as it is after the edits."""
        return self.written_node(self.written_path(path))

    def written_node(self, written_path: Path) -> Node:
        return self.document.node_at(self.prefix + written_path)

    def has_written(self, path: Path) -> bool:
        return len(list(self.document.trail(self.prefix + self.written_path(path)))) > len(self.prefix + path)

    def spelling(self, path: Path) -> str | None:
        """How the number or boolean at `path` was typed: `1.10`, `no`. None if an edit has put another there."""
        node = self.node(path).target
        return node.spelling if same(node.value, self.get(*path)) else None

    def _text(self, key: str) -> str:
        metadata = self.body.get("metadata")
        value = metadata.get(key) if isinstance(metadata, dict) else None
        if value is None or isinstance(value, str):
            return value or ""
        return self.spelling(("metadata", key)) or str(value)


def is_override(path: str) -> bool:
    """Terraform merges a file of such a name into the others."""
    return bool(re.fullmatch(r"(.*_)?override\.(tf|tofu)(\.json)?", os.path.basename(path)))


def group_of(api_version: str) -> str:
    return api_version.rpartition("/")[0]


@lru_cache(maxsize=1024)
def group_kind_of(api_version: str, kind: str) -> str:
    """As kubectl writes it: `Pod`, `Deployment.apps`."""
    group = group_of(api_version)
    return f"{kind}.{group}" if group else kind


def has_literal_kind(body: Any) -> bool:
    """Whether apiVersion and kind are plain text. An Expression, which only Terraform can work out, is not."""
    return all(type(value_at(body, (key,))) is str for key in ("apiVersion", "kind"))


def header_first(body: dict[str, Any]) -> dict[str, Any]:
    return body if tuple(body)[:3] == HEADER_KEYS else {key: body[key] for key in HEADER_KEYS} | body
