"""A `variable` block for each name of --var, and for each `var.NAME` that --set and its kin bring in."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression, expressions_in
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path, dig, members_of, same, show_path
from manifest2hcl.hcl.calls import one_line
from manifest2hcl.hcl.writer import Block, write_value
from manifest2hcl.kube.shapes import Shape
from manifest2hcl.terraform.blocks import Placed

_TYPES = {"integer": "number", "number": "number", "boolean": "bool"}
_TYPES |= dict.fromkeys(("string", "time", "bytes", "quantity", "milliquantity", "int-or-string"), "string")
_TYPES_OF_VALUES = {str: "string", int: "number", float: "number", bool: "bool"}
_IDENTITY = (("metadata", "name"), ("metadata", "namespace"))
_TEXT = Shape("string")


class _Use(NamedTuple):
    name: str
    manifest: Manifest
    path: Path
    type: str
    # Whether the variable is all of the value, and what the input had there.
    is_whole: bool
    replaced: Any


class Variable:
    def __init__(self, name: str) -> None:
        self.name = name
        self.uses: list[_Use] = []
        self.is_described = False

    def block(self, in_use: Any) -> Placed:
        # A use inside other code says nothing of the type, and a number or a boolean can stand inside text too.
        types = {use.type for use in self.uses}
        types = types - {"any"} or types
        types = types - {"string"} or types
        attributes: dict[str, Any] = {"type": Expression.of(min(types) if len(types) == 1 else "any")}
        if self.is_described:
            attributes["description"] = self._description()
        if any(use.manifest.is_secret and use.path[0] in ("data", "stringData") for use in self.uses):
            attributes["sensitive"] = True
        elif (default := self._default(in_use)) is not None:
            # A default may call no function, as a heredoc without a last line break would.
            attributes["default"] = Expression.of(one_line(default)) if "<<" in write_value(default) else default
        return Placed(self.uses[0].manifest, Block("variable", (self.name,), [attributes]))

    def _description(self) -> str:
        if any(use.path == ("metadata", "namespace") and use.is_whole for use in self.uses) and len(self.uses) > 1:
            return "The namespace of the objects."
        first = self.uses[0]
        others = " and other fields" if len(self.uses) > 1 else ""
        text = f"{'Sets' if first.is_whole else 'Goes into'} {show_path(first.path)} of {first.manifest.as_given}"
        return f"{text}{others}."

    def _default(self, in_use: Any) -> Any:
        # Any other name or namespace would make Terraform replace the objects.
        if in_use is not None and self.is_described and any(use.path in _IDENTITY for use in self.uses):
            return in_use
        values = [use.replaced for use in self.uses if use.is_whole]
        if any(use.path == ("metadata", "namespace") for use in self.uses):
            values = [value for value in values if value is not None]  # A reference may have left it out.
        if not values or not all(same(value, values[0]) for value in values) or any(expressions_in(values[0])):
            return None
        return values[0]


def variable_blocks(
    bundles: Sequence[Bundle], declared: Collection[tuple[str, ...]], in_use: Mapping[str, Any]
) -> tuple[list[list[Placed]], list[list[Finding]]]:
    """For each conversion. The first that uses a variable declares it, unless another file does.

    `in_use` is what each variable has stood for so far.
    """
    variables: dict[str, Variable] = {}
    used = [_note_variables(bundle, variables) for bundle in bundles]
    blocks, findings = [], []
    for bundle, names in zip(bundles, used, strict=True):
        wanted = [name for name in names if name in variables and ("variable", name) not in declared]
        blocks.append([variables.pop(name).block(in_use.get(name)) for name in wanted])
        unused = [name for name in bundle.settings.variables if name not in names]
        findings.append([Finding(rules.UNUSED_SETTING, f'the variable "{name}" is not used') for name in unused])
    return blocks, findings


def _note_variables(bundle: Bundle, variables: dict[str, Variable]) -> list[str]:
    """Add the uses in one conversion to those of its module. Gives the names that it uses, in their order."""
    declared = bundle.settings.variables
    uses = []
    if declared:
        for manifest in [*bundle, *bundle.patches]:
            found = _uses(manifest, (), manifest.body, None, bundle.catalog.of(manifest).shape)
            uses += [use for use in found if use.name in declared]
    for (manifest, path), replaced in bundle.replaced.items():
        if manifest not in bundle.left_out:
            found = _uses(manifest, path, manifest.get(*path), replaced, _shape_at(bundle, manifest, path))
            uses += [use for use in found if use.name not in declared]
    for use in uses:
        variable = variables.setdefault(use.name, Variable(use.name))
        variable.uses.append(use)
        variable.is_described |= use.name not in declared
    used = dict.fromkeys(use.name for use in uses)
    return [name for name in dict.fromkeys([*declared, *used]) if name in used]


def _shape_at(bundle: Bundle, manifest: Manifest, path: Path) -> Shape:
    shape = bundle.catalog.of(manifest).shape
    for step in path:
        shape = shape.inside(step)
    return shape


def _uses(manifest: Manifest, path: Path, value: Any, replaced: Any, shape: Shape) -> Iterator[_Use]:
    if type(value) is Expression:
        for reference, type_name in _references(value, _type_of(shape, replaced)):
            if reference.startswith("var."):
                yield _Use(reference[4:], manifest, path, type_name, value.code == reference, replaced)
    elif isinstance(value, dict | list):
        for step, member in members_of(value):
            if type(step) is Expression:
                yield from _uses(manifest, ("metadata",), step, None, _TEXT)
            if type(member) is not str:
                yield from _uses(manifest, (*path, step), member, dig(replaced, step), shape.inside(step))


def _references(expression: Expression, field_type: str) -> Iterator[tuple[str, str]]:
    """Each with the type that it needs here."""
    for code in expression.codes:
        if code in code.references:
            yield code, field_type if expression.code else "string"
        elif code.function == "base64encode" and code.arguments and type(code.arguments[0]) is Expression:
            yield from _references(code.arguments[0], "string")
        else:
            for reference in sorted(code.references):
                yield reference, "string" if code == f"base64encode({reference})" else "any"


def _type_of(shape: Shape, replaced: Any) -> str:
    if shape.kind == "any":
        return _TYPES_OF_VALUES.get(type(replaced), "any")
    if shape.kind in ("list", "map") and shape.member and shape.member.kind in _TYPES:
        return f"{shape.kind}({_TYPES[shape.member.kind]})"
    return _TYPES.get(shape.kind, "any")
