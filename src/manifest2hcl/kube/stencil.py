"""Tell from two renderings of a text which parts are random, and find those parts in a third."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

_PEM_BLOCK = r"-----BEGIN [A-Z ]+-----[^-]*-----END [A-Z ]+-----"
_LINE = rf"(?:{_PEM_BLOCK}|[^\n])*\n?"
_TOKEN = rf"(?s){_PEM_BLOCK}|[A-Za-z0-9+/]+|."
_CONTEXT = 12
# Terraform refuses a pattern with a higher count.
_MOST_REPEATS = 1000
# Shorter text may be the same in both by chance, as in a password with punctuation.
_SHORTEST_FIXED = 4


class Whereabouts(NamedTuple):
    """How to find a random part in another text."""

    line_pattern: str
    # Which of the lines that match it, and which group there.
    occurrence: int
    group: int
    # For when the line has been edited. Each has one group, and counts only if it matches once.
    near_patterns: list[str]


class Stencil:
    """A text as its fixed and its random parts. Each line alternates the two, and starts and ends with a fixed one."""

    def __init__(self, text: str, other: str) -> None:
        self.text = text
        lines, others = (re.findall(_LINE, item)[:-1] for item in (text, other))
        is_one_key = re.fullmatch(rf"\s*(?:{_PEM_BLOCK}\s*)+", text)
        self._fixed_lines = {line.removesuffix("\n") for line in set(lines).intersection(others)}
        if is_one_key or len(lines) != len(others):
            self._lines = [["", text, ""]]
        else:
            self._lines = [_split(*pair) for pair in zip(lines, others, strict=True)]
            self._anchor_lines()
        self.parts = [part for line in self._lines for part in line[1::2]]
        self.is_whole = self.parts == [text]

    def _anchor_lines(self) -> None:
        """A line that is all random, or that looks like another, is known by the fixed line above it."""
        counts = Counter(_pattern(line) for line in self._lines if len(line) > 1)
        for above, line in pairwise(self._lines):
            if len(above) == 1 < len(line) and (counts[_pattern(line)] > 1 or not "".join(line[::2]).strip()):
                line[0], above[0] = above[0] + line[0], ""

    def parts_in(self, text: str) -> dict[str, str]:
        """For each random part, what stands in its place in another text, as far as its line is still there."""
        if self.is_whole:
            return {self.text: text}
        found: dict[str, str] = {}
        rest = text
        for line in self._lines:
            if len(line) > 1 and (match := self._line_in(line, rest)):
                found |= zip(line[1::2], match.groups(), strict=True)
                # Lines that look alike are taken in their order.
                rest = rest[: match.start()] + rest[match.end() :]
        for line in self._lines:
            for at in range(1, len(line), 2):
                if line[at] not in found:
                    found |= self._by_one_side(line, at, text, set(found.values()))
        return found

    def filled(self, replace: Callable[[str, Whereabouts], str]) -> Iterator[str]:
        """`replace` is given each random part."""
        for line in self._lines:
            for at, part in enumerate(line):
                yield replace(part, self._whereabouts(line, at)) if at % 2 else part

    def _line_in(self, line: list[str], text: str) -> re.Match[str] | None:
        """A random part usually has its length again. A line that is still there unchanged is not the one."""
        has_twin = sum(other[::2] == line[::2] for other in self._lines) > 1
        patterns = _pattern(line, has_lengths=not has_twin), _pattern(line)
        matches = (match for pattern in patterns for match in re.finditer(pattern, text))
        return next((match for match in matches if match[0].rpartition("\n")[2] not in self._fixed_lines), None)

    def _whereabouts(self, line: list[str], at: int) -> Whereabouts:
        is_ambiguous = len(re.findall(_pattern(line), self.text)) > 1
        pattern = _pattern(line, has_lengths=is_ambiguous)
        matches = [list(match.groups()) for match in re.finditer(pattern, self.text)]
        occurrence = matches.index(line[1::2]) if line[1::2] in matches else 0
        return Whereabouts(pattern, occurrence, at // 2, self._near_patterns(line, at))

    def _by_one_side(self, line: list[str], at: int, text: str, taken: set[str]) -> dict[str, str]:
        for pattern in self._near_patterns(line, at):
            candidates = re.findall(pattern, text)
            if len(candidates) == 1 and candidates[0] not in taken:
                return {line[at]: candidates[0]}
        return {}

    def _near_patterns(self, line: list[str], at: int) -> list[str]:
        """In an edited line, a part is known by its length and one side, unless another line has the same."""
        before, part, after = (line[index].removesuffix("\n") for index in (at - 1, at, at + 1))
        if not before or not after or "\n" in part or len(part) > _MOST_REPEATS:
            return []
        sides = [(before[-_CONTEXT:], after[:1]), (before[-1:], after[:_CONTEXT])]
        sides = [side for side in sides if len("".join(side)) > _SHORTEST_FIXED]
        patterns = [f"{escaped(left)}(\\S{{{len(part)}}}){escaped(right)}" for left, right in sides]
        return [pattern for pattern in patterns if len(re.findall(pattern, self.text)) == 1]


def _split(line: str, other: str) -> list[str]:
    if line == other:
        return [line]
    from difflib import SequenceMatcher

    tokens, others = (re.findall(_TOKEN, item.removesuffix("\n")) for item in (line, other))
    parts, position = [""], 0
    for start, _, size in SequenceMatcher(None, tokens, others, autojunk=False).get_matching_blocks():
        fixed = "".join(tokens[start : start + size])
        if size and len(fixed) < _SHORTEST_FIXED:
            continue
        if random := "".join(tokens[position:start]):
            parts += [random, ""]
        parts[-1] += fixed
        position = start + size
    parts[-1] += "\n" * line.endswith("\n")
    return parts


def _pattern(line: list[str], *, has_lengths: bool = False) -> str:
    """Python and Terraform read it alike."""
    pieces = []
    for index, part in enumerate([*line[:-1], line[-1].removesuffix("\n")]):
        wildcard = f"(.{{{len(part)}}})" if has_lengths and len(part) <= _MOST_REPEATS else "(.+?)"
        wildcard = r"((?s:.+?-----END [A-Z ]+-----).*?)" if "\n" in part else wildcard
        pieces.append(wildcard if index % 2 else escaped(part))
    return f"(?m)^{''.join(pieces)}$"


def escaped(text: str) -> str:
    """As it stands in a pattern."""
    return re.sub(r"[][\\.+*?()|{}^$]", r"\\\g<0>", text)
