"""Keep the objects and fields that the user asked for."""

from collections.abc import Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import REMOVE, Finding
from manifest2hcl.core.values import show_path
from manifest2hcl.settings.selectors import Selector


def select_objects(bundle: Bundle) -> Iterator[Finding]:
    settings = bundle.settings
    selectors = [*settings.include, *settings.exclude]
    for entry in settings.per_object:
        selectors += [item for item in (entry.select, *entry.depends_on) if isinstance(item, Selector)]
    for selector in dict.fromkeys(selectors):
        if not bundle.matching(selector):
            yield Finding(rules.UNUSED_SETTING, f'the selector "{selector.text}" matches no object')
    included = {manifest for selector in settings.include for manifest in bundle.matching(selector)}
    excluded = {manifest for selector in settings.exclude for manifest in bundle.matching(selector)}
    for manifest in bundle if settings.include or excluded else ():
        if manifest in excluded or (settings.include and manifest not in included):
            yield Finding(rules.REQUESTED_CHANGE, "left out by --include or --exclude", manifest, edit=REMOVE)


def strip_paths(bundle: Bundle) -> Iterator[Finding]:
    for entry in bundle.settings.per_object:
        for pattern in entry.strip:
            for manifest in bundle.selected_by(entry):
                for path in pattern.find(manifest.body):
                    yield Finding(rules.REQUESTED_CHANGE, f"{show_path(path)} is stripped", manifest, path, REMOVE)
