"""Which lines of a file may hold a Secret's values, and so are never shown."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Document, Node, Source
from manifest2hcl.core.values import Path, members_of, show_path
from manifest2hcl.emit import headers
from manifest2hcl.hcl.reader import read_blocks
from manifest2hcl.hcl.syntax import HclError
from manifest2hcl.kube.secrecy import enclosing_secret, is_secret
from manifest2hcl.read.documents import read_source

# A Secret in text that is not parsed: HCL, or a manifest inside a string. A reference to one holds no value.
_SECRET_IN_TEXT = r"""(?i)kind[\\"']*\s*[:=]\s*[\\"']*Secret\b|kubernetes_secret\w*+(?!\.)|stringData[\\"']*\s*[:=]"""
_ESCAPED_LETTER = r"\\(?:[ux]00?|x)[4-7]"
# All else in a Secret is hidden: values also turn up under misspelt keys, in annotations and in comments.
_HARMLESS = ("apiVersion", "kind", "type", "immutable", "status")
_HARMLESS_METADATA = ("name", "namespace", "labels", "uid", "resourceVersion", "creationTimestamp", "generation")
_Span = tuple[int, int]


def discreet_message(finding: Finding) -> str:
    """In a Secret, a key with no value is often the tail of a value that lacks its quotes."""
    if finding.is_about_sensitive:
        return f"{show_path(finding.path)}, which is sensitive: {finding.rule.explanation.rstrip('.')}"
    if not finding.manifest or finding.rule not in (rules.NULL_VALUE, rules.MEANINGFUL_NULL, rules.UNKNOWN_FIELD):
        return finding.message
    secret = enclosing_secret(finding.manifest.body, finding.path)
    if secret is None or len(finding.path) < len(secret) + 2 or finding.path[len(secret)] == "metadata":
        return finding.message
    return finding.message.replace(show_path(finding.path), f"a member of {show_path(finding.path[: len(secret) + 1])}")


def is_on_secret_line(finding: Finding, place: Place) -> bool:
    source, offset = place.source, place.offset or 0
    if source.line_and_column(offset)[0] in source.secret_inputs:
        return True
    document = finding.manifest.document if finding.manifest else None
    # Finding the Secrets takes another parse. YAML documents share no line, so the others need none.
    if document and document.syntax == "yaml" and document.source is source and offset in document.span:
        start, source = _alone(document)
        offset -= start
    return bool(secret_lines(source)[source.line_and_column(offset)[0]])


@lru_cache(maxsize=1)
def _alone(document: Document) -> tuple[int, Source]:
    """Its lines as a source of their own, and the offset at which they start."""
    source, span = document.source, document.span
    start = span.start - source.line_and_column(span.start)[1] + 1
    return start, Source(source.name, source.text[start : span.stop])


@lru_cache(maxsize=1)
def secret_lines(source: Source) -> bytes:
    """For each line number, whether that line is hidden. Findings come source by source, so the last answer is kept."""
    hidden = bytearray(source.text.count("\n") + source.text.count("\r") + 2)
    if _may_hold_secret(source.text):
        for number in _hcl_lines(source) if source.is_terraform else _yaml_lines(source):
            hidden[number] = True
    return bytes(hidden)


def possible_secret_inputs(source: Source) -> Iterator[int]:
    """The lines of hand-written blocks whose values may go into a Secret. One file does not tell where they go."""
    starts = _block_starts(source.text) if source.is_terraform and not headers.is_generated(source.text) else set()
    for start, end in pairwise([*sorted(starts), len(source.text)]):
        text = source.text[start:end].rstrip()
        if not text.startswith('resource "kubernetes_manifest"') or "templatefile" in text:
            yield from _lines(source, start, start + len(text))[1:]


def _may_hold_secret(text: str) -> bool:
    text = text.casefold()
    return "secret" in text or "stringdata" in text or bool(re.search(_ESCAPED_LETTER, text))


def _lines(source: Source, start: int, end: int) -> range:
    return range(source.line_and_column(start)[0], source.line_and_column(end)[0] + 1)


def _hcl_lines(source: Source) -> Iterator[int]:
    starts = _block_starts(source.text)
    for start, end in pairwise([*sorted({0, *starts}), len(source.text)]):
        text = source.text[start:end]
        is_lone_crd = re.search(r'kind"? += "CustomResourceDefinition"', text[:400]) and text.count('resource "') <= 1
        if not is_lone_crd and re.search(_SECRET_IN_TEXT, text):
            lines = _lines(source, start, start + len(text.rstrip()))
            opens_block = start in starts and re.match(r'[\w" -]*\{\r?\n', text)
            yield from lines[1:] if opens_block else lines


def _block_starts(text: str) -> set[int]:
    """Text that cannot be read is one piece, so a doubt hides more and never less."""
    if text.startswith("{"):  # Bare maps, as --map-only writes them.
        return {found.start() for found in re.finditer(r"(?m)^\{$", text)}
    try:
        return {block.span.start for block in read_blocks(text)}
    except HclError:
        return set()


def _yaml_lines(source: Source) -> Iterator[int]:
    reading = read_source(source)
    if reading.error:
        yield from _lines(source, 0, len(source.text))
    for document, remarks in reading.documents:
        start, end = document.span.start, max(document.span.start, document.span.stop - 1)
        if not _may_hold_secret(source.text[start : end + 1]):
            continue
        # It may be HCL under another name, or a later key may have hidden a Secret's kind.
        is_overwritten = any(remark.rule in (rules.MISSING_SEPARATOR, rules.REPEATED_KEY) for remark in remarks)
        if is_overwritten or not isinstance(document.value, dict | list):
            yield from _lines(source, start, end)
            continue
        for path in _secret_paths(document.value, ()):
            yield from _lines_of_secret(document, path)
        document.forget_positions()


def _secret_paths(value: Any, path: Path) -> Iterator[Path]:
    if isinstance(value, str):
        if "Secret" in value.title() or "stringData" in value:
            yield from [path] if re.search(_SECRET_IN_TEXT, value) else ()
    elif is_secret(value):
        yield path
    else:
        for step, member in members_of(value):
            yield from _secret_paths(member, (*path, step))


def _lines_of_secret(document: Document, path: Path) -> set[int]:
    source, root = document.source, document.node_at(path)
    metadata = root.child("metadata")
    found = [root.child(key) for key in _HARMLESS] + [metadata and metadata.child(key) for key in _HARMLESS_METADATA]
    harmless = [node for node in found if node]
    hidden = set(_lines(source, root.start, root.end if path else max(root.end, document.span.stop - 1)))
    for node in harmless:
        hidden.difference_update(_lines(source, node.lead, node.end))
    for start, end in _scalars(root, harmless):
        hidden.update(_lines(source, start, end))
    return hidden


def _scalars(node: Node, skipped: list[Node]) -> Iterator[_Span]:
    """These may share a line with something harmless, or stand elsewhere under an anchor."""
    if node in skipped:
        return
    if not (inner := [node.alias_of] if node.alias_of else node.children()):
        yield node.start, node.end
    for child in inner:
        yield from _scalars(child, skipped)
