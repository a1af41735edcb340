"""An object as Kubernetes would get it from a resource, without what is only there for the provider."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.edits import apply_edits
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import REMOVE, Finding
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path, show_path
from manifest2hcl.emit import headers
from manifest2hcl.kube.catalog import Catalog
from manifest2hcl.kube.redundant import redundant_defaults
from manifest2hcl.terraform.types.base import ResourceType


class Held(NamedTuple):
    """An object, and the type of the resource that holds it."""

    manifest: Manifest
    type: ResourceType


def make_plain(held: Held, catalog: Catalog) -> list[Finding]:
    """Gives an error for each value that cannot be known."""
    manifest = held.manifest
    manifest.in_manifest_resource = False
    entries = list(_nulls_and_unknowns(manifest.body, ()))
    nulls = [(path, REMOVE) for path, value in entries if value is None and held.type.takes_value]
    findings = [_unknown(manifest, path, value) for path, value in entries if value is not None]
    apply_edits(manifest, nulls)
    # Elsewhere, a value that equals its default may well be one that a policy scanner looks for.
    if held.type.object_attribute and headers.is_generated(manifest.document.source.text):
        apply_edits(manifest, [(path, REMOVE) for path in redundant_defaults(manifest.body, catalog.of(manifest))])
    return findings


def _unknown(manifest: Manifest, path: Path, value: Expression) -> Finding:
    if manifest.address:
        advice = "Apply it, and give what terraform show -json prints of the state."
        return Finding(
            rules.UNKNOWN_VALUE, f"{show_path(path)} is known only after the apply", manifest, path, advice=advice
        )
    needed = ", ".join(sorted(value.references)) or "an expression"
    return Finding(rules.UNKNOWN_VALUE, f"{show_path(path)} depends on {needed}", manifest, path)


def _nulls_and_unknowns(container: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    for step, value in container.items() if type(container) is dict else enumerate(container):
        kind = type(value)
        if value is None or kind is Expression:
            yield (*path, step), value
        elif type(step) is Expression:
            yield (*path, step), step
        elif kind is dict or kind is list:
            yield from _nulls_and_unknowns(value, (*path, step))
