"""What a kustomization says about the files around it."""

import os
import re
from typing import Any

from ruamel.yaml.events import ScalarEvent, StreamEndEvent

from manifest2hcl.core.expressions import strings_in
from manifest2hcl.core.model import Document
from manifest2hcl.core.values import dig, mappings_in, without
from manifest2hcl.read.parsed import Unreadable
from manifest2hcl.read.yaml_events import NextEvent, parse

FILE_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
LABEL_KEYS = ("labels", "commonLabels", "commonAnnotations")
_LISTING_KEYS = ("apiVersion", "kind", "metadata", "sortOptions", "resources", "bases")
_READ_DIFFERENTLY = r"[yYnN]|[yY]es|YES|[nN]o|NO|[oO]n|ON|[oO]ff|OFF|\d{4}-\d\d?-\d\d?"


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
    return _texts([kustomization.get(key) for key in ("resources", "bases", "components")])


def helper_files(kustomization: dict[str, Any]) -> list[str]:
    """Whatever else may be a path: patches, transformers, replacements, and the sources of generators."""
    helpers = without(kustomization, *_LISTING_KEYS, "components")
    # A generator's file may be written KEY=PATH.
    return [text.rpartition("=")[2] for text in _texts(helpers) if "." in text and "\n" not in text]


def patches(kustomization: dict[str, Any]) -> list[dict[str, Any]]:
    """Those that may be JSON patches. Each has the `path` of a file, or the `patch` itself."""
    return mappings_in(kustomization.get("patches")) + mappings_in(kustomization.get("patchesJson6902"))


def differently_read(text: str) -> int | None:
    """The offset of the first value that kustomize, with YAML 1.2, reads otherwise than kubectl does."""

    def search(next_event: NextEvent) -> int | None:
        while type(event := next_event()) is not StreamEndEvent:
            is_plain = type(event) is ScalarEvent and not event.style and event.ctag is None
            if is_plain and re.fullmatch(_READ_DIFFERENTLY, event.value):
                return int(event.start_mark.index)
        return None

    # Parsing takes far longer than this search.
    may_have_one = re.search(rf"(?m)(?:^|[-:\[{{,]) *(?:{_READ_DIFFERENTLY}) *(?:$|[#,:\]}}\r])", text)
    try:
        return parse(text, search) if may_have_one else None
    except Unreadable:
        return None  # Reading it for its objects tells of that.


def _texts(value: Any) -> list[str]:
    return [text for _, text in strings_in(value)]
