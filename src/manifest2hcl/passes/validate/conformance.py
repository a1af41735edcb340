"""Report values that do not fit their kind. They pass through untouched."""

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Finding, did_you_mean
from manifest2hcl.core.model import Manifest, dig, show_path
from manifest2hcl.kube.suspects import Suspect
from manifest2hcl.kube.validation import constraint_problems, type_problem


def check_known(manifest: Manifest, suspect: Suspect) -> Finding | None:
    path, _, shape, parent = suspect
    if shape:
        return None
    if parent.schema and parent.schema.get("x-kubernetes-preserve-unknown-fields"):
        message = f"{show_path(path)} is allowed by the CRD, but kubernetes_manifest sends only declared fields"
        return Finding(rules.UNKNOWN_FIELD, message, manifest, path, advice="Convert with --resource kubectl.")
    advice = did_you_mean(str(path[-1]), parent.fields) or ("Remove it, or update the CRD." if parent.schema else None)
    return Finding(rules.UNKNOWN_FIELD, f"{show_path(path)} is not a known field", manifest, path, advice=advice)


def check_type(manifest: Manifest, suspect: Suspect) -> Finding | None:
    problem = suspect.shape and type_problem(suspect.value, suspect.shape)
    return (
        Finding(rules.WRONG_TYPE, f"{show_path(suspect.path)} {problem}", manifest, suspect.path) if problem else None
    )


def check_constraints(manifest: Manifest, suspect: Suspect) -> Finding | None:
    path, value, shape, _ = suspect
    if not shape or not shape.constrained or (isinstance(value, dict) and Expression in map(type, value)):
        return None
    if problems := " and ".join(constraint_problems(value, shape)):
        return Finding(rules.SCHEMA_VIOLATION, f"{show_path(path) or 'the object'} {problems}", manifest, path)
    return None


def check_merge_keys(manifest: Manifest, suspect: Suspect) -> Finding | None:
    path, value, shape, _ = suspect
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
