"""The type of a field, from the table of facts or from a JSON schema."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Self

from manifest2hcl.core.values import list_at
from manifest2hcl.kube.formats import allowed_by
from manifest2hcl.kube.quantity import canonical

_PYTHON_TYPES: dict[str, type] = {
    "struct": dict,
    "map": dict,
    "list": list,
    "string": str,
    "time": str,
    "boolean": bool,
    "integer": int,
}
_CONSTRAINTS = frozenset(
    {"required", "enum", "pattern", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"}
)


class Shape:
    """`kind` is a key of _PYTHON_TYPES, or number, bytes, quantity, milliquantity, int-or-string or any."""

    def __init__(
        self,
        kind: str,
        *,
        name: str = "",
        member: "Shape | None" = None,
        load_fields: Callable[[], dict[str, "Shape"]] = dict,
        drops_zero: bool = False,
        allowed: str = "",
        merge_keys: Mapping[str, Any] | None = None,
        schema: Mapping[str, Any] | None = None,
    ) -> None:
        self.kind = kind
        # Of a built-in struct: `core.v1.Container`.
        self.name = name
        # The shape of a list's elements or a map's values. For `any`, the shape that a mapping has there.
        self.member = member
        self.drops_zero = drops_zero
        # The fields that identify a list element, each with its default.
        self.merge_keys = merge_keys
        # Set inside custom resources, which the server stores as written.
        self.schema = schema
        self.constrained = bool(schema and not _CONSTRAINTS.isdisjoint(schema))
        self.python_type = _PYTHON_TYPES.get(kind)
        # The values that a scalar of a built-in kind may have.
        self.allowed = allowed_by(allowed) if allowed else None
        # A cluster drops the field unless its feature is turned on.
        self.gated = False
        # A non-empty value of this type needs no second look.
        self.ordinary = None if self.constrained or merge_keys or allowed else self.python_type
        self._load_fields = load_fields

    def is_plainly_fine(self, value: Any) -> bool:
        """For a scalar that is not `ordinary`. Most are fine, and this is quicker than the checks that say why not."""
        kind = type(value)
        if self.constrained or not value or not (kind is int or (kind is str and value.isascii())):
            return False
        if self.kind.endswith("quantity"):
            return kind is str and canonical(value, milli=self.kind == "milliquantity") == value
        has_right_type = kind is self.python_type or self.kind == "int-or-string"
        if self.schema and self.kind == "int-or-string" and kind is str and value[-1].isdigit():
            return False
        return has_right_type and (not self.allowed or bool(self.allowed.accepts(value)))

    def inside(self, step: str | int) -> "Shape":
        """The shape of a field, a member or an element."""
        return self.fields.get(str(step)) or self.member or ANY

    def mark_gated(self) -> Self:
        self.gated = self.constrained = True
        self.ordinary = None
        return self

    @cached_property
    def fields(self) -> dict[str, "Shape"]:
        return self._load_fields()

    @cached_property
    def required(self) -> frozenset[str]:
        """The fields that a built-in struct must have."""
        return frozenset()

    @cached_property
    def later_fields(self) -> Mapping[str, str]:
        """The fields that a built-in struct has only after some version."""
        return {}


ANY = Shape("any")


def from_schema(schema: Any) -> Shape:
    """The shape that a CRD's structural schema describes. What it does not pin down is ANY."""
    if not isinstance(schema, dict):
        return ANY
    kind, properties = schema.get("type"), schema.get("properties")
    if schema.get("x-kubernetes-int-or-string") is True:
        return Shape("int-or-string", schema=schema)
    if kind == "array":
        member = from_schema(schema.get("items"))
        names = [key for key in list_at(schema, "x-kubernetes-list-map-keys") if isinstance(key, str)]
        defaults = {name: (member.fields.get(name, ANY).schema or {}).get("default") for name in names}
        return Shape("list", member=member, merge_keys=defaults, schema=schema)
    if kind == "object" and isinstance(properties, dict) and not schema.get("x-kubernetes-embedded-resource"):
        return Shape("struct", load_fields=lambda: {k: from_schema(v) for k, v in properties.items()}, schema=schema)
    if kind == "object":
        return Shape("map", member=from_schema(schema.get("additionalProperties")), schema=schema)
    if kind in ("string", "boolean", "integer", "number"):
        return Shape(kind, schema=schema)
    return Shape("any", schema=schema)
