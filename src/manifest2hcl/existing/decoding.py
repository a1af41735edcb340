"""The YAML in a text that Terraform would decode. Each part of it that cannot be known stands in as a marker."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression, joined
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Document, Node, Source
from manifest2hcl.core.values import Path
from manifest2hcl.existing.traced import Stretch, Traced
from manifest2hcl.hcl.directives import blank, code_spans, one_rendering
from manifest2hcl.hcl.syntax import HclError
from manifest2hcl.read import scalars
from manifest2hcl.read.documents import read_documents

# Private use, so that no real text has them.
_MARKER = re.compile("\uf8f0(\\d+)\uf8f1")
_FILLER = "\uf8f2"


class Undecodable(Exception):
    """With a finding only if Terraform is sure to fail too."""

    def __init__(self, finding: Finding | None = None) -> None:
        self.finding = finding


def decode_all(text: Traced, *, as_yamldecode: bool = False) -> list[Traced]:
    """The documents that are not empty, as kubectl reads them or as `yamldecode` does."""
    if text.encodes:
        return [text.encodes]
    if not isinstance(text.value, str) or (type(text.value) is Expression and text.value.code):
        raise Undecodable
    parts = text.value.parts if type(text.value) is Expression else (text.value,)
    marked = "".join(f"\uf8f0{index}\uf8f1" if index % 2 else part for index, part in enumerate(parts))
    stretch = text.stretch
    is_file = stretch is not None and stretch.source.text == marked
    [reading] = read_documents([stretch.source if stretch and is_file else Source("", marked)])
    if reading.error:
        raise Undecodable(reading.error if is_file else None)

    decoded = []
    for index, (document, remarks) in enumerate(reading.documents):
        if document.value is None:
            continue
        value = _unmarked(document.value, parts) if len(parts) > 1 else document.value
        written = Traced(value, document if is_file else _stand_in(text, index), ())
        if as_yamldecode and any(remark.rule is rules.AMBIGUOUS_SCALAR for remark in remarks):
            for path, misread in _misread(document.root, ()):
                written = _with(written, path, misread)
        decoded.append(written)
    return decoded


def decode_one(text: Traced, *, as_yamldecode: bool = False) -> Traced:
    documents = decode_all(text, as_yamldecode=as_yamldecode)
    if len(documents) > 1 and as_yamldecode and text.stretch and not text.stretch.is_template:
        second = documents[1].document
        message = "yamldecode takes one document, and a second one starts here"
        advice = "Split the file, or use provider::kubernetes::manifest_decode_multi."
        place = Place(second.source, second.span.start)
        raise Undecodable(Finding(rules.UNDECODABLE_FILE, message, at=place, advice=advice))
    if not documents:
        raise Undecodable
    return documents[0]


def _unmarked(value: Any, parts: tuple[str, ...]) -> Any:
    if isinstance(value, dict):
        return {_unmarked(key, parts): _unmarked(member, parts) for key, member in value.items()}
    if isinstance(value, list):
        return [_unmarked(element, parts) for element in value]
    if not isinstance(value, str) or len(pieces := _MARKER.split(value)) == 1:
        return value
    return joined(*(Expression.of(parts[int(piece)]) if index % 2 else piece for index, piece in enumerate(pieces)))


def _stand_in(text: Traced, index: int) -> Document:
    """A document that has the positions of the text as it was written, before anything was put into it."""
    whole = _outline_of(text.stretch, index) if text.stretch else lambda: None
    source = text.stretch.source if text.stretch else text.document.source

    def outline(_: Document) -> Node:
        start = text.stretch.span.start if text.stretch else text.document.node_at(text.path).start
        return whole() or Node(start, start + 1)

    return Document(source, "yaml", text.stretch.span if text.stretch else text.document.span, None, outline)


def _outline_of(stretch: Stretch, index: int) -> Callable[[], Node | None]:
    def outline() -> Node | None:
        source, span, is_template = stretch
        text = source.text[span.start : span.stop]
        try:
            text = _filled(one_rendering(text)) if is_template else text
        except HclError:
            return None
        # An indented heredoc has an indented document marker.
        text = re.sub(r"(?m)^( +)---(?=\s)", r"---\1", text)
        [reading] = read_documents([Source("", blank(source.text[: span.start]) + text)])
        return reading.documents[index][0].root if index < len(reading.documents) else None

    return outline


def _filled(template: str) -> str:
    pieces, position = [], 0
    for span in code_spans(template):
        pieces += [template[position : span.start], _FILLER * len(span)]
        position = span.stop
    return "".join([*pieces, template[position:]])


def _misread(node: Node, path: Path) -> Iterator[tuple[Path, Any]]:
    node = node.target
    if isinstance(node.value, dict | list):
        for step, member in node.value.items() if isinstance(node.value, dict) else enumerate(node.value):
            yield from _misread(member, (*path, step))
    elif (text := node.spelling) and text[0] in scalars.NUMBER_STARTS and not scalars.is_portable(text, node.value):
        if re.fullmatch(r"[-+]?\d+", text):
            yield path, int(text)
        elif date := re.fullmatch(r"(\d{4})-(\d\d?)-(\d\d?)", text):
            yield path, "{:04}-{:02}-{:02}T00:00:00Z".format(*map(int, date.groups()))
        else:
            yield path, text if type(node.value) is not str else Expression.of(f"yamldecode({text})")


def _with(written: Traced, path: Path, value: Any) -> Traced:
    if not path:
        return written._replace(value=value, is_misread=True)
    if isinstance(written.value, dict) and path[0] not in written.value:
        return written
    member = _with(written.member(path[0]), path[1:], value)
    container = written.value.copy()
    container[path[0]] = member.value
    return written._replace(value=container, members={**written.members, path[0]: member})
