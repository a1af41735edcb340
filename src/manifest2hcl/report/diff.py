"""Unified diffs in which the values of Secrets are hidden."""

import re
import sys
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from difflib import Match, SequenceMatcher
from functools import cached_property

from manifest2hcl.core.model import Source
from manifest2hcl.report.secret_lines import possible_secret_inputs, secret_lines
from manifest2hcl.report.terminal import printable

_CONTEXT = 3
_WINDOW = 64
_LARGEST_WINDOW = 256


def unified_diff(old: Source, new: Source) -> Iterator[str]:
    # Finding the Secrets takes the most memory, so it is over before the lines are split.
    hidden = secret_lines(old), secret_lines(new)
    before, after = _Side(old, hidden[0]), _Side(new, hidden[1])
    for number in possible_secret_inputs(old):
        before.hidden[number] = True
    yield from (f"--- {printable(old.name)}", f"+++ {printable(new.name)}")
    for hunk in _WindowedMatcher(before.lines, after.lines).get_grouped_opcodes(_CONTEXT):
        yield f"@@ -{_range(hunk[0][1], hunk[-1][2])} +{_range(hunk[0][3], hunk[-1][4])} @@"
        for action, old_start, old_end, new_start, new_end in hunk:
            if action == "equal":
                # A line that either side would hide stays hidden.
                for index in range(1, old_end - old_start + 1):
                    before.hidden[old_start + index] |= after.hidden[new_start + index]
                yield from before.show(" ", old_start, old_end)
            else:
                yield from before.show("-", old_start, old_end)
                yield from after.show("+", new_start, new_end)


class _WindowedMatcher(SequenceMatcher[str]):
    """difflib takes quadratic time on a CRD's many equal lines, so it only sees a window after each difference."""

    def __init__(self, before: list[str], after: list[str]) -> None:
        super().__init__()
        self.before, self.after = before, after

    @cached_property
    def _anchors(self) -> list[tuple[int, int]]:
        """Where the lines are that each side has exactly once."""
        counts = Counter(self.before), Counter(self.after)
        places = {line: index for index, line in enumerate(self.after) if counts[0][line] == counts[1][line] == 1}
        return [(index, places[line]) for index, line in enumerate(self.before) if line in places]

    def get_matching_blocks(self) -> list[Match]:
        before, after = self.before, self.after
        matches: list[Match] = []
        old = new = 0
        while old < len(before) and new < len(after):
            for match in [Match(0, 0, 1)] if before[old] == after[new] else self._resume(old, new):
                start, last = Match(old + match.a, new + match.b, match.size), matches[-1] if matches else None
                if last and (last.a + last.size, last.b + last.size) == start[:2]:
                    matches[-1] = last._replace(size=last.size + match.size)
                else:
                    matches.append(start)
            old, new = matches[-1].a + matches[-1].size, matches[-1].b + matches[-1].size
        return [*(match for match in matches if match.size), Match(len(before), len(after), 0)]

    def _resume(self, old: int, new: int) -> list[Match]:
        """Matches from here on, in a window that grows until the two sides are clearly in step again."""
        size = _WINDOW
        while True:
            matches = SequenceMatcher(
                None, self.before[old : old + size], self.after[new : new + size]
            ).get_matching_blocks()
            if old + size >= len(self.before) and new + size >= len(self.after):
                return matches
            if sum(match.size for match in matches) >= size // 3:
                return matches[:-1]
            if size >= _LARGEST_WINDOW:
                return self._leap(old, new) or matches
            size *= 4

    def _leap(self, old: int, new: int) -> list[Match]:
        """Past a long stretch that is new or all changed, to the nearest of the next lines that cannot be mistaken."""
        start = bisect_left(self._anchors, (old, 0))
        ahead = [Match(a - old, b - new, 1) for a, b in self._anchors[start : start + _LARGEST_WINDOW] if b >= new]
        return [min(ahead, key=lambda match: match.a + match.b)] if ahead else []


class _Side:
    def __init__(self, source: Source, hidden: bytes) -> None:
        self.hidden = bytearray(hidden)
        lines = re.split(r"\n|\r(?!\n)", source.text) if "\r" in source.text else source.text.split("\n")
        # Most lines are on both sides, and many times on each.
        self.lines = list(map(sys.intern, lines))
        if not self.lines[-1]:
            self.lines.pop()

    def show(self, sign: str, start: int, end: int) -> Iterator[str]:
        for number, line in enumerate(self.lines[start:end], start + 1):
            if self.hidden[number]:
                line = " " * (len(line) - len(line.lstrip())) + "(part of a Secret, not shown)"
            yield sign + "\t".join(map(printable, line.removesuffix("\r").split("\t")))


def _range(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"
