"""The comment in which a run tells later ones what it decided. docs/regenerating.md lists its keys."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

Remembered = Mapping[str, Any]

FORMAT = 3
_OPENING = "manifest2hcl: {"
_KEY_TYPES = dict.fromkeys(("cleared", "computed", "inherited", "object", "owners", "resource"), list)
_KEY_TYPES |= dict.fromkeys(("asked", "cluster", "event", "release", "run"), str)  # type: ignore[arg-type]


def as_comments(remembered: Remembered) -> tuple[str, ...]:
    return (f"manifest2hcl: {json.dumps({'format': FORMAT, **remembered})}",) if remembered else ()


def remembered_in(comments: Sequence[str]) -> dict[str, Any]:
    """From the comments above a block. Raises ValueError."""
    found: dict[str, Any] = {}
    for comment in comments:
        if comment.startswith(_OPENING):
            found |= json.loads(comment[len(_OPENING) - 1 :])
    if not found:
        return from_sentences(comments)
    if found.pop("format", FORMAT) != FORMAT:
        raise ValueError("a later release of manifest2hcl wrote it")
    for key, value in found.items():
        has_right_type = type(value) is _KEY_TYPES.get(key, bool)
        if not has_right_type or (type(value) is list and {*map(type, value)} - {str}):
            raise ValueError(f'"{key}" has a value of the wrong type')
    return found


def from_sentences(comments: Sequence[str]) -> dict[str, Any]:
    """Format 2 said the same in English."""
    found: dict[str, Any] = {}
    for comment in comments:
        if asked := re.match(r"Not (manifest|typed|kubectl): ", comment):
            found["asked"] = asked[1]
        elif comment.startswith("Without the CRD, an edit could bring a default back. So these are computed: "):
            found["computed"] = comment.partition("computed: ")[2].split(", ")
        elif comment.startswith(("Adopted from another field manager", "Taken over from a resource with another")):
            found["shared"] = True
        elif comment.startswith("Its name changes, and the old object must stay"):
            found["renamed"] = True
        elif comment.startswith("The pod repeats its account's automount_service_account_token"):
            found.setdefault("inherited", []).append("token")
        elif comment.startswith("Containers repeat their pod's run_as_non_root"):
            found.setdefault("inherited", []).append("containers")
        elif one := re.match(r"(init_)?container(\[\d+\]) repeats its pod's run_as_non_root", comment):
            found.setdefault("inherited", []).append(("initContainers" if one[1] else "containers") + one[2])
    return found
