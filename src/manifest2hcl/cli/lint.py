import sys
from collections.abc import Iterable
from typing import Any

import click

from manifest2hcl.cli import exit_codes, flags
from manifest2hcl.cli.console import Console, with_console
from manifest2hcl.commands.lint import lint_files
from manifest2hcl.commands.settings_file import find_config
from manifest2hcl.core import parallel
from manifest2hcl.core.findings import Finding, Level
from manifest2hcl.core.values import dig
from manifest2hcl.report.terminal import lint_report, unchecked_summary

_FORMATS = ("text", "json", "github", "gitlab", "junit", "sarif")


@click.command(
    "lint",
    short_help="Report what would fail, drift or surprise.",
    params=[*flags.checking(), flags.stdin_name(), flags.color()],
)
@click.option("--var", "vars", multiple=True, metavar="NAME", help="Treat ${NAME} as unknown. Repeatable.")
@click.option("--context", metavar="NAME", help="Also ask the cluster of this kubectl context, by dry run.")
@click.option("--generated", is_flag=True, help="Also read the Terraform files that manifest2hcl generated.")
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
@click.option("--output-format", type=click.Choice(_FORMATS), default="text", help="The report's form.")
@with_console
def command(
    console: Console, config: str | None, isolated: bool, strict: bool, output_format: str, **given: Any
) -> int:
    """Check manifests, the Kubernetes resources in Terraform files, and plans. Only --context needs a cluster.

    Turn a rule off for one line with the comment `# manifest2hcl: ignore[RULE]`.

    \b
    Examples:
      manifest2hcl lint .
      manifest2hcl lint --strict --output-format github manifests/
      manifest2hcl lint --context staging manifests/
    """
    found = None if isolated else find_config(config)
    with console.progress("Checking"):
        findings, unchecked, has_unread_files, not_asked = lint_files(
            given, found, console.read_stdin, parallel.available_processes()
        )
    console.out_lines(_report(findings, output_format, console))
    # The other formats are for programs, which expect nothing else on standard output.
    (console.out_lines if output_format == "text" else console.say)([*unchecked_summary(unchecked), *not_asked])
    if has_unread_files:
        return exit_codes.FAILED
    threshold = Level.WARNING if strict or (found and dig(found.values, "lint", "strict")) else Level.ERROR
    return (
        exit_codes.CHANGES_OR_ERRORS if any(finding.lint_level >= threshold for finding in findings) else exit_codes.OK
    )


def _report(findings: list[Finding], output_format: str, console: Console) -> Iterable[str]:
    if output_format == "text":
        return lint_report(findings, console.painter(sys.stdout))
    from manifest2hcl.report import machine

    return filter(None, [machine.WRITERS[output_format](findings)])
