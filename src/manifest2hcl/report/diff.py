"""Unified diffs in which the values of Secrets are hidden."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from manifest2hcl.model import Source
from manifest2hcl.report.secrecy import secret_lines
from manifest2hcl.report.text import printable

_CONTEXT = 3


def unified_diff(old: Source, new: Source) -> Iterator[str]:
    before, after = _Side(old), _Side(new)
    yield from (f"--- {printable(old.name)}", f"+++ {printable(new.name)}")
    for hunk in SequenceMatcher(None, before.lines, after.lines).get_grouped_opcodes(_CONTEXT):
        yield f"@@ -{_range(hunk[0][1], hunk[-1][2])} +{_range(hunk[0][3], hunk[-1][4])} @@"
        for action, old_start, old_end, new_start, new_end in hunk:
            if action == "equal":
                # A line that either side would hide stays hidden.
                before.hidden |= {n - new_start + old_start for n in after.hidden if new_start < n <= new_end}
                yield from before.show(" ", old_start, old_end)
            else:
                yield from before.show("-", old_start, old_end)
                yield from after.show("+", new_start, new_end)


class _Side:
    def __init__(self, source: Source) -> None:
        self.lines = source.text.removesuffix("\n").split("\n") if source.text else []
        self.hidden = secret_lines(source)

    def show(self, sign: str, start: int, end: int) -> Iterator[str]:
        for number, line in enumerate(self.lines[start:end], start + 1):
            if number in self.hidden:
                line = " " * (len(line) - len(line.lstrip())) + "(part of a Secret, not shown)"
            yield sign + "\t".join(map(printable, line.removesuffix("\r").split("\t")))


def _range(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"
