"""No null can reach the server through the provider."""

import json
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.findings import REMOVE, Finding, Set
from manifest2hcl.core.model import Manifest, show_path
from manifest2hcl.kube.suspects import Suspect

# What server-side apply stores for a null member of a built-in map or list.
_STORED_AS: dict[str, Any] = {"string": "", "bytes": "", "quantity": "0", "milliquantity": "0", "integer": 0}


def check(manifest: Manifest, suspect: Suspect) -> Finding | None:
    path, value, shape, parent = suspect
    if value is not None:
        return None
    # In a Secret, a key with no value is often the tail of a value that lacks its quotes.
    is_secret = manifest.kind == "Secret" and len(path) > 1 and path[0] != "metadata"
    name = f"a member of {path[0]}" if is_secret else show_path(path)
    is_member = parent.kind in ("map", "list") and parent.schema is None and len(path) > 1
    # In Terraform, null means "leave out", and that is what the provider does.
    if is_member and shape and not manifest.in_terraform and (shape.kind in _STORED_AS or shape.kind == "struct"):
        stored = _STORED_AS.get(shape.kind, {})
        message = f"{name} is null, which server-side apply stores as {json.dumps(stored)}"
        return Finding(rules.MEANINGFUL_NULL, message, manifest, path, Set(stored))
    if is_member:
        container = manifest.get(*path[:-1])
        if all(member is None for member in (container.values() if isinstance(container, dict) else container)):
            path = path[:-1]
    if _carries_meaning(suspect):
        return Finding(rules.MEANINGFUL_NULL, f"{name} is null, which cannot be sent", manifest, path, REMOVE)
    is_struct = shape is not None and shape.kind == "struct" and not is_member
    return Finding(rules.NULL_VALUE, f"{name} is null", manifest, path, REMOVE, harmless=is_struct)


def _carries_meaning(suspect: Suspect) -> bool:
    """A null is kept in free-form content, such as Helm values or a schema's default, and in a nullable field."""
    if suspect.shape is None or suspect.path[-1] == "creationTimestamp":
        return False
    return (suspect.shape.kind == "any" and not suspect.shape.member) or bool(
        (suspect.shape.schema or {}).get("nullable")
    )
