"""A `variable` block for each declared name that the output uses."""

import re
from collections.abc import Iterator
from typing import Any

from manifest2hcl.bundle import Bundle
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.model import Manifest, Path
from manifest2hcl.hcl.writer import Block
from manifest2hcl.kube.shapes import ANY, Shape

_TYPES = {"integer": "number", "number": "number", "boolean": "bool"}
_TEXT_KINDS = ("string", "bytes", "quantity", "milliquantity", "int-or-string")


def variable_blocks(bundle: Bundle) -> dict[str, tuple[Manifest, Block]]:
    """By name: the first object that uses the variable, and its block."""
    first_user: dict[str, Manifest] = {}
    types: dict[str, set[str]] = {}
    sensitive = set()
    for manifest in [*bundle, *bundle.patches] if bundle.settings.variables else ():
        for path, expression, shape in _expressions(manifest.body, bundle.catalog.of(manifest).shape, ()):
            for code in expression.parts[1::2]:
                for name in re.findall(r"(?<![\w.-])var\.([\w-]+)", code):
                    first_user.setdefault(name, manifest)
                    types.setdefault(name, set()).add(_type(name, code, shape if expression.code else None))
                    if manifest.group_kind == "Secret" and path[0] in ("data", "stringData"):
                        sensitive.add(name)
    blocks = {}
    for name in filter(first_user.__contains__, bundle.settings.variables):
        attributes: dict[str, Any] = {"type": Expression.of(min(types[name]) if len(types[name]) == 1 else "any")}
        attributes |= {"sensitive": True} if name in sensitive else {}
        blocks[name] = first_user[name], Block("variable", (name,), [attributes])
    return blocks


def _type(name: str, code: str, field: Shape | None) -> str:
    """`field` is the shape of the field, if the expression is all of its value."""
    if code == f"var.{name}" and field and field.kind not in _TEXT_KINDS:
        return _TYPES.get(field.kind, "any")
    return "string" if code in (f"var.{name}", f"base64encode(var.{name})") else "any"


def _expressions(value: Any, shape: Shape, path: Path) -> Iterator[tuple[Path, Expression, Shape]]:
    if type(value) is Expression:
        yield path, value, shape
    elif isinstance(value, dict | list):
        for step, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _expressions(step, Shape("string"), ("metadata",))
            yield from _expressions(member, shape.fields.get(str(step)) or shape.member or ANY, (*path, step))
