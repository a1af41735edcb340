"""What comes before what, without a cycle."""

from collections.abc import Iterable, Iterator
from graphlib import TopologicalSorter

from manifest2hcl.terraform.subject import Subject


class Graph:
    def __init__(self) -> None:
        # Dicts serve as ordered sets.
        self._before: dict[Subject, dict[Subject, None]] = {}
        self._needed: set[Subject] = set()

    def follow(self, subject: Subject, other: Subject) -> bool:
        """Put `subject` after `other`, unless that would close a cycle."""
        if other is subject or (subject in self._needed and subject in self.prerequisites(other)):
            return False
        self._needed.add(other)
        self._before.setdefault(subject, {})[other] = None
        return True

    def follow_all(self, subject: Subject, others: Iterable[Subject]) -> None:
        for other in others:
            self.follow(subject, other)

    def release(self, subject: Subject, other: Subject) -> None:
        del self._before[subject][other]

    def direct(self, subject: Subject) -> list[Subject]:
        return list(self._before.get(subject, ()))

    def prerequisites(self, subject: Subject) -> Iterator[Subject]:
        """Everything that must exist before it, however indirectly."""
        seen, queue = set(), [subject]
        while queue:
            for other in self._before.get(queue.pop(), ()):
                if other not in seen:
                    seen.add(other)
                    queue.append(other)
                    yield other

    def reduced(self) -> dict[Subject, list[Subject]]:
        """Without the edges that others imply."""
        # Each object that others follow has a bit, so that a set of them is one integer.
        inner = {subject: self._before.get(subject, {}) for subject in self._needed}
        bits: dict[Subject, int] = {}
        reach: dict[Subject, int] = {}

        def implied_by(others: Iterable[Subject]) -> int:
            mask = 0
            for other in others:
                mask |= reach[other]
            return mask

        for index, subject in enumerate(TopologicalSorter(inner).static_order()):
            bits[subject] = index
            reach[subject] = implied_by(inner[subject]) | sum(1 << bits[other] for other in inner[subject])
        edges = {}
        for subject, others in self._before.items():
            implied = implied_by(others)
            edges[subject] = [other for other in others if not implied >> bits[other] & 1]
        return edges
