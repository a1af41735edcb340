"""Tell a Secret from other mappings, however it is spelled and wherever it is nested."""

from typing import Any

from manifest2hcl.core.values import Path, dig, way_to

# A mapping with none but these keys only points at a Secret.
_REFERENCE_KEYS = {"apiGroup", "apiVersion", "group", "kind", "name", "namespace"}


def is_secret(value: Any) -> bool:
    if not isinstance(value, dict) or value.keys() <= _REFERENCE_KEYS:
        return False
    for key, member in value.items():
        if key.lower() == "kind" and isinstance(member, str):
            if member.strip().lower().removeprefix("v1/") in ("secret", "secrets", "secretlist"):
                return True
        elif key.lower() == "stringdata" and isinstance(member, dict) and "description" not in member:
            return True  # With a description, it is the property of a schema.
    return False


def enclosing_secret(body: Any, path: Path) -> Path | None:
    """The path of the Secret that holds the value at `path`, if one does."""
    return next((holder for holder in way_to(path)[:-1] if is_secret(dig(body, *holder))), None)
