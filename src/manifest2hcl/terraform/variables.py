"""A `variable` block for each declared name that the output uses."""

from collections.abc import Iterator
from typing import Any

from manifest2hcl.bundle import Bundle
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.model import Manifest, Path
from manifest2hcl.hcl.writer import Block
from manifest2hcl.kube.shapes import ANY, Shape
from manifest2hcl.terraform.blocks import Placed

_TYPES = {"integer": "number", "number": "number", "boolean": "bool"}
_TEXT_KINDS = ("string", "bytes", "quantity", "milliquantity", "int-or-string")
_TEXT = Shape("string")


class Variable:
    def __init__(self, name: str, first_user: Manifest) -> None:
        self.name = name
        self.first_user = first_user
        self.types: set[str] = set()
        self.is_sensitive = False

    def block(self) -> Placed:
        # A number or a boolean can stand inside text as well.
        types = self.types - {"string"} or self.types
        attributes: dict[str, Any] = {"type": Expression.of(min(types) if len(types) == 1 else "any")}
        if self.is_sensitive:
            attributes["sensitive"] = True
        return Placed(self.first_user, Block("variable", (self.name,), [attributes]))


def note_variables(bundle: Bundle, variables: dict[str, Variable]) -> list[str]:
    """Add the uses in one conversion to those of its module. Gives the declared names that it uses."""
    declared = {f"var.{name}": name for name in bundle.settings.variables}
    used = set()
    for manifest in [*bundle, *bundle.patches] if declared else ():
        for path, expression, shape in _expressions(manifest.body, bundle.catalog.of(manifest).shape, ()):
            for reference, type_name in _uses(expression, shape):
                if name := declared.get(reference):
                    used.add(name)
                    variable = variables.setdefault(name, Variable(name, manifest))
                    variable.types.add(type_name)
                    variable.is_sensitive |= manifest.group_kind == "Secret" and path[0] in ("data", "stringData")
    return [name for name in bundle.settings.variables if name in used]


def _uses(expression: Expression, field: Shape) -> Iterator[tuple[str, str]]:
    """Each reference, with the type that it needs here."""
    for code in expression.codes:
        if code in code.references:
            is_text = expression.code is None or field.kind in _TEXT_KINDS
            yield code, "string" if is_text else _TYPES.get(field.kind, "any")
        elif code.function == "base64encode" and code.arguments and type(code.arguments[0]) is Expression:
            yield from _uses(code.arguments[0], _TEXT)
        else:
            yield from ((name, "string" if code == f"base64encode({name})" else "any") for name in code.references)


def _expressions(value: Any, shape: Shape, path: Path) -> Iterator[tuple[Path, Expression, Shape]]:
    if type(value) is Expression:
        yield path, value, shape
    elif isinstance(value, dict | list):
        for step, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _expressions(step, _TEXT, ("metadata",))
            yield from _expressions(member, shape.fields.get(str(step)) or shape.member or ANY, (*path, step))
