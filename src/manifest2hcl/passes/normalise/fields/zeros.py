"""Drop the empty and zero values that the server would not send back."""

import json

from manifest2hcl.core import rules
from manifest2hcl.core.findings import REMOVE, Finding
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import show_path
from manifest2hcl.kube.unusual_values import UnusualValue
from manifest2hcl.kube.value_problems import type_problem


def check(manifest: Manifest, unusual: UnusualValue) -> Finding | None:
    path, value, shape, parent = unusual
    # Custom resources are stored as written, and so is a member of a map or list.
    if value or not shape or shape.schema is not None or parent.kind != "struct":
        return None
    # An empty struct stays: `podSelector: {}` and `emptyDir: {}` carry meaning.
    if (shape.drops_zero or shape.kind in ("map", "list")) and not type_problem(value, shape):
        message = f"{show_path(path)} is {json.dumps(value)}, which the server does not send back"
        return Finding(rules.EMPTY_VALUE, message, manifest, path, REMOVE)
    return None
