"""Edits to a text, and the lines and comments around a node."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from manifest2hcl.core.model import Node

_COMMENTS = {"yaml": r"#[^\r\n]*", "json": r"(?!)", "hcl": r"(?:#|//)[^\r\n]*|/\*(?s:.*?)\*/"}
_BLOCK_HEADER = re.compile(r"(?:[&!]\S*\s+)*[|>](?P<indicators>[-+\d]*)(?:[ \t]+(?P<comment>#[^\r\n]*))?")


class CannotEdit(Exception):
    pass


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class Text:
    def __init__(self, text: str, syntax: str) -> None:
        self.newline = "\r\n" if "\r\n" in text else "\n" if "\n" in text or "\r" not in text else "\r"
        self.is_unterminated = not text.endswith(self.newline[-1])
        # With every line ended, the last needs no special care.
        self.text = text + self.newline * self.is_unterminated
        self.syntax = syntax
        self.splices: list[Splice] = []

    def splice(self, start: int, end: int, text: str = "") -> None:
        self.splices.append(Splice(start, end, text.replace("\n", self.newline)))

    def result(self) -> str:
        pieces, position = [], 0
        for start, end, text in sorted(self.splices, key=lambda splice: splice[:2]):
            if start < position:
                raise CannotEdit("two changes overlap")
            pieces += [self.text[position:start], text]
            position = end
        edited = "".join([*pieces, self.text[position:]])
        # If the last line is gone, the one before keeps its line break, which may be part of a value.
        keeps_last_line = position < len(self.text) or pieces[-1]
        return edited.removesuffix(self.newline) if self.is_unterminated and keeps_last_line else edited

    def line_start(self, offset: int) -> int:
        return self.text.rfind(self.newline[-1], 0, offset) + 1

    def next_line(self, offset: int) -> int:
        return self.text.find(self.newline[-1], offset) + 1 or len(self.text)

    def margin(self, offset: int) -> str:
        """White space that reaches the column of `offset`."""
        return re.sub(r"[^\t]", " ", self.text[self.line_start(offset) : offset])

    def starts_line(self, offset: int) -> bool:
        # Bounded, since a file may be one line of megabytes.
        return not self.text[max(offset - 1000, 0) : offset].rpartition(self.newline[-1])[2].strip()

    def ends_line(self, offset: int) -> bool:
        rest = re.compile(rf"[ \t]*(?:(?:{_COMMENTS[self.syntax]})[ \t]*)?[\r\n]")
        return bool(rest.match(self.text, offset))

    def comments(self, start: int, end: int, node: Node) -> list[str]:
        """The comments in a stretch that holds `node` and no other value."""
        found, pattern = [], re.compile(_COMMENTS[self.syntax])
        for scalar in _scalars(node):
            if scalar.start >= start:
                found += pattern.findall(self.text, start, scalar.start)
                if (header := self._block_header(scalar)) and header["comment"]:
                    found.append(header["comment"])
                start = scalar.end
        return [comment.replace("\r", "") for comment in found + pattern.findall(self.text, start, end)]

    def remove_lines(self, member: Node, end: int, above: Node | None = None) -> None:
        """Remove a member that has its lines to itself. Its comments stay. `above` is the last member that stays."""
        stop, margin = self.next_line(end), self.margin(member.lead)
        while above and above.children():
            above = above.children()[-1]
        if above and (header := self._block_header(above)):
            # A block scalar would take in the deeper comments that follow, and with `+` the blank lines too.
            blank = r"[ \r]*\n"
            kept_blanks = f"(?:{blank})*" if "+" in header["indicators"] else ""
            taken_in = re.compile(rf"(?:(?:{blank})*{margin} +#.*\n)*{kept_blanks}")
            stop = found.end() if (found := taken_in.match(self.text, stop)) else stop
        kept = "".join(f"{margin}{comment}\n" for comment in self.comments(member.lead, stop, member))
        self.splice(self.line_start(member.lead), stop, kept)

    def _block_header(self, node: Node) -> re.Match[str] | None:
        return _BLOCK_HEADER.match(self.text, node.start, node.end) if self.syntax == "yaml" else None


def _scalars(node: Node) -> Iterator[Node]:
    if node.key:
        yield node.key
    if isinstance(node.value, dict | list):
        for child in node.children():
            yield from _scalars(child)
    else:
        yield node
