import sys

import click

from manifest2hcl.cli import exit_codes, flags
from manifest2hcl.cli.console import Console, with_console
from manifest2hcl.cluster.client import Client, connected
from manifest2hcl.commands.adopt import Adoption, make_transfers, plan_adoption, retire
from manifest2hcl.read.objects import state_in
from manifest2hcl.report.terminal import count_of, printable
from manifest2hcl.sources.load import load


@click.command("adopt", short_help="Make Terraform the only manager of imported objects.", params=[flags.color()])
@click.argument("state", type=click.Path(allow_dash=True, readable=False))
@click.option("--context", required=True, metavar="NAME", help="The kubectl context of the state's cluster.")
@click.option("--yes", is_flag=True, help="Go ahead without asking.")
@with_console
def command(console: Console, state: str, context: str, yes: bool) -> int:
    """Finish an import: give Terraform the fields of Helm and kubectl, and retire the Helm releases that it holds.

    STATE is what `terraform show -json` prints, or - for standard input. The command shows what it will do, and
    asks. It exits 1 if anything is left to do.

    \b
    Example:
      terraform show -json | manifest2hcl adopt - --context staging
    """
    source = console.read_stdin() if state == "-" else load(state)
    document = state_in(source, "Run: terraform show -json | manifest2hcl adopt - --context NAME")
    with connected(context) as client:
        with console.progress("Reading the cluster"):
            adoption = plan_adoption(client, document)
        console.out_lines(map(printable, adoption.lines()))
        console.notify(adoption.findings)
        if not adoption.transfers and not adoption.releases:
            console.out_lines(["There is nothing to do."])
        elif not yes and not _agrees(console, context):
            console.say(["Nothing was changed. To go ahead without being asked, add --yes."])
            return exit_codes.CHANGES_OR_ERRORS
        elif not _carry_out(console, client, adoption):
            return exit_codes.CHANGES_OR_ERRORS
    return exit_codes.CHANGES_OR_ERRORS if adoption.findings else exit_codes.OK


def _carry_out(console: Console, client: Client, adoption: Adoption) -> bool:
    with console.progress("Taking over"):
        failures = make_transfers(client, adoption)
    console.notify(failures)
    console.out_lines([f"Took over {count_of(len(adoption.transfers) - len(failures), 'object')}."])
    if failures and adoption.releases:
        console.say(["No Helm release is retired until all objects are taken over."])
    if failures:
        return False
    for release in adoption.releases:
        path = retire(client, release)
        console.out_lines([printable(f"Retired {release}. Its records may hold passwords, and are in {path}")])
    return True


def _agrees(console: Console, context: str) -> bool:
    has_keyboard = bool(sys.stdin and sys.stdin.isatty())
    if not has_keyboard and not sys.stderr.isatty():
        return False
    try:
        # The state may have come through standard input.
        with sys.stdin if has_keyboard else open("/dev/tty") as terminal:
            console.say([printable(f'Do this in the cluster of "{context}"? [y/N]')])
            return terminal.readline().strip().lower() in ("y", "yes")
    except (OSError, UnicodeDecodeError):
        return False
