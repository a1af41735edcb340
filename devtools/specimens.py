"""Valid objects of the built-in kinds, with a chosen field set. specimens.yaml says what else that takes."""

import copy
import functools
from collections.abc import Callable, Iterator
from pathlib import Path as FilePath
from typing import Any

from ruamel.yaml import YAML

from devtools.cluster import Cluster
from devtools.probe import ABSENT, Path
from manifest2hcl.kube.alternatives import alternatives_in
from manifest2hcl.kube.shapes import Shape
from manifest2hcl.kube.table import Kind, Table

# Stands for the value that specimens.yaml has for the field, or else one of its type.
SAMPLE = object()
_BY_TYPE = {
    "string": "sample",
    "bytes": "c2FtcGxl",
    "boolean": True,
    "integer": 2,
    "int-or-string": 2,
    "number": 2,
    "quantity": "2",
    "milliquantity": "2",
    "time": "2030-01-01T00:00:00Z",
    "any": {},
}


@functools.cache
def _tables() -> dict[str, Any]:
    return YAML(typ="safe").load(FilePath(__file__).with_suffix(".yaml"))


def struct_name(shape: Shape) -> str:
    return shape.name.rpartition(".")[2]


def kinds(table: Table) -> list[Kind]:
    """Those that have a specimen."""
    every = (known for versions in table.kinds.values() for known in versions.values())
    return [known for known in every if known.kind in _tables()["kinds"] and not known.gated]


def plain(known: Kind, name: str = "specimen") -> dict[str, Any]:
    body = copy.deepcopy(_tables()["kinds"][known.kind])
    metadata = {"name": name, "namespace": "default"} if known.namespaced else {"name": name}
    return {"apiVersion": known.api_version, "kind": known.kind, "metadata": metadata} | body


def fields(shape: Shape, descends: Callable[[Shape], bool], path: Path = ()) -> Iterator[tuple[Path, Shape]]:
    """The path of each field, outermost first, and the struct that has it."""
    if shape.kind == "list" and shape.member:
        yield from fields(shape.member, descends, (*path, 0))
    elif shape.kind == "struct" and descends(shape):
        for key, field in shape.fields.items():
            if key != "status" or field.kind == "string":
                yield (*path, key), shape
                yield from fields(field, descends, (*path, key))


def with_field(container: Any, shape: Shape, path: Path, value: Any = SAMPLE) -> Any:
    """A copy with `value` at `path`. It shares what is not on that path."""
    step, rest = path[0], path[1:]
    if isinstance(step, int):
        first, *others = container or [None]
        return [with_field(first, shape.member, rest, value), *others]
    members = dict(_smallest(shape) if container is None else container)
    if value is ABSENT and not rest:
        return {key: member for key, member in members.items() if key != step}
    field, given = shape.fields[step], _tables()["fields"].get(f"{struct_name(shape)}.{step}", {})
    if (alternatives := alternatives_in(shape)) and step in alternatives.fields:
        members = {key: member for key, member in members.items() if key == step or key not in alternatives.fields}
    members |= {key: member for key, member in given.items() if key != step}
    inner = members.get(step, given.get(step))
    if rest:
        members[step] = with_field(inner, field, rest, value)
    elif value is SAMPLE:
        members[step] = given.get(step, _sample(field) if inner is None else inner)
    else:
        members[step] = value
    return {key: member for key, member in members.items() if member is not None}


def _smallest(struct: Shape) -> dict[str, Any]:
    members = _tables()["structs"].get(struct_name(struct), {})
    return {key: member for key, member in members.items() if key in struct.fields}


def _sample(shape: Shape) -> Any:
    if shape.kind == "struct":
        return _smallest(shape)
    if shape.kind == "list":
        return [_sample(shape.member)]
    if shape.kind == "map":
        return {"memory" if shape.member.kind.endswith("quantity") else "sample": _sample(shape.member)}
    return shape.allowed.choices[-1] if shape.allowed and shape.allowed.choices else _BY_TYPE[shape.kind]


def dry_run(cluster: Cluster, known: Kind, body: dict[str, Any]) -> tuple[bool, Any]:
    """Whether the server would create it, and then the object, or else the refusal."""
    root = "/api" if known.api_version == "v1" else "/apis"
    scope = f"/namespaces/{body['metadata'].get('namespace', 'default')}" if known.namespaced else ""
    try:
        status, answer = cluster.request(f"{root}/{known.api_version}{scope}/{known.plural}?dryRun=All", body)
    except ConnectionError:
        return False, {"message": ""}  # For a few invalid objects the server hangs up instead of answering.
    return status == 201, answer
