import click

from manifest2hcl.cli import exit_codes, flags
from manifest2hcl.cli.console import Console, with_console
from manifest2hcl.commands.settings_file import find_config
from manifest2hcl.commands.sync import plan_sync
from manifest2hcl.core import parallel, rules
from manifest2hcl.core.findings import Failure, Finding
from manifest2hcl.settings.options import FILE_NAME, OPTIONS


@click.command(
    "sync",
    short_help=f"Run the conversions in {FILE_NAME}.",
    params=[
        click.Argument(["names"], nargs=-1, metavar="[NAME]..."),
        flags.config(),
        flags.switch("--if-configured", help="Do nothing if there are no conversions, as the hook does."),
        flags.flag_for(OPTIONS["force"]),
        flags.caught_up(),
        *flags.dry_runs(),
        *flags.messages(),
    ],
)
@with_console
def command(
    console: Console,
    config: str | None,
    names: tuple[str, ...],
    if_configured: bool,
    check: bool,
    diff: bool,
    **switches: bool,
) -> int:
    """Run the conversions in manifest2hcl.yaml, or the named ones, and remove generated files whose input is gone.

    Exits 1 if it changed a file, so that a commit hook stops for you to look.

    \b
    Example, with this in manifest2hcl.yaml:
      conversions:
        crds:
          inputs: [crds]
          output: crds.tf
    \b
      manifest2hcl sync --diff
    """
    found = find_config(config)
    if if_configured and not (found and found.values.get("conversions")):
        return exit_codes.OK
    if not found:
        message = f"there is no {FILE_NAME} in this folder or above it"
        raise Failure(Finding(rules.INVALID_SETTING, message, advice="Create one, or use --config."))
    with console.progress("Converting"):
        planned = plan_sync(found, console.read_stdin, parallel.available_processes(), names, **switches)
    console.notify(planned.findings)
    differs = console.carry_out(planned.files, check=check, diff=diff, announce=True)
    return exit_codes.CHANGES_OR_ERRORS if differs else exit_codes.OK
