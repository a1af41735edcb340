"""Built-in kinds and their fields, read from facts.txt only as far as the input needs.

The file has a line `API-VERSION KIND PLURAL SCOPE STRUCT` for each kind, a blank line, and then a line
`STRUCT FIELD:TYPE...` for each struct. A TYPE is a scalar's name, a STRUCT, `{}TYPE` for a free-keyed map,
`[KEY,KEY=DEFAULT]TYPE` for a list with its merge keys, or `any|STRUCT`. A final `?` says that the server
treats the zero value as no value and does not send it back.
"""

import os
from functools import cache
from typing import NamedTuple

from manifest2hcl.core.model import group_of
from manifest2hcl.kube.shapes import ANY, Shape


class Kind(NamedTuple):
    api_version: str
    kind: str
    plural: str
    namespaced: bool
    struct: str


@cache
def _sections() -> list[str]:
    with open(os.path.join(os.path.dirname(__file__), "facts.txt"), encoding="ascii") as file:
        return file.read().split("\n\n")


@cache
def kinds() -> dict[tuple[str, str], dict[str, Kind]]:
    """By group and kind, then by API version. The most stable version comes first."""
    found: dict[tuple[str, str], dict[str, Kind]] = {}
    for line in _sections()[0].splitlines()[1:]:
        api_version, kind, plural, scope, struct = line.split()
        versions = found.setdefault((group_of(api_version), kind), {})
        versions[api_version] = Kind(api_version, kind, plural, scope == "Namespaced", struct)
    return found


def preferred(group: str, kind: str) -> Kind | None:
    versions = kinds().get((group, kind))
    return max(versions.values(), key=lambda known: maturity(known.api_version)) if versions else None


def maturity(api_version: str) -> tuple[bool, bool, str]:
    version = api_version.rpartition("/")[2]
    return version[1:].isdigit(), "beta" in version, version


@cache
def shape(spelling: str) -> Shape:
    if spelling.startswith("{}"):
        return Shape("map", member=shape(spelling[2:]))
    if spelling.startswith("["):
        keys, _, member = spelling[1:].partition("]")
        defaults = {name: default or None for name, _, default in (key.partition("=") for key in keys.split(","))}
        return Shape("list", member=shape(member), merge_keys=defaults if keys else None)
    if spelling.startswith("any|"):
        return Shape("any", member=shape(spelling[4:]))
    if "." in spelling:
        return Shape("struct", load_fields=lambda: _fields(spelling))
    return ANY if spelling == "any" else Shape(spelling.rstrip("?"), drops_zero=spelling.endswith("?"))


def _fields(struct: str) -> dict[str, Shape]:
    structs = _sections()[1]
    start = 0 if structs.startswith(f"{struct} ") else structs.index(f"\n{struct} ") + 1
    fields = structs[start : structs.index("\n", start)].split()[1:]
    return {name: shape(spelling) for name, _, spelling in (field.partition(":") for field in fields)}
