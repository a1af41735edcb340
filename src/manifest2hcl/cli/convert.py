from typing import Any

import click

from manifest2hcl import cli
from manifest2hcl.cli import options
from manifest2hcl.cli.console import Console, with_console
from manifest2hcl.commands.convert import plan
from manifest2hcl.commands.job import Job
from manifest2hcl.core import parallel
from manifest2hcl.settings.model import settings_from
from manifest2hcl.settings.renders import renders_from


def _groups() -> dict[str, list[click.Option]]:
    groups = options.conversion_flags()
    groups["Input"].append(options.stdin_name())
    groups["Output"] += options.dry_runs()
    groups["Messages"] += options.messages()
    groups["As in tfk8s"] = [
        click.Option(["-f", "--file", "files"], multiple=True, metavar="PATH", help="An input. Repeatable."),
        options.switch("-s", "--strip", expose_value=False, help="Accepted; always on."),
        options.switch("-Q", "--strip-key-quotes", expose_value=False, help="Accepted; always on."),
    ]
    return groups


@click.command(
    "convert",
    cls=options.GroupedCommand,
    short_help="Convert manifests to HCL, YAML or JSON.",
    params=[options.paths_argument(metavar="[PATH|URL|-]...")],
    groups=_groups(),
)
@options.version_option
@with_console
def command(
    console: Console,
    paths: tuple[str, ...],
    files: tuple[str, ...],
    patches: tuple[str, ...],
    crds: tuple[str, ...],
    output: str | None,
    out_dir: str | None,
    check: bool,
    diff: bool,
    **settings: Any,
) -> int:
    """Convert files, folders and URLs, or standard input, to Terraform.

    A SELECTOR is KIND, KIND/NAME or KIND/NAMESPACE/NAME, with globs.

    \b
    Examples:
      manifest2hcl convert crds/ -o crds.tf
      manifest2hcl convert --helm ./chart -n shop --set 'Deployment/web:spec.replicas=${var.replicas}'
      kubectl get deploy,svc -n shop -o yaml | manifest2hcl convert --import
    """
    output = None if output == "-" else output
    if out_dir and (output or settings["map_only"]):
        raise click.UsageError("--out-dir goes with neither --output nor --map-only.")
    if settings["split"] and not out_dir:
        raise click.UsageError("--split needs --out-dir.")
    if (check or diff) and not (output or out_dir):
        raise click.UsageError("--check and --diff need --output or --out-dir to compare with.")
    try:
        renders = renders_from([settings])
    except ValueError as error:
        raise click.UsageError(f"{error}.") from None
    inputs = [*files, *paths] or ([] if patches or any(renders) else ["-"])
    with console.progress("Converting"):
        job = Job(
            settings_from(settings), inputs, patches, crds, output, out_dir, renders=renders, state=settings["state"]
        )
        planned = plan(job, console.read_stdin, parallel.available_processes())
    console.notify(planned.findings)
    console.out_bytes(planned.stdout)
    differs = console.carry_out(planned.files, check=check, diff=diff, announce=console.verbose)
    return cli.CHANGES_OR_ERRORS if differs and (check or diff) else cli.OK
