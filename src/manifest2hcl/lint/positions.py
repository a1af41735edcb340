"""Give findings their places for good. That takes a second parse of each document that has one."""

from collections.abc import Iterator

from manifest2hcl.core import parallel
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Document


def in_source_order(findings: list[Finding], processes: int) -> list[Finding]:
    # The instances of one resource may share the line at fault.
    distinct = {
        (item.rule.id, item.message, item.at, item.manifest and item.manifest.address): item
        for item in _placed(findings, processes)
    }
    return sorted(
        distinct.values(), key=lambda item: (item.at.source.name, item.at.offset or 0) if item.at else ("", 0)
    )


def _placed(findings: list[Finding], processes: int) -> Iterator[Finding]:
    by_document: dict[Document, list[Finding]] = {}
    for finding in findings:
        if finding.manifest:
            by_document.setdefault(finding.manifest.document, []).append(finding)
        else:
            yield finding

    def offsets_in(document: Document) -> list[tuple[int | None, int]]:
        places = [finding.place or Place(document.source) for finding in by_document[document]]
        document.forget_positions()
        return [(place.offset, place.length) for place in places]

    # A followed value may stand in another source, which cannot be told from one process to another.
    plain = [document for document in by_document if not document.is_followed]
    offsets = parallel.spread(offsets_in, plain, [len(document.span) for document in plain], processes)
    for document, found in zip(plain, offsets, strict=True):
        for finding, (offset, length) in zip(by_document.pop(document), found, strict=True):
            yield finding._replace(at=finding.at or Place(document.source, offset, length))
    for document, group in by_document.items():
        yield from (finding._replace(at=finding.place) for finding in group)
        document.forget_positions()
