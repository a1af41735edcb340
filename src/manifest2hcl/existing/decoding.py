"""Split and decode a text. Each part of it that cannot be known stands in as a marker meanwhile."""

import re
from collections.abc import Callable
from typing import Any

from manifest2hcl.core.expressions import Expression, joined
from manifest2hcl.core.findings import Failure
from manifest2hcl.core.model import Document, Node
from manifest2hcl.core.values import Path
from manifest2hcl.existing.traced import Traced
from manifest2hcl.hcl.exact_text import with_texts
from manifest2hcl.read.decoders import Decoded
from manifest2hcl.read.parsed import Unreadable

# Private use, so that no real text has them.
_MARKER = re.compile("\uf8f0(\\d+)\uf8f1")


class DecodedDocument(Document):
    def __init__(self, text: Traced, misread: tuple[Path, ...]) -> None:
        written = text.stretch or text.document
        super().__init__(written.source, "yaml", written.span, None, lambda _: _outline(text))
        self.misread = misread
        self.is_plain_file = bool(text.stretch and not text.stretch.is_template)


def _outline(text: Traced) -> Node:
    start = text.stretch.span.start if text.stretch else text.document.node_at(text.path).start
    return (text.stretch and text.stretch.outline()) or Node(start, start + 1)


def decode(text: Traced, decoder: Callable[[str], Decoded]) -> Traced:
    """Raises Failure, with a finding only if Terraform is sure to fail too."""
    try:
        value, misread = decoder(_marked(text.value))
    except Unreadable as error:
        raise Failure(*text.stretch.findings_of(error, text.value) if text.stretch else ()) from None
    return Traced(_unmarked(value, text.value), DecodedDocument(text, misread))


def split(text: Traced, separator: str) -> list[Traced]:
    """`separator` is a pattern. Each piece knows its stretch if the text as written falls into as many."""
    pieces = [text.here(_unmarked(piece, text.value)) for piece in re.split(separator, _marked(text.value))]
    stretches = text.stretch.split(separator) if text.stretch else []
    if len(stretches) != len(pieces):
        return pieces
    return [piece._replace(stretch=stretch) for piece, stretch in zip(pieces, stretches, strict=True)]


def _marked(text: Any) -> str:
    if type(text) is str:
        return text
    if type(text) is not Expression or text.code:
        raise Failure
    return "".join(f"\uf8f0{index}\uf8f1" if index % 2 else part for index, part in enumerate(text.parts))


def _unmarked(value: Any, whole: str) -> Any:
    if type(whole) is not Expression:
        return value

    def restored(text: str) -> str:
        pieces = _MARKER.split(text)
        pieces[1::2] = [Expression.of(whole.parts[int(index)]) for index in pieces[1::2]]
        return joined(*pieces)

    return with_texts(value, restored)
