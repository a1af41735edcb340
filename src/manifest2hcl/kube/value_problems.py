"""Say what is wrong with a unusual value, without quoting it: it may be a secret."""

import re
import warnings
from collections.abc import Iterator
from typing import Any

from manifest2hcl.kube.shapes import Shape

_ACCEPTED: dict[str, tuple[tuple[type, ...], str]] = {
    "struct": ((dict,), "a mapping"),
    "map": ((dict,), "a mapping"),
    "list": ((list,), "a list"),
    "string": ((str,), "text"),
    "time": ((str,), "a time"),
    "bytes": ((str,), "base64 text"),
    "boolean": ((bool,), "true or false"),
    "integer": ((int,), "a whole number"),
    "number": ((int, float), "a number"),
    "int-or-string": ((int, str), "a whole number or text"),
    "quantity": ((str, int, float), "a quantity"),
    "milliquantity": ((str, int, float), "a quantity"),
}
_NAMES = {dict: "a mapping", list: "a list", str: "text", bool: "a boolean", int: "a number", float: "a fraction"}
_SIZE_BOUNDS: dict[type, tuple[str, str, str]] = {
    str: ("minLength", "maxLength", "characters"),
    list: ("minItems", "maxItems", "elements"),
}


def type_problem(value: Any, shape: Shape) -> str | None:
    if shape.kind == "any" or type(value) in _ACCEPTED[shape.kind][0]:
        return None
    return f"should be {_ACCEPTED[shape.kind][1]}, not {_NAMES.get(type(value), 'null')}"


def constraint_problems(value: Any, shape: Shape) -> Iterator[str]:
    schema = shape.schema or {}
    if isinstance(value, dict) and isinstance(schema.get("required"), list):
        for name in map(str, schema["required"]):
            has_default = name in shape.fields and "default" in (shape.fields[name].schema or {})
            if name not in value and not has_default:
                yield f"lacks the required field {name}"
    if isinstance(schema.get("enum"), list) and value not in schema["enum"]:
        yield f"should be one of: {', '.join(map(str, schema['enum']))}"
    if isinstance(value, str) and isinstance(schema.get("pattern"), str) and _breaks(schema["pattern"], value):
        yield f"should match {schema['pattern']}"
    if type(value) in (int, float):
        yield from _out_of_bounds(value, schema.get("minimum"), schema.get("maximum"), "should be {}")
    elif type(value) in _SIZE_BOUNDS:
        low, high, unit = _SIZE_BOUNDS[type(value)]
        yield from _out_of_bounds(len(value), schema.get(low), schema.get(high), f"should have {{}} {unit}")


def _out_of_bounds(size: float, low: Any, high: Any, wording: str) -> Iterator[str]:
    if type(low) in (int, float) and size < low:
        yield wording.format(f"at least {low}")
    if type(high) in (int, float) and size > high:
        yield wording.format(f"at most {high}")


def _breaks(pattern: str, text: str) -> bool:
    """The server matches with Go's engine. Where Python's reads the pattern otherwise, or could hang, say nothing."""
    if "[:" in pattern or (len(text) > 20 and re.search(r"[*+}]\??\)+[*+{]", pattern)):
        return False
    try:
        with warnings.catch_warnings(action="error"):
            return not re.search(pattern, text, re.ASCII)
    except (re.error, Warning, OverflowError, RecursionError):
        return False
