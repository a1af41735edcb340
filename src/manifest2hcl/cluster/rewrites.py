"""The fields that a cluster stores otherwise than they are sent, where Terraform would not accept that."""

import glob
import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from manifest2hcl.cluster.discretion import is_confidential
from manifest2hcl.convert import pipeline
from manifest2hcl.core import rules
from manifest2hcl.core.computed_fields import DEFAULT_COMPUTED
from manifest2hcl.core.findings import Failure, Finding
from manifest2hcl.core.model import Manifest, Source
from manifest2hcl.core.values import Path, show_path
from manifest2hcl.hcl.reader import read_blocks
from manifest2hcl.kube.shapes import Shape
from manifest2hcl.settings.model import settings_from
from manifest2hcl.settings.selectors import FieldPath
from manifest2hcl.terraform.types import MANIFEST


class Rewrite(NamedTuple):
    path: Path
    # What computed_fields must list: for a member of a map, the whole map.
    field: Path
    stored: Any
    # Whether the value that was sent is still there, with more beside it.
    is_addition: bool = False
    # computed_fields cannot make up for another shape in a free-form part.
    needs_kubectl: bool = False


def rewrites_in(sent: Any, stored: Any, shape: Shape, path: Path = (), field: Path = ()) -> Iterator[Rewrite]:
    if isinstance(sent, dict) and isinstance(stored, dict | None):
        stored = stored or {}
        is_free_form = shape.kind == "any" or (shape.kind == "map" and shape.inside("").kind == "any")
        has_free_keys = bool(path) and (is_free_form or shape.kind == "map")
        for key, value in sent.items():
            inner = (*path, key)
            yield from rewrites_in(value, stored.get(key), shape.inside(key), inner, path if has_free_keys else inner)
        # What a struct gains is a default, which the provider accepts.
        added = [key for key in stored if key not in sent and has_free_keys]
        yield from (Rewrite((*path, key), path, stored[key], True, is_free_form) for key in added)
    elif isinstance(sent, list) and isinstance(stored, list) and len(sent) == len(stored):
        for index, pair in enumerate(zip(sent, stored, strict=True)):
            yield from rewrites_in(*pair, shape.inside(index), (*path, index), (*path, index))
    elif sent != stored and sent is not None:
        is_reshaped = isinstance(sent, list) or type(sent) is not type(stored)
        yield Rewrite(path, field, stored, needs_kubectl=is_reshaped and shape.kind == "any")


def uncovered(rewrites: list[Rewrite], computed_fields: Sequence[str]) -> list[Rewrite]:
    patterns = []
    for text in computed_fields:
        try:
            patterns.append(FieldPath.parse(text))
        except ValueError:
            continue  # Such a path covers nothing.
    return [
        rewrite
        for rewrite in rewrites
        if not any(len(item.steps) <= len(rewrite.path) and item.overlaps(rewrite.path) for item in patterns)
    ]


def unforeseen(rewrites: list[Rewrite], body: dict[str, Any]) -> list[Rewrite]:
    """Those for which `convert` has no remedy of its own."""
    inputs = pipeline.Inputs([Source("object.json", json.dumps(body))])
    try:
        output = pipeline.convert(inputs, settings_from({}), pipeline.Destination())
    except Failure:
        return rewrites
    for block in read_blocks(b"".join(output.files["-"]).decode()):
        if block.type == "resource" and MANIFEST.is_named(block.labels[0]):
            return uncovered(rewrites, block.attributes.get("computed_fields", DEFAULT_COMPUTED))
    # Secrets always get another type. Any other object gets one because of what the server does to it.
    return rewrites if body["kind"] == "Secret" else []


def rewrite_finding(manifest: Manifest, rewrites: list[Rewrite]) -> Finding:
    fields = list(dict.fromkeys(rewrite.field for rewrite in rewrites))
    hides_values = is_confidential(manifest)
    changes = dict.fromkeys(_change(rewrite, hides_values) for rewrite in rewrites)
    needs_kubectl = any(rewrite.needs_kubectl for rewrite in rewrites)
    if manifest.in_manifest_resource:
        listed = json.dumps([*DEFAULT_COMPUTED, *map(show_path, fields)])
        advice = "Use kubectl_manifest for it." if needs_kubectl else f"Have computed_fields include {listed}."
    else:
        advice = _rule(manifest, fields, needs_kubectl)
    return Finding(rules.CLUSTER_REWRITE, f"the cluster {', '.join(changes)}", manifest, fields[0], advice=advice)


def _change(rewrite: Rewrite, hides_values: bool) -> str:
    if rewrite.is_addition:
        return f"adds to {show_path(rewrite.field)}"
    if rewrite.stored is None:
        return f"drops {show_path(rewrite.path)}"
    is_shown = not hides_values and not isinstance(rewrite.stored, dict | list) and len(str(rewrite.stored)) < 80
    return f"changes {show_path(rewrite.path)}" + (f" to {json.dumps(rewrite.stored)}" if is_shown else "")


def _rule(manifest: Manifest, fields: list[Path], needs_kubectl: bool) -> str:
    selector = f"{manifest.kind}/{glob.escape(manifest.as_given.name)}"
    lines = ["Add this to the rules of its conversion in manifest2hcl.yaml:", f"- select: {json.dumps(selector)}"]
    if needs_kubectl:
        lines.append("  resource: kubectl")
    lines.append(f"  computed_fields: {json.dumps(list(dict.fromkeys(map(_for_any_index, fields))))}")
    return "\n".join(lines)


def _for_any_index(path: Path) -> str:
    steps = ("[*]" if isinstance(step, int) else show_path(("_", step))[1:] for step in path)
    return "".join(steps).removeprefix(".")
