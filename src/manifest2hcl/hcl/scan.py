"""Find top-level blocks without parsing: python-hcl2 needs seconds for each megabyte.

This relies on top-level blocks starting in the first column, and on nothing else doing so. That holds for what we,
tfk8s and `terraform fmt` write.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from manifest2hcl.core.expressions import Expression
from manifest2hcl.hcl.literals import QUOTED_STRING, read_quoted

_START = r'\n(?:([a-z]+)((?:[ \t]+"?[\w-]+"?)*)[ \t]*)?\{'
_LINE = r'\n( *)"?([\w-]+)"?[ \t]*(?:=[ \t]*([^\n]*)|\{)'


class TopBlock(NamedTuple):
    # The block's type, then its labels. Empty for a bare map.
    header: tuple[str, ...]
    start: int
    # Up to the next block.
    text: str


def top_blocks(text: str) -> Iterator[TopBlock]:
    starts = list(re.finditer(_START, "\n" + text))
    for match, end in zip(starts, [*(match.start() for match in starts[1:]), len(text)], strict=False):
        header = (match[1], *re.findall(r"[\w-]+", match[2])) if match[1] else ()
        yield TopBlock(header, match.start(), text[match.start() : end])


def attributes(block: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """The path, by indentation, and the value of each one-line attribute. All but plain text is an Expression."""
    open_keys: list[tuple[int, str]] = []
    position, lines = 0, re.compile(_LINE)
    while line := lines.search(block, position):
        position, indent, value = line.end(), len(line[1]), (line[3] or "").strip()
        open_keys = [*(entry for entry in open_keys if entry[0] < indent), (indent, line[2])]
        if opener := re.fullmatch(r"(?:chomp\()?<<-?(\w+)", value):
            closer = re.compile(rf"\n[ \t]*{opener[1]}\s*?(?=\n)").search(block, position)
            position = closer.end() if closer else len(block)
            continue
        yield from _with_members(tuple(name for _, name in open_keys), value)


def _with_members(path: tuple[str, ...], value: str) -> Iterator[tuple[tuple[str, ...], str]]:
    literal = re.match(rf"{QUOTED_STRING}(?=\s*(?:,|#|//|$))", value)
    text = read_quoted(literal[0]) if literal else None
    yield path, Expression.of(value) if text is None else text
    if value.startswith("{"):
        # An object on one line. What is nested deeper in it is of no interest.
        flat = re.sub(rf"({QUOTED_STRING})|\{{[^{{}}]*\}}", lambda found: found[1] or "", value[1:])
        for name, member in re.findall(rf'"?([\w-]+)"?\s*=\s*({QUOTED_STRING}|[\w.]+)', flat):
            yield from _with_members((*path, name), member)
