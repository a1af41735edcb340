"""No null can reach the server through the provider."""

import json
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.findings import REMOVE, Finding, Set
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path, dig, show_path
from manifest2hcl.kube.unusual_values import UnusualValue

# What server-side apply stores for a null member of a built-in map or list.
_STORED_AS: dict[str, Any] = {"string": "", "bytes": "", "quantity": "0", "milliquantity": "0", "integer": 0}
_HELM_VALUES = ("values", "valuesObject", "helmValues", "chartValues")


def check(manifest: Manifest, unusual: UnusualValue) -> Finding | None:
    path, value, shape, parent = unusual
    if value is not None:
        return None
    # In a Secret, a key with no value is often the tail of a value that lacks its quotes.
    is_secret = manifest.is_secret and len(path) > 1 and path[0] != "metadata"
    name = f"a member of {path[0]}" if is_secret else show_path(path)
    is_member = parent.kind in ("map", "list") and parent.schema is None and len(path) > 1
    # In Terraform, null means "leave out", and that is what the provider does.
    if (
        is_member
        and shape
        and not manifest.in_manifest_resource
        and (shape.kind in _STORED_AS or shape.kind == "struct")
    ):
        stored = _STORED_AS.get(shape.kind, {})
        message = f"{name} is null, which server-side apply stores as {json.dumps(stored)}"
        return Finding(rules.MEANINGFUL_NULL, message, manifest, path, Set(stored))
    if is_member:
        container = manifest.get(*path[:-1])
        if all(member is None for member in (container.values() if isinstance(container, dict) else container)):
            path = path[:-1]
    if _carries_meaning(unusual):
        message = f"{name} is null, which kubernetes_manifest cannot send"
        return Finding(rules.MEANINGFUL_NULL, message, manifest, path, REMOVE, is_loss=True)
    is_struct = shape is not None and shape.kind == "struct" and not is_member
    return Finding(rules.NULL_VALUE, f"{name} is null", manifest, path, REMOVE, harmless=is_struct)


def _carries_meaning(unusual: UnusualValue) -> bool:
    """In free-form content, such as Helm values, a null is stored. A blank key in a declared field means nothing."""
    path, _, shape, parent = unusual
    if path[-1] == "creationTimestamp":
        return False
    if shape is None:
        return bool(dig(parent.schema, "x-kubernetes-preserve-unknown-fields"))
    if shape.schema and shape.schema.get("nullable"):
        return parent.kind != "struct" or "default" in shape.schema
    return shape.kind == "any" and not shape.member and parent.kind != "struct"


def is_surely_stored(path: Path) -> bool:
    """With no CRD at hand, only its place tells free-form content from a declared field."""
    return isinstance(path[-1], int) or any(step in _HELM_VALUES for step in path[:-1])
