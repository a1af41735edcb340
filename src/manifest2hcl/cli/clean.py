from typing import Any

import click

from manifest2hcl.cli import exit_codes, flags
from manifest2hcl.cli.console import Console, with_console
from manifest2hcl.commands.clean import clean_files
from manifest2hcl.commands.settings_file import find_config
from manifest2hcl.core import parallel
from manifest2hcl.sources.find import is_url


@click.command(
    "clean",
    short_help="Mend manifests and .tf files in place.",
    params=[
        *flags.checking(),
        flags.switch("--all", "everything", help="Make YAML and JSON ready for yamldecode and the provider."),
        *flags.dry_runs(),
        *flags.messages(),
    ],
)
@with_console
def command(console: Console, config: str | None, isolated: bool, check: bool, diff: bool, **given: Any) -> int:
    """Mend files in place, keeping their comments and layout.

    YAML and JSON lose only what the server manages, unless --all is given. In .tf and .tofu files, everything
    fixable is mended. Exits 1 if it changed a file.

    \b
    Examples:
      manifest2hcl clean exported/
      manifest2hcl clean --diff crds.tf
    """
    if any(path == "-" or is_url(path) for path in given["paths"]):
        raise click.UsageError("clean edits files. For a pipe or a URL, use: manifest2hcl convert --to yaml")
    found = None if isolated else find_config(config)
    with console.progress("Cleaning"):
        processes = parallel.available_processes()
        changes, fixes, problems = clean_files(given, found, console.read_stdin, processes, writes=not (check or diff))
    console.notify([*fixes, *problems])
    has_problems = bool(problems)
    del fixes, problems  # They hold every object, whose memory the diff needs.
    differs = console.carry_out(changes, check=check, diff=diff, announce=True)
    return exit_codes.FAILED if has_problems else exit_codes.CHANGES_OR_ERRORS if differs else exit_codes.OK
