"""Rules turned off by the settings, or by `# manifest2hcl: ignore[ID, ...]` and `ignore-document[ID, ...]`."""

import re
from collections.abc import Collection
from functools import lru_cache

from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Document, Source
from manifest2hcl.settings.model import Settings

_DIRECTIVE = r"(?:#|//)\s*manifest2hcl:\s*ignore{}(?:\[([^]\n]*)\]|(?![\w[-]))"


def is_silenced(finding: Finding, settings: Settings) -> bool:
    if _is_among(finding, settings.ignore):
        return True
    # A followed value may have been written in another file than its resource.
    is_followed = finding.manifest and finding.manifest.document.is_followed
    source = finding.place.source if is_followed and finding.place else finding.source
    if not source or not finding.manifest or not _has_directives(source):
        return False
    if not (place := finding.place) or place.offset is None:
        return False
    number, _ = source.line_and_column(place.offset)
    above = source.line(number - 1).strip()
    lines = f"{above if above.startswith(('#', '//')) else ''}\n{source.line(number)}"
    return _names(finding, lines, "") or _names(finding, _with_heading(finding.manifest.document), "-document")


@lru_cache(maxsize=1)
def _has_directives(source: Source) -> bool:
    """Findings come source by source, and most sources have none, which spares working out positions."""
    return "manifest2hcl:" in source.text


def _names(finding: Finding, text: str, scope: str) -> bool:
    directives = re.finditer(_DIRECTIVE.format(scope), text)
    return any(found[1] is None or _is_among(finding, re.findall(r"[\w-]+", found[1])) for found in directives)


def _is_among(finding: Finding, ids: Collection[str]) -> bool:
    return finding.rule.id in ids or finding.rule.part in ids


def _with_heading(document: Document) -> str:
    """Comments above a `---` belong to the document before it, unless there is none."""
    source = document.source
    text = source.text[document.span.start : document.span.stop]
    number, heading = source.line_and_column(document.span.start)[0] - 1, []
    while number and source.line(number).lstrip()[:1] in ("", "#", "/"):
        heading.append(source.line(number))
        number -= 1
    return text if number and text.startswith("---") else "\n".join([*heading, text])
