"""Report values that do not fit their kind. They pass through untouched."""

import re
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Finding, did_you_mean
from manifest2hcl.core.model import HEADER_KEYS, Manifest
from manifest2hcl.core.values import dig, show_path
from manifest2hcl.kube.shapes import Shape
from manifest2hcl.kube.unusual_values import ABSENT, UnusualValue
from manifest2hcl.kube.value_problems import constraint_problems, type_problem


def check_present(manifest: Manifest, unusual: UnusualValue) -> Finding | None:
    path, value, _, parent = unusual
    if value is not ABSENT and not (parent.required and path[-1] in parent.required and value in (None, "", [], {})):
        return None
    if value == {} and unusual.shape and unusual.shape.kind == "struct":
        return None
    # A header alone is more likely a patch of labels than an object.
    is_header = manifest.body.keys() <= {*HEADER_KEYS}
    return Finding(rules.MISSING_FIELD, f"{show_path(path)} is required", manifest, path, harmless=is_header)


def check_allowed(manifest: Manifest, unusual: UnusualValue) -> Finding | None:
    path, value, shape, _ = unusual
    if not shape or not shape.allowed or value == "" or shape.allowed.accepts(value):
        return None
    advice = did_you_mean(value, shape.allowed.choices) if shape.allowed.choices else None
    message = f"{show_path(path)} should be {shape.allowed.wording}"
    return Finding(rules.INVALID_VALUE, message, manifest, path, advice=advice)


def check_gate(manifest: Manifest, unusual: UnusualValue) -> Finding | None:
    if not unusual.shape or not unusual.shape.gated:
        return None
    message = f"{show_path(unusual.path)} is dropped by a cluster that has not turned its feature on"
    return Finding(rules.FEATURE_GATE, message, manifest, unusual.path, is_loss=True)


def check_known(manifest: Manifest, unusual: UnusualValue) -> Finding | None:
    path, _, shape, parent = unusual
    if shape:
        return None
    if parent.schema and parent.schema.get("x-kubernetes-preserve-unknown-fields"):
        message = f"{show_path(path)} is allowed by the CRD, but kubernetes_manifest sends only declared fields"
        return Finding(rules.UNDECLARED_FIELD, message, manifest, path, is_loss=True)
    if version := parent.later_fields.get(str(path[-1])):
        message = f"{show_path(path)} is not yet a field in Kubernetes {version}"
        return Finding(rules.UNKNOWN_FIELD, message, manifest, path, advice="Remove it, or name a later version.")
    advice = did_you_mean(str(path[-1]), parent.fields) or ("Remove it, or update the CRD." if parent.schema else None)
    is_typo = _is_near_miss(str(path[-1]), parent)
    message = f"{show_path(path)} is not a known field"
    return Finding(rules.UNKNOWN_FIELD, message, manifest, path, advice=advice, is_typo=is_typo)


def _is_near_miss(key: str, parent: Shape) -> bool:
    """A newer field may well be a known name with a word added, but it is never just a letter or two away."""
    alike = [name for name in parent.fields if abs(len(name) - len(key)) <= 2]
    return did_you_mean(key, alike, likeness=0.8) is not None


def check_digits(manifest: Manifest, unusual: UnusualValue) -> Finding | None:
    """An amount means the same either way."""
    path, value, shape, _ = unusual
    if not (shape and shape.schema and shape.kind == "int-or-string" and type(value) is str):
        return None
    is_amount = "KMGTPE" in str(shape.schema.get("pattern")) or path[-2:-1] in (("limits",), ("requests",))
    if not re.fullmatch(r"[-+]?[0-9]{1,18}", value) or (is_amount and str(int(value)) == value):
        return None
    message = f"{show_path(path)} is digits as text, which kubernetes_manifest sends as a number"
    advice = "If it is a number, write it without quotes."
    return Finding(
        rules.SCALAR_TYPE, message, manifest, path, advice=advice, is_loss=True, harmless=manifest.in_manifest_resource
    )


def check_type(manifest: Manifest, unusual: UnusualValue) -> Finding | None:
    path, value, shape, _ = unusual
    if not shape or not (problem := type_problem(value, shape)):
        return None
    is_to_be_filled_in = manifest.document.syntax == "yaml" and _is_word_in_brackets(value, shape)
    return Finding(rules.WRONG_TYPE, f"{show_path(path)} {problem}", manifest, path, harmless=is_to_be_filled_in)


def _is_word_in_brackets(value: Any, shape: Shape) -> bool:
    """Tutorials write `image: [IMAGE]` for their readers to replace. `protocol: [TCP]` is a mistake."""
    takes_any_word = shape.python_type not in (dict, list) and not (shape.allowed and shape.allowed.choices)
    if not (takes_any_word and isinstance(value, list | dict) and len(value) == 1):
        return False
    [word] = value
    return type(word) is str and word.isupper()


def check_constraints(manifest: Manifest, unusual: UnusualValue) -> Finding | None:
    path, value, shape, _ = unusual
    if not shape or not shape.constrained or (isinstance(value, dict) and Expression in map(type, value)):
        return None
    if problems := " and ".join(constraint_problems(value, shape)):
        return Finding(rules.SCHEMA_VIOLATION, f"{show_path(path) or 'the object'} {problems}", manifest, path)
    return None


def check_merge_keys(manifest: Manifest, unusual: UnusualValue) -> Finding | None:
    path, value, shape, _ = unusual
    if not shape or not shape.merge_keys or len(value) < 2 or path[-1] == "ownerReferences":
        return None
    seen = set()
    for index, element in enumerate(value):
        identity = [dig(element, key) or default for key, default in shape.merge_keys.items()]
        if not any(identity) or Expression in (type(element), *map(type, identity)):
            continue
        if repr(identity) in seen:
            message = f"{show_path((*path, index))} has the same {' and '.join(shape.merge_keys)} as an earlier element"
            return Finding(rules.DUPLICATE_MERGE_KEY, message, manifest, (*path, index))
        seen.add(repr(identity))
    return None
