"""Parse sources into documents, sharing large inputs between processes."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from manifest2hcl.core import limits, parallel, rules
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Document, Node, Source
from manifest2hcl.read.json_values import outline_json, read_json
from manifest2hcl.read.parsed import Parsed, Reading, Remark, Unreadable, remark_finding
from manifest2hcl.read.terraform import read_terraform
from manifest2hcl.read.yaml_outline import outline_yaml
from manifest2hcl.read.yaml_values import read_yaml

_STARTS_AS_JSON = re.compile(r"\s*[{\[]")
_MOST_PIECES = 32
# Syntax, documents, and what stopped the reading.
_Outcome = tuple[str, list[Parsed], Remark | None]


def read_documents(
    sources: Sequence[Source], processes: int = 1, meanwhile: Callable[[], object] | None = None
) -> list[Reading]:
    """`meanwhile` is as for `parallel.spread`."""
    cuts = _cuts(sources, processes)
    jobs = [(source, span, len(spans)) for source, spans in zip(sources, cuts, strict=True) for span in spans]
    outcomes = iter(
        parallel.spread(lambda job: _parse(*job), jobs, [len(job[1]) for job in jobs], processes, meanwhile)
    )
    readings = []
    for source, spans in zip(sources, cuts, strict=True):
        pieces = [(span.start, next(outcomes)) for span in spans]
        if len(pieces) > 1 and any(error for _, (_, _, error) in pieces):
            # Only the whole text decides what the error is, or whether the cut caused it.
            pieces = [(0, _parse(source, range(len(source.text)), 1))]
        readings.append(_assemble(source, pieces))
    return readings


def read_source(source: Source) -> Reading:
    return read_documents([source])[0]


def read_any(sources: Sequence[Source], processes: int = 1) -> list[Reading]:
    """Like read_documents, but a source named like a Terraform file is read as one."""
    readings = read_documents([source for source in sources if not source.is_terraform], processes)
    for source in sources:
        if source.is_terraform:
            readings.append(read_terraform(source))
    return readings


def fingerprint(value: Any) -> bytes:
    """Equal for values that are the same, whatever the order of their keys."""
    import hashlib

    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).digest()


def read_fingerprints(source: Source, processes: int = 1) -> list[bytes]:
    """Of each YAML or JSON document, without holding all their values at once. Empty if the text cannot be read."""

    def of_piece(span: range) -> list[bytes]:
        return [fingerprint(value) for _, _, value, _ in _parse(source, span, 1)[1]]

    spans = _pieces(source.text)
    pieces = parallel.spread(of_piece, spans, [len(span) for span in spans], processes)
    return [one for piece in pieces for one in piece] if all(pieces) else of_piece(range(len(source.text)))


def _cuts(sources: Sequence[Source], processes: int) -> list[list[range]]:
    """Looking for cuts takes time, and is of no use in a source that is a small part of the whole."""
    total = sum(len(source.text) for source in sources)
    small = total // (2 * processes) if processes > 1 else total
    return [_pieces(source.text) if len(source.text) > small else [range(len(source.text))] for source in sources]


def _pieces(text: str) -> list[range]:
    """Cut at document markers, which cannot occur inside a YAML value."""
    cuts = [0]
    step = max(parallel.WORTH_A_PROCESS // 2, len(text) // _MOST_PIECES)
    if len(text) > step and not _STARTS_AS_JSON.match(text):
        markers = re.compile(r"\n---\s")
        while marker := markers.search(text, cuts[-1] + step):
            # A piece ends before a long document too, so that the long one is not burdened further.
            last = text.rfind("\n---\n", cuts[-1], marker.start()) + 1
            cuts += [last, marker.start() + 1] if last and marker.start() - last > step else [marker.start() + 1]
    return [range(start, stop) for start, stop in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def _parse(source: Source, span: range, pieces: int) -> _Outcome:
    text, json_error = source.text[span.start : span.stop], None
    if _STARTS_AS_JSON.match(text):
        try:
            return "json", read_json(text), None
        except Unreadable as error:
            # kubectl tries YAML next, whose flow style also starts with a brace.
            json_error = error.remark if re.match(r'\s*(?:\[\s*)?\{\s*"', text) else None
    try:
        return "yaml", read_yaml(text, limits.MAX_ALIAS_COST // pieces), None
    except Unreadable as error:
        return "yaml", [], json_error or error.remark


def _assemble(source: Source, pieces: list[tuple[int, _Outcome]]) -> Reading:
    documents = []
    for base, (syntax, parsed, error) in pieces:
        if error:
            return Reading(source, [], _template_error(source, error) or remark_finding(source, base, error))
        for start, end, value, remarks in parsed:
            span = range(base + start, base + end)
            document = Document(source, syntax, span, value, _outline)
            documents.append((document, [remark_finding(source, base, remark) for remark in remarks]))
    return Reading(source, documents)


def _outline(document: Document) -> Node:
    if document.syntax == "json":
        return outline_json(document.source.text, document.span)
    return outline_yaml(document.source.text, document.span)


def _template_error(source: Source, error: Remark) -> Finding | None:
    """Alert rules hold `{{` too, so it counts only on the line that fails, or as an action on a line of its own."""
    text, (rule, _, offset, _) = source.text, error
    line_start = text.rfind("\n", 0, offset) + 1
    action = re.compile(r"[^\n]*?(\{\{)[^\n]*\}\}").match(text, line_start, line_start + 2000)
    action = action or re.compile(r"(?m)^(\{\{)").search(text, 0, offset)
    if not action or rule != rules.INVALID_SYNTAX.id:
        return None
    return Finding(rules.UNRENDERED_TEMPLATE, "this is an unrendered template", at=Place(source, action.start(1), 2))
