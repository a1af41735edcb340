"""Tell from two renderings of a chart which of its values are random."""

import re
from collections.abc import Iterator
from typing import Any

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path, show_path


def differences(manifest: Manifest, twin: Manifest) -> list[Path]:
    return [] if manifest.body == twin.body else list(_differences(manifest.body, twin.body, ()))


def _differences(left: Any, right: Any, path: Path) -> Iterator[Path]:
    if isinstance(left, dict) and isinstance(right, dict):
        for key in filter(right.__contains__, left):
            yield from _differences(left[key], right[key], (*path, key))
    elif isinstance(left, list) and isinstance(right, list) and _differ(left, right):
        for index, pair in enumerate(zip(left, right, strict=False)):
            yield from _differences(*pair, (*path, index))
    elif left != right and type(left) in (str, int, Expression):
        yield from [path] if _differ(str(left).split("\n"), str(right).split("\n")) else []


def _differ(left: list[Any], right: list[Any]) -> bool:
    """A chart's `keys` gives any order. Keeping the old elements in their place would lose an edit."""
    return left != right and sorted(map(repr, left)) != sorted(map(repr, right))


def variable_advice(manifest: Manifest, path: Path) -> str:
    name = manifest.as_given.name
    if manifest.is_secret and path[:1] == ("data",):
        path = ("stringData", *path[1:])
    last_key = next((step for step in reversed(path) if isinstance(step, str)), "value")
    variable = re.sub(r"\W+", "_", f"{name}_{last_key}").lower().lstrip("_0123456789")
    assignment = f"{manifest.kind}/{name}:{show_path(path)}=${{var.{variable}}}"
    return f"Fix it in the chart's values, or add: --set '{assignment}'"
