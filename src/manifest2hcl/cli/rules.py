import click

from manifest2hcl.cli import exit_codes
from manifest2hcl.cli.console import Console, with_console
from manifest2hcl.core.rules import PARTS, RULES
from manifest2hcl.report import reference
from manifest2hcl.settings.model import known_rule


def _complete(_context: click.Context, _argument: click.Parameter, start: str) -> list[str]:
    return [rule_id for rule_id in RULES if rule_id.startswith(start)]


@click.command("rules", short_help="List the findings, or explain one.")
@click.argument("rule_id", required=False, metavar="[ID]", shell_complete=_complete)
@with_console
def command(console: Console, rule_id: str | None) -> int:
    """List every kind of finding, or explain one.

    \b
    Example:
      manifest2hcl rules empty-value
    """
    try:
        text = reference.explanation((RULES | PARTS)[known_rule(rule_id)]) if rule_id else reference.listing()
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    console.out(f"{text}\n")
    return exit_codes.OK
