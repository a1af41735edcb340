"""One walk over an object that picks out the few values worth a second look."""

from typing import Any, NamedTuple

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.values import Path
from manifest2hcl.kube.shapes import ANY, Shape


class UnusualValue(NamedTuple):
    path: Path
    value: Any
    # None for a field that `parent` does not have.
    shape: Shape | None
    parent: Shape


# The value of a required field that is left out.
ABSENT = object()
_UNKNOWN = Shape("unknown")
# A path as nested pairs (parent's trail, step). Building real tuples for every container would double the walk.
_Trail = tuple[Any, str | int] | None


def unusual_values(body: dict[str, Any], shape: Shape) -> list[UnusualValue]:
    """Every null, zero, non-ASCII, mistyped, unknown, missing, respellable or constrained value, outermost first."""
    found = [UnusualValue((), body, shape, ANY)] if shape.constrained else []
    _visit(body, shape, None, found)
    return found


def _visit(container: Any, parent: Shape, trail: _Trail, found: list[UnusualValue]) -> None:
    shape_of = parent.fields.get
    default = parent.member or (ANY if parent is ANY else _UNKNOWN)
    for step, value in container.items() if type(container) is dict else enumerate(container):
        shape = shape_of(step, default)  # type: ignore[arg-type]
        kind = type(value)
        if kind is shape.ordinary and value:
            if kind is str:
                if value.isascii():
                    continue
            else:
                if kind is dict or kind is list:
                    _visit(value, shape, (trail, step), found)
                continue
        if shape.is_plainly_fine(value):
            continue
        if type(step) is Expression and shape is _UNKNOWN:
            continue
        if shape.kind == "any":
            if kind is dict or kind is list:
                _visit(value, (kind is dict and shape.member) or ANY, (trail, step), found)
                continue
            if kind is bool or (kind is str and value.isascii()):
                continue
        if kind is Expression:
            continue
        if kind is list and len(value) == 1 and shape.merge_keys and not shape.constrained:
            _visit(value, shape, (trail, step), found)  # One element has no twin.
            continue
        found.append(UnusualValue(_unroll((trail, step)), value, None if shape is _UNKNOWN else shape, parent))
        if kind is dict or kind is list:
            _visit(value, shape if kind is shape.python_type else ANY, (trail, step), found)
    if parent.required and not container.keys() >= parent.required and Expression not in map(type, container):
        absent = sorted(parent.required - container.keys())
        found += [UnusualValue(_unroll((trail, key)), ABSENT, parent.fields[key], parent) for key in absent]
    if default is not _UNKNOWN and type(container) is dict and not "".join(container).isascii():
        found += [UnusualValue(_unroll((trail, key)), key, ANY, parent) for key in container if not key.isascii()]


def _unroll(trail: _Trail) -> Path:
    steps = []
    while trail:
        trail, step = trail
        steps.append(step)
    return tuple(reversed(steps))
