"""Built-in kinds and their fields in one Kubernetes version, read only as far as the input needs.

facts.txt describes the newest version. It has a line `API-VERSION KIND PLURAL SCOPE STRUCT` for each kind, a blank
line, and then a line `STRUCT FIELD:TYPE...` for each struct. A TYPE is a scalar's name, a STRUCT, `{}TYPE` for a
free-keyed map, `[KEY,KEY=DEFAULT]TYPE` for a list with its merge keys, or `any|STRUCT`. A scalar may end in `?`, if
the server treats the zero value as no value and does not send it back, and then in `=` and what formats.py says it
allows. A required FIELD starts with `!`. A kind's STRUCT or a field's TYPE that is off by default starts with `~`.

differences.txt has a part for each older version, after a line `# VERSION`, that says how it differs from the next
newer one. Its lines are of the same two sorts, and replace a kind or some fields. `-` takes a kind or a field out.
"""

import os
import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from manifest2hcl.core.model import group_of
from manifest2hcl.kube.shapes import ANY, Shape

VERSIONS = ("1.29", "1.30", "1.31", "1.32", "1.33", "1.34")
NEWEST = VERSIONS[-1]


class Kind(NamedTuple):
    api_version: str
    kind: str
    plural: str
    namespaced: bool
    struct: str
    # Served only by a cluster that turns it on.
    gated: bool = False


class Table:
    def __init__(self, version: str, parts: Sequence[str], *, is_lenient: bool = False) -> None:
        """Each of the `parts` overrides those before it."""
        self.version = version
        self._parts = parts
        self._sections = [part.split("\n\n") for part in parts]
        self.is_lenient = is_lenient
        self._shapes: dict[str, Shape] = {}

    @cached_property
    def kinds(self) -> dict[tuple[str, str], dict[str, Kind]]:
        """By group and kind, then by API version."""
        found: dict[tuple[str, str], dict[str, Kind]] = {}
        lines = [line for section in self._sections for line in section[0].splitlines()[1:]]
        for line in lines:
            api_version, kind, *facts = line.split()
            versions = found.setdefault((group_of(api_version), kind), {})
            if facts == ["-"]:
                del versions[api_version]
            else:
                plural, scope, struct = facts
                is_namespaced, is_gated = scope == "Namespaced", struct.startswith("~")
                versions[api_version] = Kind(api_version, kind, plural, is_namespaced, struct.lstrip("~"), is_gated)
        return {key: versions for key, versions in found.items() if versions}

    def preferred(self, group: str, kind: str) -> Kind | None:
        versions = self.kinds.get((group, kind))
        return max(versions.values(), key=lambda known: maturity(known.api_version)) if versions else None

    @cached_property
    def lenient(self) -> "Table":
        """Its structs take fields that they do not have, and have no rules for values."""
        return Table(self.version, self._parts, is_lenient=True)

    def shape(self, spelling: str) -> Shape:
        if spelling not in self._shapes:
            self._shapes[spelling] = self._new_shape(spelling)
        return self._shapes[spelling]

    def _new_shape(self, spelling: str) -> Shape:
        if spelling.startswith("~"):
            shape = self._new_shape(spelling[1:])
            return shape if shape is ANY or self.is_lenient else shape.mark_gated()
        if spelling.startswith("{}"):
            return Shape("map", member=self.shape(spelling[2:]))
        if spelling.startswith("["):
            keys, _, member = spelling[1:].partition("]")
            defaults = {name: default or None for name, _, default in (key.partition("=") for key in keys.split(","))}
            return Shape("list", member=self.shape(member), merge_keys=defaults if keys else None)
        if spelling.startswith("any|"):
            return Shape("any", member=self.shape(spelling[4:]))
        kind, _, allowed = spelling.partition("=")
        if "." in kind:
            return _Struct(self, kind)
        if kind == "any":
            return ANY
        return Shape(kind.rstrip("?"), drops_zero=kind.endswith("?"), allowed="" if self.is_lenient else allowed)

    def entries(self, struct: str) -> dict[str, str]:
        entries = {}
        for _, lines in self._sections:
            start = 0 if lines.startswith(f"{struct} ") else lines.find(f"\n{struct} ")
            if start >= 0:
                for entry in lines[start : lines.index("\n", start + 1)].split()[1:]:
                    entries[entry.partition(":")[0].lstrip("!-")] = entry
        return entries


class _Struct(Shape):
    """Its line is read only if an object has such a struct."""

    def __init__(self, table: Table, name: str) -> None:
        super().__init__("struct", name=name, member=ANY if table.is_lenient else None)
        self._table = table

    @cached_property
    def fields(self) -> dict[str, Shape]:
        types = {key: entry.partition(":")[2] for key, entry in self._entries.items() if entry[0] != "-"}
        return {key: self._table.shape(spelling) for key, spelling in types.items()}

    @cached_property
    def required(self) -> frozenset[str]:
        return frozenset(self._marked("!"))

    @cached_property
    def later_fields(self) -> Mapping[str, str]:
        return dict.fromkeys(self._marked("-"), self._table.version)

    @cached_property
    def _entries(self) -> dict[str, str]:
        return self._table.entries(self.name)

    def _marked(self, mark: str) -> list[str]:
        return [] if self._table.is_lenient else [key for key, entry in self._entries.items() if entry[0] == mark]


@cache
def of(version: str) -> Table:
    parts = [_read("facts.txt")]
    if steps := VERSIONS[::-1].index(version):
        parts += _read("differences.txt").split("#")[1 : steps + 1]
    return Table(version, parts)


def facts_version(typed: str) -> str | None:
    """Which of VERSIONS to judge `1.34.3`, `v1.31.2-eks-1` or a newer one by. None if it is older, or no version."""
    found = re.fullmatch(r"v?1\.([0-9]{1,3})(?:\.[0-9]+(?:[-+][0-9A-Za-z.+-]+)?)?", typed)
    known = [version for version in VERSIONS if found and int(version[2:]) <= int(found[1])]
    return known[-1] if known else None


def kinds() -> dict[tuple[str, str], dict[str, Kind]]:
    """Those of the newest version."""
    return of(NEWEST).kinds


def _read(name: str) -> str:
    with open(os.path.join(os.path.dirname(__file__), name), encoding="utf-8") as file:
        return file.read()


def maturity(api_version: str) -> tuple[bool, bool, str]:
    version = api_version.rpartition("/")[2]
    return version[1:].isdigit(), "beta" in version, version
