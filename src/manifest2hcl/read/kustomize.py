"""Tell what a kustomization would do to its folder. We never run one."""

import os
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Document, dig

FILE_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_HARMLESS = {"apiVersion", "kind", "metadata", "labels", "commonLabels", "commonAnnotations", "sortOptions"}


def is_kustomization(document: Document) -> bool:
    api_version = dig(document.value, "apiVersion")
    if api_version is None:
        return isinstance(document.value, dict) and os.path.basename(document.source.name) in FILE_NAMES
    return str(api_version).startswith("kustomize.config.k8s.io/")


def verdict(document: Document) -> Finding:
    import shlex

    command = f"kustomize build {shlex.quote(os.path.dirname(document.source.name) or '.')} | manifest2hcl convert"
    for key, value in document.value.items():
        if value and key not in _HARMLESS and not (key in ("resources", "bases") and _are_local(value)):
            return Finding(
                rules.KUSTOMIZE_NEEDED,
                f"this kustomization changes what its folder holds, through {key}",
                at=Place(document.source, list(document.trail((key,)))[-1].lead, len(key)),
                advice=f"Run: {command}",
            )
    message = "this is a kustomize build file, not a cluster object, and is passed over"
    return Finding(
        rules.KUSTOMIZATION, message, at=Place(document.source), advice=f"To have it applied, run: {command}"
    )


def patch_files(document: Document) -> list[str]:
    """The files that it names as patches, relative to its folder."""
    lists = [dig(document.value, key) for key in ("patches", "patchesStrategicMerge", "patchesJson6902")]
    entries = [entry for listing in lists if isinstance(listing, list) for entry in listing]
    return [path for entry in entries if isinstance(path := dig(entry, "path") or entry, str)]


def _are_local(resources: Any) -> bool:
    """A resource outside the folder would silently be missing from the output."""
    paths = map(str, resources) if isinstance(resources, list) else ()
    return not any(os.path.normpath(path).startswith(("..", "/", "github.com/")) or ":" in path for path in paths)
