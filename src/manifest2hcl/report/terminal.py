"""Findings as text for a terminal."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Level
from manifest2hcl.report.secret_lines import discreet_message, is_on_secret_line

_COLOURS = {Level.ERROR: "1;31", Level.WARNING: "1;33", Level.NOTE: "1;36", Level.OFF: "1;32"}
_BOLD, _GUTTER, _HELP = "1", "1;34", "1;36"
_EXCERPT_WIDTH = 120
_NAMES_SHOWN = 5
# A run of these is told in one line.
_SUMMARIES = {
    rules.MANAGED_OBJECT: "left out, since a controller or the cluster makes them",
    rules.SKIPPED_HOOK: "left out, since Helm runs these hooks at no install or upgrade",
    rules.EXPORTED_SECRET: "keep the output out of version control, since it holds the live values of",
    rules.OWNER_PASSED_OVER: "passed over, since they cannot have that owner",
}
Paint = Callable[[str, str], str]


def painter(colour: bool) -> Paint:
    return (lambda style, text: f"\x1b[{style}m{text}\x1b[0m") if colour else (lambda _, text: text)


def printable(text: str) -> str:
    """Users' text must not move the cursor, or start a line that a CI runner would obey."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def position(finding: Finding) -> tuple[str, int, int]:
    """File, line and column. Without a file the name is empty, and without a place in it the numbers are 0."""
    place = finding.place
    if not place:
        return "", 0, 0
    if place.offset is None or place.source.rendered:
        return place.source.name, 0, 0
    return place.source.name, *place.source.line_and_column(place.offset)


def severity(finding: Finding) -> Level:
    """In a report. A finding that has no level in lint is there because it stopped an input from being read."""
    return finding.lint_level or Level.ERROR


def subject(finding: Finding) -> str:
    if not (manifest := finding.manifest):
        return finding.message
    origin = manifest.document.source.origin_of(manifest)
    return f"{manifest.address or manifest}{f' (from {origin})' if origin else ''}: {discreet_message(finding)}"


def notices(findings: Sequence[Finding], verbose: bool, paint: Paint) -> Iterator[str]:
    """What `convert` and `clean` say on standard error."""
    told = [item for item in findings if item.message and (verbose or item.rule.in_convert > Level.OFF)]
    summaries = {} if verbose else _SUMMARIES
    for finding in told:
        if finding.rule not in summaries:
            level = finding.rule.in_convert
            yield _headline(finding, level, paint)
            if level > Level.NOTE or (finding.advice and level is Level.NOTE):
                yield _help(finding, "  ", paint)
    for rule, summary in summaries.items():
        if names := [str(finding.manifest) for finding in told if finding.rule is rule]:
            yield _headline(Finding(rule, f"{summary}: {', '.join(names)}"), Level.NOTE, paint)


def lint_report(findings: Sequence[Finding], paint: Paint) -> Iterator[str]:
    for finding in findings:
        yield _headline(finding, severity(finding), paint, fixable=finding.is_fixable)
        gutter = " " * (len(str(position(finding)[1])) + 1)
        yield from _excerpt(finding, gutter, paint)
        yield _help(finding, f"{gutter}{paint(_GUTTER, '=')} ", paint)
        yield ""
    counts = Counter(map(severity, findings))
    if totals := [
        count_of(counts[level], level.name.lower()) for level in (Level.ERROR, Level.WARNING) if counts[level]
    ]:
        yield f"Found {' and '.join(totals)}."
    if fixable := [finding for finding in findings if finding.is_fixable]:
        flag = "" if all(rules.is_mended_by_default(finding) for finding in fixable) else " --all"
        yield f"[{paint(_HELP, '*')}] {len(fixable)} fixable with `manifest2hcl clean{flag}`."


def unchecked_summary(addresses: Sequence[str]) -> Iterator[str]:
    if addresses:
        names = ", ".join([*addresses[:_NAMES_SHOWN], *(["..."] if addresses[_NAMES_SHOWN:] else [])])
        yield f"{count_of(len(addresses), 'resource')} could not be checked from the source: {printable(names)}"
        yield "To check all, run: terraform plan -out=plan && terraform show -json plan | manifest2hcl lint -"


def count_of(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _headline(finding: Finding, level: Level, paint: Paint, *, fixable: bool = False) -> str:
    file, line, column = position(finding)
    where = paint(_BOLD, printable(file)) + (f":{line}:{column}: " if line else ": ") if file else ""
    label = paint(_COLOURS[level], f"{level.name.lower() if level else 'changed'}[{finding.rule.id}]")
    mark = f" [{paint(_HELP, '*')}]" if fixable else ""
    return f"{where}{label}{mark} {printable(subject(finding))}"


def _help(finding: Finding, lead: str, paint: Paint) -> str:
    return f"{lead}{paint(_HELP, 'help')}: " + "\n    ".join(map(printable, finding.remedy.split("\n")))


def _excerpt(finding: Finding, gutter: str, paint: Paint) -> Iterator[str]:
    place, (_, number, column) = finding.place, position(finding)
    if not place or not number or is_on_secret_line(finding, place):
        return
    # Cut from the text and not from the line, which may be megabytes long.
    line_start = (place.offset or 0) - column + 1
    start = max(0, column - _EXCERPT_WIDTH // 2) if column > _EXCERPT_WIDTH * 3 // 4 else 0
    excerpt = place.source.text[line_start + start : line_start + start + _EXCERPT_WIDTH]
    line, column = excerpt.partition("\n")[0].partition("\r")[0].replace("\t", " "), column - 1 - start
    margin = " " * len(printable(line[:column]))
    marks = "^" * max(1, len(printable(line[column : column + place.length])))
    yield paint(_GUTTER, f"{gutter}|")
    yield f"{paint(_GUTTER, f'{number} |')} {printable(line)}"
    yield f"{paint(_GUTTER, f'{gutter}|')} {margin}{paint(_COLOURS[severity(finding)], marks)}"
