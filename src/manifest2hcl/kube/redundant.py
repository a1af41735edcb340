"""The written-out defaults of an object, which the server would fill in by itself."""

from collections.abc import Iterator
from typing import Any

from manifest2hcl.core.values import Path, elements_at, same
from manifest2hcl.kube.catalog import KindFacts
from manifest2hcl.kube.defaults import Struct, defaults_for, struct_of
from manifest2hcl.kube.shapes import ANY, Shape


def redundant_defaults(body: dict[str, Any], facts: KindFacts) -> Iterator[Path]:
    """Only those of built-in kinds that Terraform output has written out."""
    if struct := struct_of(body):
        yield from _visit(body, struct, facts.shape, (), is_optional=False)


def _visit(members: dict[str, Any], struct: Struct, shape: Shape, path: Path, *, is_optional: bool) -> Iterator[Path]:
    rest = dict(members)
    # From the end, since of two fields that default to each other, the later one is the alias.
    for field in reversed([field for field in members if field in struct.defaults]):
        value = rest.pop(field)
        if same(defaults_for(rest, struct, shape, is_optional=is_optional).get(field), value):
            yield (*path, field)
        else:
            rest[field] = value
    for field, member in rest.items():
        if field not in struct.below:
            continue
        inner, inner_shape, here = struct.inner(field), shape.fields.get(field, ANY), (*path, field)
        if type(member) is dict:
            yield from _visit(member, inner, inner_shape, here, is_optional=is_optional or struct.can_go(field))
        for index, element in elements_at(member):
            yield from _visit(element, inner, inner_shape.member or ANY, (*here, *index), is_optional=False)
