import sys
from collections.abc import Iterable
from typing import Any

from manifest2hcl import cli, linting
from manifest2hcl.cli.console import Console, with_console
from manifest2hcl.commands.lint_inputs import gather
from manifest2hcl.commands.settings_file import find_config
from manifest2hcl.core import parallel
from manifest2hcl.core.findings import Finding, Level
from manifest2hcl.core.values import dig
from manifest2hcl.report.text import lint_report, unchecked_summary
from manifest2hcl.sources.module_files import ModuleFiles


@with_console
def command(
    console: Console, config: str | None, isolated: bool, strict: bool, output_format: str, **request: Any
) -> int:
    found = None if isolated else find_config(config)
    with console.progress("Checking"):
        sources, crds, settings, usage, problems = gather(request, found, console.read_stdin)
        report = linting.lint(sources, crds, settings, parallel.available_processes(), usage, ModuleFiles(sources))
    findings = [*problems, *report.findings]
    console.out_lines(_report(findings, output_format, console))
    # The other formats are for programs, which expect nothing else on standard output.
    (console.out_lines if output_format == "text" else console.say)(unchecked_summary(report.unchecked))
    if problems or any(finding.rule in linting.UNPARSED for finding in findings):
        return cli.FAILED
    threshold = Level.WARNING if strict or (found and dig(found.values, "lint", "strict")) else Level.ERROR
    return cli.CHANGES_OR_ERRORS if any(finding.lint_level >= threshold for finding in findings) else cli.OK


def _report(findings: list[Finding], output_format: str, console: Console) -> Iterable[str]:
    if output_format == "text":
        return lint_report(findings, console.painter(sys.stdout))
    from manifest2hcl.report import machine

    return filter(None, [machine.WRITERS[output_format](findings)])
