from typing import Any

import click

from manifest2hcl.core.rules import RULES
from manifest2hcl.settings.model import known_rule


def _complete(_context: click.Context, _argument: click.Parameter, start: str) -> list[str]:
    return [rule_id for rule_id in RULES if rule_id.startswith(start)]


@click.command("rules", short_help="List the findings, or explain one.")
@click.argument("rule_id", required=False, metavar="[ID]", shell_complete=_complete)
def command(rule_id: str | None) -> dict[str, Any]:
    """List every kind of finding, or explain one.

    \b
    Example:
      manifest2hcl rules empty-value
    """
    try:
        return {"rule_id": rule_id and known_rule(rule_id)}
    except ValueError as error:
        raise click.UsageError(str(error)) from None
