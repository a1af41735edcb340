"""Keep the objects and fields that the user asked for."""

from collections.abc import Iterator
from typing import Any

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import REMOVE, Finding, Set
from manifest2hcl.core.values import mapping_at, show_path
from manifest2hcl.kube.kinds import CRD

_SCHEMAS_BY_NAME = ("properties", "patternProperties", "definitions")
_SCHEMAS = ("items", "additionalProperties", "additionalItems", "allOf", "anyOf", "oneOf", "not")


def select_objects(bundle: Bundle) -> Iterator[Finding]:
    settings = bundle.settings
    selectors = [*settings.include, *settings.exclude]
    # What is retained may have left the input, and what is waited for may be in another conversion.
    selectors += [
        entry.select for entry in settings.per_object if entry.select and not (entry.retain or entry.is_default)
    ]
    for selector in dict.fromkeys(selectors):
        if not bundle.matching(selector):
            yield Finding(rules.UNUSED_SETTING, f'the selector "{selector.text}" matches no object')
    included = {manifest for selector in settings.include for manifest in bundle.matching(selector)}
    excluded = {manifest for selector in settings.exclude for manifest in bundle.matching(selector)}
    for manifest in bundle:
        if manifest in excluded or (settings.include and manifest not in included):
            yield Finding(rules.REQUESTED_CHANGE, "left out by --include or --exclude", manifest, edit=REMOVE)


def strip_paths(bundle: Bundle) -> Iterator[Finding]:
    for entry in bundle.settings.per_object:
        for pattern in entry.strip:
            for manifest in bundle.selected_by(entry):
                for path in pattern.find(manifest.body):
                    yield Finding(rules.REQUESTED_CHANGE, f"{show_path(path)} is stripped", manifest, path, REMOVE)


def drop_descriptions(bundle: Bundle) -> Iterator[Finding]:
    if not bundle.settings.lean_crds:
        return
    crds = [manifest for manifest in bundle if manifest.group_kind == CRD]
    for crd in crds:
        edits = []
        for path, version in crd.elements("spec", "versions"):
            if schema := mapping_at(version, "schema", "openAPIV3Schema"):
                edits.append(((*path, "schema", "openAPIV3Schema"), Set(_undescribed(schema))))
        if edits:
            (path, edit), *others = edits
            yield Finding(rules.REQUESTED_CHANGE, "its descriptions are dropped", crd, path, edit, also=tuple(others))


def _undescribed(schema: Any) -> Any:
    """Only what holds schemas is entered, since a property, a default or an example may be called description."""
    if isinstance(schema, list):
        return list(map(_undescribed, schema))
    if not isinstance(schema, dict):
        return schema
    lean = {}
    for key, value in schema.items():
        if key in _SCHEMAS_BY_NAME and isinstance(value, dict):
            lean[key] = {name: _undescribed(inner) for name, inner in value.items()}
        elif key != "description":
            lean[key] = _undescribed(value) if key in _SCHEMAS else value
    return lean
