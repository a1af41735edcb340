"""What a kustomization says about the files around it."""

import os
from collections.abc import Iterator
from typing import Any

from manifest2hcl.core.model import Document
from manifest2hcl.core.values import dig, mappings_in

FILE_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
LABEL_KEYS = ("labels", "commonLabels", "commonAnnotations")
_LISTING_KEYS = ("apiVersion", "kind", "metadata", "sortOptions", "resources", "bases")


def is_kustomization(document: Document) -> bool:
    api_version = dig(document.value, "apiVersion")
    if api_version is None:
        return isinstance(document.value, dict) and os.path.basename(document.source.name) in FILE_NAMES
    return str(api_version).startswith("kustomize.config.k8s.io/")


def changing_keys(kustomization: dict[str, Any]) -> list[str]:
    """The keys through which it does more than list resources."""
    return [key for key, value in kustomization.items() if value and key not in _LISTING_KEYS]


def resources(kustomization: dict[str, Any]) -> list[str]:
    """Files, folders and remote addresses, as written."""
    return list(_texts([kustomization.get(key) for key in ("resources", "bases", "components")]))


def helper_files(kustomization: dict[str, Any]) -> list[str]:
    """Whatever else may be a path: patches, transformers, replacements, and the sources of generators."""
    helpers = [value for key, value in kustomization.items() if key not in (*_LISTING_KEYS, "components")]
    # A generator's file may be written KEY=PATH.
    return [text.rpartition("=")[2] for text in _texts(helpers) if "." in text and "\n" not in text]


def patches(kustomization: dict[str, Any]) -> list[dict[str, Any]]:
    """Those that may be JSON patches. Each has the `path` of a file, or the `patch` itself."""
    return mappings_in(kustomization.get("patches")) + mappings_in(kustomization.get("patchesJson6902"))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _texts(member)
