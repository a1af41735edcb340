"""The values that the server gives to the fields that an object leaves out.

defaults.json names a struct for each kind. A struct has `below`, the structs of its fields, and `defaults`, a list of
cases for each field that has one. The last case is `[VALUE]`, and those before it are `[SIBLING, TEST, VALUE]`. A TEST
is `=TEXT`, `*` for any value that is not empty, or `latest` for an image with that tag or none. A VALUE of `@SIBLING`
is a copy, null is no default, and `{}` is a struct that is filled in turn.
"""

import json
import os
import re
from copy import copy
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.values import Path, dig, elements_at, mapping_at, members_of
from manifest2hcl.kube.catalog import KindFacts, served_version
from manifest2hcl.kube.shapes import ANY, Shape

# A name that is no valid reference has no tag, and counts as pinned.
LATEST = "^([A-Za-z0-9.:-]+/)?[a-z0-9][a-z0-9._/-]*(:latest(@.+)?)?$"


class Reach(IntEnum):
    """Which defaults to find. Each includes those before it."""

    # Those that depend on another field, and so go stale when it changes.
    CONDITIONAL = 1
    # Those inside a struct that an edit can add, remove or shift.
    POSITIONAL = 2
    ALL = 3


class Undecided(NamedTuple):
    """A default that depends on a value which only Terraform knows."""

    subject: Expression
    test: str
    then: Any
    otherwise: Any


class Missing(NamedTuple):
    defaults: list[tuple[Path, Any]]
    # Expressions that stand for whole structs or lists, whose defaults cannot be told.
    opaque: list[Path]


def missing_defaults(body: dict[str, Any], facts: KindFacts, reach: Reach) -> Missing:
    found = Missing([], [])
    if facts.crd and reach > Reach.CONDITIONAL:
        _from_schema(body, facts.shape, (), found)
        # An autoscaler may own this field.
        version = served_version(facts.crd, body["apiVersion"])
        scaled = tuple(str(dig(version, "subresources", "scale", "specReplicasPath")).split(".")[1:])
        found.defaults[:] = [entry for entry in found.defaults if entry[0] != scaled]
    elif struct := struct_of(body):
        _Walk(reach, found).visit(body, struct, facts.shape, (), reach is Reach.ALL)
    if facts.built_in and body["kind"] in _DERIVED:
        found.defaults.extend(_DERIVED[body["kind"]](body))
    return found


def with_defaults(body: dict[str, Any], facts: KindFacts, reach: Reach) -> dict[str, Any]:
    """A copy, as far as it differs."""
    for path, value in missing_defaults(body, facts, reach).defaults:
        body = with_value(body, path, value)
    return body


def with_value(container: Any, path: Path, value: Any) -> Any:
    copy = container.copy()
    copy[path[0]] = with_value(container[path[0]], path[1:], value) if len(path) > 1 else value
    return copy


class Struct(NamedTuple):
    defaults: dict[str, list[list[Any]]]
    # Those that are not one constant scalar, which is all that a struct that is always there needs.
    varying: dict[str, list[list[Any]]]
    below: dict[str, str]

    def inner(self, field: str) -> "Struct":
        return _struct(self.below[field])

    def can_go(self, field: str) -> bool:
        """Whether an object may lack the struct in this field."""
        return self.defaults.get(field) != [[{}]]


def struct_of(body: dict[str, Any]) -> Struct | None:
    name = _table()["kinds"].get(f"{body['apiVersion']} {body['kind']}")
    return _struct(name) if name else None


def default_of(field: str, siblings: dict[str, Any]) -> Any:
    """For a field such as `Container.imagePullPolicy`. None if it has none, and a struct is not filled in."""
    *conditional, [otherwise] = _cases_by_field().get(field, [[None]])
    for sibling, test, value in conditional:
        holds = passes_test(test, siblings.get(sibling))
        if holds is False:
            continue
        if value == f"@{sibling}":
            return siblings[sibling]
        return _copied(value) if holds else Undecided(siblings[sibling], test, value, otherwise)
    return _copied(otherwise)


@cache
def _cases_by_field() -> dict[str, list[list[Any]]]:
    # A prime tells apart two uses of one struct.
    structs = [(name.rpartition(".")[2].rstrip("'"), entry) for name, entry in _table()["structs"].items()]
    return {f"{name}.{field}": cases for name, entry in structs for field, cases in entry["defaults"].items()}


@cache
def _table() -> Any:
    with open(os.path.join(os.path.dirname(__file__), "defaults.json"), encoding="utf-8") as file:
        return json.load(file)


@cache
def _struct(name: str) -> Struct:
    entry = _table()["structs"][name]
    varying = {
        field: cases for field, cases in entry["defaults"].items() if cases[1:] or isinstance(cases[0][0], dict | list)
    }
    return Struct(entry["defaults"], varying, entry["below"])


class _Walk:
    def __init__(self, reach: Reach, found: Missing) -> None:
        self.found = found
        self.finds_positional = reach > Reach.CONDITIONAL
        self.finds_all = reach is Reach.ALL

    def visit(self, members: dict[str, Any], struct: Struct, shape: Shape, path: Path, is_optional: bool) -> None:
        if is_optional or struct.varying:
            for field, value in defaults_for(members, struct, shape, is_optional=is_optional).items():
                self.found.defaults.append(((*path, field), value))
        below = struct.below
        if not below:
            return
        for field in filter(below.__contains__, members):
            member, inner, inner_shape = members[field], _struct(below[field]), shape.fields.get(field, ANY)
            if type(member) is dict:
                can_go = is_optional or (self.finds_positional and struct.can_go(field))
                self.visit(member, inner, inner_shape, (*path, field), can_go)
            elif type(member) is Expression:
                self.found.opaque.append((*path, field))
            elif type(member) is list:
                self.visit_elements(member, inner, inner_shape.member or ANY, (*path, field))

    def visit_elements(self, elements: list[Any], struct: Struct, shape: Shape, path: Path) -> None:
        # A constant that every element has cannot land in a wrong place.
        for index, element in enumerate(elements):
            if type(element) is dict:
                self.visit(element, struct, shape, (*path, index), self.finds_all)
            elif type(element) is Expression:
                self.found.opaque.append(path)


