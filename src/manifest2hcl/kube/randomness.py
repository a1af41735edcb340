"""Tell from two renderings of a chart which of its values, and which parts of them, are random."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path, show_path

_PEM_BLOCK = r"-----BEGIN [A-Z ]+-----[^-]*-----END [A-Z ]+-----"
_LINE = rf"(?:{_PEM_BLOCK}|[^\n])*\n?"
_TOKEN = rf"(?s){_PEM_BLOCK}|[A-Za-z0-9+/]+|."
_CONTEXT = 12
# Shorter text may be the same in both by chance, as in a password with punctuation.
_SHORTEST_FIXED = 4


def differences(manifest: Manifest, twin: Manifest) -> list[Path]:
    return [] if manifest.body == twin.body else list(_differences(manifest.body, twin.body, ()))


def _differences(left: Any, right: Any, path: Path) -> Iterator[Path]:
    if isinstance(left, dict) and isinstance(right, dict):
        for key in filter(right.__contains__, left):
            yield from _differences(left[key], right[key], (*path, key))
    elif isinstance(left, list) and isinstance(right, list) and _differ(left, right):
        for index, pair in enumerate(zip(left, right, strict=False)):
            yield from _differences(*pair, (*path, index))
    elif left != right and type(left) in (str, int, Expression):
        yield from [path] if _differ(str(left).split("\n"), str(right).split("\n")) else []


def _differ(left: list[Any], right: list[Any]) -> bool:
    """A chart's `keys` gives any order. Keeping the old elements in their place would lose an edit."""
    return left != right and sorted(map(repr, left)) != sorted(map(repr, right))


def variable_advice(manifest: Manifest, path: Path) -> str:
    name = manifest.as_given.name
    if manifest.is_secret and path[:1] == ("data",):
        path = ("stringData", *path[1:])
    last_key = next((step for step in reversed(path) if isinstance(step, str)), "value")
    variable = re.sub(r"\W+", "_", f"{name}_{last_key}").lower().lstrip("_0123456789")
    assignment = f"{manifest.kind}/{name}:{show_path(path)}=${{var.{variable}}}"
    return f"Fix it in the chart's values, or add: --set '{assignment}'"


class Whereabouts(NamedTuple):
    """How to find a random part in another text."""

    line_pattern: str
    group: int
    # For when the line has been edited. Each has one group, and counts only if it matches once.
    near_patterns: list[str]


class Stencil:
    """A text as its fixed and its random parts. Each line alternates the two, and starts and ends with a fixed one."""

    def __init__(self, text: str, other: str) -> None:
        self.text = text
        lines, others = (re.findall(_LINE, item)[:-1] for item in (text, other))
        is_one_key = re.fullmatch(rf"\s*(?:{_PEM_BLOCK}\s*)+", text)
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
        # Lines that look alike are taken in their order.
        ends: dict[str, int] = {}
        for line in self._lines:
            if len(line) == 1:
                continue
            pattern = _pattern(line)
            if match := re.compile(pattern).search(text, ends.get(pattern, 0)):
                ends[pattern] = match.end()
                found |= zip(line[1::2], match.groups(), strict=True)
        for line in self._lines:
            for at in range(1, len(line), 2):
                if line[at] not in found:
                    found |= self._by_one_side(line, at, text, set(found.values()))
        return found

    def filled(self, replace: Callable[[str, Whereabouts], str]) -> Iterator[str]:
        """`replace` is given each random part."""
        for line in self._lines:
            for at, part in enumerate(line):
                yield (
                    replace(part, Whereabouts(_pattern(line), at // 2, self._near_patterns(line, at)))
                    if at % 2
                    else part
                )

    def _by_one_side(self, line: list[str], at: int, text: str, taken: set[str]) -> dict[str, str]:
        for pattern in self._near_patterns(line, at):
            candidates = re.findall(pattern, text)
            if len(candidates) == 1 and candidates[0] not in taken:
                return {line[at]: candidates[0]}
        return {}

    def _near_patterns(self, line: list[str], at: int) -> list[str]:
        """In an edited line, a part is known by its length and one side, unless another line has the same."""
        before, part, after = (line[index].removesuffix("\n") for index in (at - 1, at, at + 1))
        if not before or not after or "\n" in part:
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


def _pattern(line: list[str]) -> str:
    """Python and Terraform read it alike."""
    pieces = []
    for index, part in enumerate([*line[:-1], line[-1].removesuffix("\n")]):
        wildcard = r"((?s:.+?-----END [A-Z ]+-----).*?)" if "\n" in part else "(.+?)"
        pieces.append(wildcard if index % 2 else escaped(part))
    return f"(?m)^{''.join(pieces)}$"


def escaped(text: str) -> str:
    """As it stands in a pattern."""
    return re.sub(r"[][\\.+*?()|{}^$]", r"\\\g<0>", text)
