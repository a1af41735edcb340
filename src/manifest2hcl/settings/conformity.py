"""Check settings against their schema, with the machinery that checks custom resources."""

from collections.abc import Iterator
from typing import Any

from manifest2hcl.core.findings import did_you_mean
from manifest2hcl.core.values import Path, show_path
from manifest2hcl.kube.shapes import from_schema
from manifest2hcl.kube.unusual_values import unusual_values
from manifest2hcl.kube.value_problems import constraint_problems, type_problem


def problems(options: dict[str, Any], schema: dict[str, Any]) -> Iterator[tuple[Path, str, str | None]]:
    """The path, the message and any advice for each fault."""
    for path, value, shape, parent in unusual_values(options, from_schema(schema)):
        if shape is None:
            known = f"The keys here are: {', '.join(parent.fields)}."
            yield path, f'"{path[-1]}" is not a known key', did_you_mean(str(path[-1]), parent.fields) or known
        elif problem := type_problem(value, shape) or " and ".join(constraint_problems(value, shape)):
            yield path, f"{show_path(path)} {problem}", None
