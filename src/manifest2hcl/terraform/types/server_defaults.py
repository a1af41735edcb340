"""Write out the server's defaults that could stick to the wrong place.

On an update, kubernetes_manifest plans a field that the manifest has never had from the old state, by list position.
"""

from typing import Any

from manifest2hcl.core.edits import apply_edits
from manifest2hcl.core.expressions import Code, Expression
from manifest2hcl.core.findings import Set
from manifest2hcl.core.values import Path
from manifest2hcl.hcl.calls import call, one_line
from manifest2hcl.kube.defaults import LATEST, Reach, Undecided, missing_defaults
from manifest2hcl.terraform.subject import Subject

# Where a person would write them.
_NEIGHBOURS: dict[str | int, str] = {"imagePullPolicy": "image", "serviceAccount": "serviceAccountName"}


def write_defaults(subject: Subject, reach: Reach) -> list[Path]:
    """Gives the parts whose defaults depend on a variable in a way that cannot be written out."""
    manifest = subject.manifest
    defaults, opaque = missing_defaults(manifest.body, subject.facts, reach)
    untouchable = [pattern for entry in subject.rules for pattern in (*entry.keep, *entry.strip)]
    edits = []
    for path, value in defaults:
        if untouchable and any(pattern.overlaps(path) for pattern in untouchable):
            continue
        edit, may_be_null = default_edit(path, value)
        # The provider takes a null for a value that is yet to come, unless what holds it is computed.
        opaque += [path[:-1]] if may_be_null else []
        edits.append((path, edit))
    apply_edits(manifest, edits)
    return opaque


def default_edit(path: Path, value: Any) -> tuple[Set, bool]:
    """The edit that writes a default out, and whether a variable can make its value null."""
    neighbour = _NEIGHBOURS.get(path[-1])
    if type(value) is Undecided:
        return Set(as_expression(value), neighbour), _may_be_null(value)
    return Set(value, neighbour), False


def _may_be_null(value: Any) -> bool:
    return _may_be_null(value.then) or _may_be_null(value.otherwise) if type(value) is Undecided else value is None


def as_expression(value: Any) -> Any:
    if type(value) is not Undecided:
        return value
    branches = (_condition(value.subject, value.test), value.then, as_expression(value.otherwise))
    text = "{} ? {} : {}".format(*map(one_line, branches))
    return Expression.of(Code(text, arguments=branches, skeleton="_0 ? _1 : _2"))


def _condition(subject: Expression, test: str) -> Expression:
    if test == "latest":
        return call("can", call("regex", LATEST, subject))
    if test == "*":
        return _compared(call("try", call("length", subject), 0), ">", 0)
    return _compared(subject, "==", test[1:])


def _compared(left: Expression, operator: str, right: Any) -> Expression:
    is_compound = left.code is not None and not left.code.function and " " in left.code
    text = f"({one_line(left)})" if is_compound else one_line(left)
    return Expression.of(
        Code(f"{text} {operator} {one_line(right)}", arguments=(left, right), skeleton=f"_0 {operator} _1")
    )
