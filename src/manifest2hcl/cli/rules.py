from manifest2hcl import cli
from manifest2hcl.cli.console import Console, with_console
from manifest2hcl.core.rules import RULES
from manifest2hcl.report import reference


@with_console
def command(console: Console, rule_id: str | None) -> int:
    console.out(f"{reference.explanation(RULES[rule_id]) if rule_id else reference.listing()}\n")
    return cli.OK
