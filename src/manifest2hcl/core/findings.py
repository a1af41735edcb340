"""What the tool has to say about the input, and the edit that would mend it."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Any, NamedTuple, TypeVar

from manifest2hcl.core.model import Manifest, Source
from manifest2hcl.core.values import Path, overlap

Item = TypeVar("Item")
Result = TypeVar("Result")


class Level(IntEnum):
    OFF = 0
    NOTE = 1
    WARNING = 2
    ERROR = 3


class Rule(NamedTuple):
    id: str
    # How much it matters to `convert`, to `lint` in YAML or JSON, and to `lint` in Terraform files.
    in_convert: Level
    in_yaml: Level
    in_manifest_resource: Level
    explanation: str
    remedy: str
    fixable: bool = False
    # For a part of a rule: the id that turns only this part off.
    part: str = ""


class Set(NamedTuple):
    value: Any
    # A new key goes behind this one, or else last.
    after: str | None = None


class Remove:
    """Take the value at the finding's path out; with no path, the whole object."""


class Rename(NamedTuple):
    """Give the member at the path another key, in the same place."""

    key: str


REMOVE = Remove()
Edit = Set | Remove | Rename


class Place(NamedTuple):
    source: Source
    offset: int | None = None
    length: int = 1


class Finding(NamedTuple):
    rule: Rule
    message: str
    manifest: Manifest | None = None
    path: Path = ()
    edit: Edit | None = None
    # For what has no path in an object, such as a syntax error.
    at: Place | None = None
    # Replaces the rule's remedy with one for this case.
    advice: str | None = None
    # This instance of the rule neither fails an apply nor drifts.
    harmless: bool = False
    # `clean` makes this edit only with --all, since someone may want the value as it is.
    on_request: bool = False
    # The object is valid, but kubernetes_manifest would store another or fail. A different resource type may not.
    is_loss: bool = False
    # An unknown field that is spelled nearly like a known one.
    is_typo: bool = False
    # Further edits to the object, which are made or vetoed together with the first.
    also: tuple[tuple[Path, Edit], ...] = ()
    # `path` in the source text, fixed before later edits can shift it.
    written_path: Path | None = None

    @property
    def edits(self) -> tuple[tuple[Path, Edit], ...]:
        return () if self.edit is None else ((self.path, self.edit), *self.also)

    def at_level(self, level: Level) -> "Finding":
        """The same finding, for a case in which it matters more or less to `convert` than its rule does."""
        return self._replace(rule=self.rule._replace(in_convert=level))

    @property
    def remedy(self) -> str:
        return self.advice if self.advice and not self.is_about_sensitive else self.rule.remedy

    @property
    def is_about_sensitive(self) -> bool:
        """If so, its message and its advice may quote what Terraform keeps out of sight."""
        hidden = self.manifest.sensitive_paths if self.manifest and self.path else ()
        return any(overlap(self.path, path) for path in hidden)

    @property
    def is_fixable(self) -> bool:
        # What the reader finds is mended by respelling, and so has neither a path nor an edit.
        return self.rule.fixable and bool(self.edit or not self.path)

    @property
    def source(self) -> Source | None:
        return self.at.source if self.at else self.manifest.document.source if self.manifest else None

    @property
    def place(self) -> Place | None:
        if self.at or not self.manifest:
            return self.at
        path = self.written_path or self.manifest.written_path(self.path)
        node = self.manifest.written_node(path or ("metadata", "name"))
        marked = node.key or node
        source = self.manifest.document.source_at(self.manifest.prefix + (path or ("metadata", "name")))
        return Place(source, marked.start, marked.end - marked.start)

    @property
    def lint_level(self) -> Level:
        level = (
            self.rule.in_manifest_resource
            if self.manifest and self.manifest.in_manifest_resource
            else self.rule.in_yaml
        )
        return min(level, Level.WARNING) if self.harmless else level


def file_finding(rule: Rule, name: str, message: str, advice: str | None = None) -> Finding:
    """About a whole file, folder or URL."""
    return Finding(rule, message, at=Place(Source(name, "")), advice=advice)


class Failure(Exception):
    """The job cannot be done, for the reasons in `findings`."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__("; ".join(finding.message for finding in findings))
        self.findings = list(findings)


def raise_on_errors(findings: list[Finding]) -> None:
    if errors := [finding for finding in findings if finding.rule.in_convert is Level.ERROR]:
        raise Failure(*errors)


def with_steps(opening: str, steps: Iterable[str]) -> str:
    return opening + "".join(f"\n{number}. {step}" for number, step in enumerate(steps, 1))


def all_or_none(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Raises Failure with the errors of every item that fails."""
    results, errors = [], []
    for item in items:
        try:
            results.append(work(item))
        except Failure as failure:
            errors += failure.findings
    if errors:
        raise Failure(*errors)
    return results


def did_you_mean(word: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    import difflib

    by_lower_case = {name.lower(): name for name in known}
    nearest = difflib.get_close_matches(word[:200].lower(), by_lower_case, n=1, cutoff=likeness)
    return f"Did you mean {by_lower_case[nearest[0]]}?" if nearest else None
