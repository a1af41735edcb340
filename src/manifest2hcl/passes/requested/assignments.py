"""--set: give a field a literal value, or live Terraform."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import REMOVE, Finding, Level, did_you_mean
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path, dig, is_inside, list_at, show_path
from manifest2hcl.hcl.calls import base64_of, one_line
from manifest2hcl.hcl.reader import read_template
from manifest2hcl.kube.shapes import ANY, Shape
from manifest2hcl.passes.normalise.fields import mend_fields
from manifest2hcl.settings.overrides import Assignment
from manifest2hcl.settings.selectors import Pick, steps_into

_MISTAKES = (rules.UNKNOWN_FIELD, rules.WRONG_TYPE, rules.SCHEMA_VIOLATION)


class _Miss(NamedTuple):
    """Where a path leaves an object, and the names that would have led on."""

    path: Path
    wanted: str
    known: list[str]
    is_unknown_field: bool = False


def assign(assignment: Assignment, bundle: Bundle) -> Iterator[Finding]:
    manifests = bundle.matching(assignment.selector)
    if not manifests:
        yield from _unmatched(assignment, bundle)
    is_set = False
    misses: list[tuple[Manifest, _Miss]] = []
    for manifest in manifests:
        for found in _fields(assignment, manifest.body, bundle.catalog.of(manifest).shape, ()):
            if isinstance(found, _Miss):
                misses.append((manifest, found))
            else:
                is_set = True
                path, shape = found
                yield from _set(bundle, manifest, path, _fitted(assignment.value, assignment.spelled, shape), shape)
    # With a glob for the kind, only some of the objects are meant to have the field.
    lacking = [] if "*" in assignment.selector.kind else [entry for entry in misses if entry[1].is_unknown_field]
    if lacking or (misses and not is_set):
        yield _explained(assignment, *max(lacking or misses, key=lambda entry: len(entry[1].path)))


def mend_assigned_values(bundle: Bundle) -> Iterator[Finding]:
    """A literal needs the same care as one in the input: `cpu=0.5` must become 500m."""
    for finding in mend_fields(Bundle(list(bundle.assigned), bundle.settings, bundle.catalog)):
        paths = bundle.assigned[finding.manifest] if finding.manifest else ()
        if any(is_inside(finding.path, path) for path in paths):
            if finding.rule in _MISTAKES and not finding.is_loss:
                finding = finding._replace(message=f"after --set, {finding.message}").at_level(Level.ERROR)
            yield finding


def _fields(assignment: Assignment, value: Any, shape: Shape, path: Path) -> Iterator[tuple[Path, Shape] | _Miss]:
    """Keys are added on the way. Elements of lists must be there already."""
    if len(path) == len(assignment.path.steps):
        yield path, shape
        return
    step = assignment.path.steps[len(path)]
    if isinstance(step, int | Pick) or step == "*":
        steps = steps_into(value, step)
        for inner in steps:
            member = shape.inside(inner)
            yield from _fields(assignment, value[inner], member, (*path, inner))
        if not steps:
            yield _no_element(value, step, path)
    elif not isinstance(value, dict | None) or shape.kind not in ("struct", "map", "any"):
        yield _Miss(path, step, [])
    elif field := shape.fields.get(step) or _free_field(assignment, value or {}, shape, step):
        yield from _fields(assignment, dig(value, step), field, (*path, step))
    else:
        yield _Miss(path, step, list(shape.fields if shape.kind == "struct" else value or ()), is_unknown_field=True)


def _free_field(assignment: Assignment, mapping: dict[str, Any], shape: Shape, key: str) -> Shape | None:
    """Where no schema names the fields, a key that is nearly like one that is there is taken for a typo."""
    if key in mapping or (shape.schema or {}).get("x-kubernetes-preserve-unknown-fields"):
        return shape.member if shape.kind == "map" else ANY
    if shape.kind == "struct":
        return None
    if shape.kind == "map" and shape.member is not ANY:
        return shape.member
    return ANY if f'["{key}"]' in assignment.target or not did_you_mean(key, mapping, likeness=0.8) else None


def _no_element(value: Any, step: str | int, path: Path) -> _Miss:
    if not isinstance(step, Pick):
        return _Miss(path, f"[{step}]", [])
    elements = list_at(value)
    return _Miss(path, f"[{step}]", [f"[{step.key}={name}]" for item in elements if (name := dig(item, step.key))])


def _fitted(value: Any, spelled: Any, shape: Shape) -> Any:
    """A copy, in which a number in a text field is the text that was typed."""
    if isinstance(value, dict):
        return {key: _fitted(member, spelled[key], shape.inside(key)) for key, member in value.items()}
    if isinstance(value, list):
        return [_fitted(element, twin, shape.member or ANY) for element, twin in zip(value, spelled, strict=True)]
    return spelled if shape.kind in ("string", "bytes") else value


def _set(bundle: Bundle, manifest: Manifest, path: Path, value: Any, shape: Shape) -> Iterator[Finding]:
    if path[0] == "stringData" and manifest.is_secret:
        path, value = ("data", *path[1:]), _in_base64(value, is_section=len(path) == 1)
    if value is not None:
        if type(value) is not Expression and not (type(value) is shape.ordinary is str and value and value.isascii()):
            bundle.assigned.setdefault(manifest, set()).add(path)
        yield bundle.override(manifest, path, value)
    elif isinstance(path[-1], int) or path[-1] in manifest.mapping(*path[:-1]):
        # That may leave a map or a list empty, which the server would not send back.
        bundle.assigned.setdefault(manifest, set()).add(path[:-1] or path)
        manifest.keep_given_metadata()
        yield Finding(rules.REQUESTED_CHANGE, f"{show_path(path)} is removed", manifest, path, REMOVE)


def _in_base64(value: Any, *, is_section: bool = False) -> Any:
    if is_section and type(value) is Expression:
        return read_template(f"${{{{ for key, text in {one_line(value)} : key => base64encode(text) }}}}")
    if isinstance(value, dict):
        return {key: _in_base64(member) for key, member in value.items()}
    return base64_of(value) if isinstance(value, str) else value


def _unmatched(assignment: Assignment, bundle: Bundle) -> Iterator[Finding]:
    if not any(bundle.matches(assignment.selector, manifest) for manifest in bundle.left_out):
        known = [name for item in bundle for name in (item.kind, f"{item.kind}/{item.as_given.name}")]
        advice = did_you_mean(assignment.selector.text, known) or "A selector names an object as the input does."
        yield Finding(rules.INVALID_SETTING, f"--set {assignment.target} matches no object", advice=advice)


def _explained(assignment: Assignment, manifest: Manifest, miss: _Miss) -> Finding:
    holder = show_path(miss.path) or f"a {manifest.kind}"
    message = f"--set {assignment.target} matches nothing: {holder} has no {miss.wanted}"
    advice = did_you_mean(miss.wanted, miss.known, likeness=0) or "Check the path against the object."
    if isinstance(manifest.get(*miss.path), list) and not miss.wanted.startswith("["):
        advice = "It is a list. Pick an element with [0], [*] or [name=NAME]."
    return Finding(rules.INVALID_SETTING, message, manifest, miss.path, advice=advice)
