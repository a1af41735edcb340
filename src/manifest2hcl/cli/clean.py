from typing import Any

import click

from manifest2hcl import cli, linting
from manifest2hcl.cli import options
from manifest2hcl.cli.console import Console, with_console
from manifest2hcl.commands.lint_inputs import gather
from manifest2hcl.commands.settings_file import find_config
from manifest2hcl.core import parallel, rules
from manifest2hcl.sources.find import is_url
from manifest2hcl.sources.load import encode_like
from manifest2hcl.sources.write import Change, existing_bytes


@click.command(
    "clean",
    short_help="Mend manifests and .tf files in place.",
    params=[
        *options.checking(),
        options.switch("--all", "everything", help="Make YAML and JSON ready for yamldecode and the provider."),
        *options.dry_runs(),
        *options.messages(),
    ],
)
@with_console
def command(
    console: Console, config: str | None, isolated: bool, everything: bool, check: bool, diff: bool, **request: Any
) -> int:
    """Mend files in place, keeping their comments and layout.

    YAML and JSON lose only what the server manages, unless --all is given. In .tf and .tofu files, everything
    fixable is mended. Exits 1 if it changed a file.

    \b
    Examples:
      manifest2hcl clean exported/
      manifest2hcl clean --diff crds.tf
    """
    if any(path == "-" or is_url(path) for path in request["paths"]):
        raise click.UsageError("clean edits files. For a pipe or a URL, use: manifest2hcl convert --to yaml")
    found = None if isolated else find_config(config)
    with console.progress("Cleaning"):
        sources, crds, settings, problems = gather(request, found, console.read_stdin)
        cleaned = linting.clean(sources, crds, settings, everything, parallel.available_processes())
    # An encrypted file is not ours to mend, and no reason to stop a commit.
    problems += [problem for problem in cleaned.problems if problem.rule is not rules.ENCRYPTED_FILE]
    console.notify([*cleaned.fixes, *problems])
    changes = []
    for source, text in cleaned.texts.items():
        old = existing_bytes(source.name) or b""
        changes.append(Change(source.name, old, encode_like(old, text)))
    differs = console.carry_out(changes, check=check, diff=diff, announce=True)
    return cli.FAILED if problems else cli.CHANGES_OR_ERRORS if differs else cli.OK