def defaults_for(members: dict[str, Any], struct: Struct, shape: Shape, *, is_optional: bool) -> dict[str, Any]:
    found = {}
    for field, cases in (struct.defaults if is_optional else struct.varying).items():
        # An older Kubernetes may not have the field.
        if field not in members and field in shape.fields:
            value = _decide(field, cases, members, struct, shape, is_optional or len(cases) > 1)
            # A Service port without its number has the targetPort 0, which means none.
            if value is not None and not (value == 0 and shape.fields[field].drops_zero):
                found[field] = value
    return found


def _decide(
    field: str, cases: list[list[Any]], members: dict[str, Any], struct: Struct, shape: Shape, whole: bool
) -> Any:
    for index, (sibling, test, value) in enumerate(cases[:-1]):
        holds = passes_test(test, members.get(sibling))
        if holds is False:
            continue
        if value == f"@{sibling}":
            return members[sibling]
        then = _completed(field, value, struct, shape, whole)
        if holds:
            return then
        otherwise = _decide(field, cases[index + 1 :], members, struct, shape, whole)
        return Undecided(members[sibling], test, then, otherwise)
    return _completed(field, cases[-1][0], struct, shape, whole)


def _completed(field: str, value: Any, struct: Struct, shape: Shape, whole: bool) -> Any:
    if value != {}:
        return _copied(value)
    filled = _filled(struct.below[field], shape.fields[field], whole)
    return _copied(filled)


@cache
def _filled(name: str, shape: Shape, whole: bool) -> dict[str, Any] | None:
    struct = _struct(name)
    if not whole and not defaults_for({}, struct, shape, is_optional=False):
        return None
    # `rollingUpdate` alone would read oddly without the `type` that it belongs to.
    members = defaults_for({}, struct, shape, is_optional=True)
    return dict(sorted(members.items(), key=lambda member: member[0] != "type")) or None


def _copied(value: Any) -> Any:
    """Of plain data, several times faster than deepcopy."""
    if type(value) is dict:
        return {key: _copied(member) for key, member in value.items()}
    return [_copied(element) for element in value] if type(value) is list else value


def passes_test(test: str, value: Any) -> bool | None:
    """None if only Terraform can tell."""
    if type(value) is not Expression:
        if test == "latest":
            could_be = type(value) is str and (":latest" in value or ":" not in value.rpartition("/")[2])
            return could_be and re.match(LATEST, value) is not None
        return bool(value) if test == "*" else bool(value == test[1:])
    if test == "latest" and (pinned := re.search(r"[:@][^/]*$", value.parts[-1])):
        return bool(re.fullmatch(r":latest(@.+)?", pinned[0]))
    return None


def _from_schema(value: Any, shape: Shape, path: Path, found: Missing) -> None:
    """A later release of a CRD may change any default, so each one can stick."""
    if type(value) is Expression and shape.kind in ("struct", "map", "list") and _has_defaults(shape.schema):
        found.opaque.append(path)
    if type(value) is not shape.python_type or not isinstance(value, dict | list) or path == ("metadata",):
        return
    for field, inner in shape.fields.items():
        if field not in value and (inner.schema or {}).get("default") is not None:
            found.defaults.append(((*path, field), _schema_default(inner)))
    for step, member in members_of(value):
        _from_schema(member, shape.inside(step), (*path, step), found)


def _schema_default(shape: Shape) -> Any:
    value = _copied((shape.schema or {})["default"])
    inner = Missing([], [])
    _from_schema(value, shape, (), inner)
    for path, default in inner.defaults:
        value = with_value(value, path, default)
    return value


def _has_defaults(schema: Any) -> bool:
    if not isinstance(schema, dict):
        return False
    properties = schema["properties"].values() if isinstance(schema.get("properties"), dict) else ()
    inner = [*properties, schema.get("items"), schema.get("additionalProperties")]
    return any(isinstance(item, dict) and ("default" in item or _has_defaults(item)) for item in inner)


def completed_limits(limit: dict[str, Any]) -> dict[str, Any]:
    """The two maps of a LimitRange's item for containers, as the server completes them. An empty one is left out."""
    default = mapping_at(limit, "max") | mapping_at(limit, "default")
    request = mapping_at(limit, "min") | default | mapping_at(limit, "defaultRequest")
    return {key: value for key, value in (("default", default), ("defaultRequest", request)) if value}


def _limit_range(body: dict[str, Any]) -> list[tuple[Path, Any]]:
    found: list[tuple[Path, Any]] = []
    for path, limit in elements_at(body, "spec", "limits"):
        is_written_out = all(isinstance(limit.get(key) or {}, dict) for key in ("min", "max", "default"))
        if limit.get("type") == "Container" and is_written_out:
            found += [((*path, key), value) for key, value in completed_limits(limit).items() if key not in limit]
    return found


def _replication_controller(body: dict[str, Any]) -> list[tuple[Path, Any]]:
    labels = dig(body, "spec", "template", "metadata", "labels")
    return [(("spec", "selector"), copy(labels))] if labels and "selector" not in body["spec"] else []


# Defaults that are merged from several fields, which trying one field at a time does not show.
_DERIVED = {"LimitRange": _limit_range, "ReplicationController": _replication_controller}
