"""Name the fields that a chart fills differently each time it is rendered."""

import re
from collections.abc import Iterator
from typing import Any

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path, dig, show_path


def find_random_values(bundle: Bundle, again: Bundle) -> Iterator[Finding]:
    """Both have been through the passes, so what --set or --exclude has cured is the same in both."""
    for manifest, twin in zip(bundle, again, strict=False):
        for path in _differences(manifest.body, twin.body, ()):
            message = f"the chart makes {show_path(path)} anew each time, so every run changes the output"
            advice = f"Fix it in the chart's values, or add: --set '{_cure(manifest, twin, path)}'"
            yield Finding(rules.RANDOM_VALUE, message, manifest, path, advice=advice)


def _differences(left: Any, right: Any, path: Path) -> Iterator[Path]:
    if isinstance(left, dict) and isinstance(right, dict) and left.keys() == right.keys():
        for key, member in left.items():
            yield from _differences(member, right[key], (*path, key))
    elif isinstance(left, list) and isinstance(right, list) and len(left) == len(right):
        for index, element in enumerate(left):
            yield from _differences(element, dig(right, index), (*path, index))
    elif left != right:
        yield path


def _cure(manifest: Manifest, twin: Manifest, path: Path) -> str:
    name, other = manifest.as_given.name, twin.as_given.name
    if name != other:
        name = (
            next(name[:end] for end in range(len(name), -1, -1) if other.startswith(name[:end])).rpartition("-")[0]
            + "*"
        )
    if path[-2:-1] == ("annotations",):
        return f"{manifest.kind}/{name}:{show_path(path)}=null"
    if manifest.is_secret and path[:1] == ("data",):
        path = ("stringData", *path[1:])
    last_key = next((step for step in reversed(path) if isinstance(step, str)), "value")
    variable = re.sub(r"\W+", "_", f"{name}_{last_key}").lower().lstrip("_0123456789")
    return f"{manifest.kind}/{name}:{show_path(path)}=${{var.{variable}}}"
