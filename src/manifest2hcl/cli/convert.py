from typing import Any

import click

from manifest2hcl.cli import exit_codes, flags
from manifest2hcl.cli.console import Console, with_console
from manifest2hcl.cli.redirection import redirected_terraform_file
from manifest2hcl.commands.convert import plan
from manifest2hcl.commands.job import Job
from manifest2hcl.core import parallel
from manifest2hcl.settings.model import settings_from
from manifest2hcl.settings.renders import renders_from


def _groups() -> dict[str, list[click.Option]]:
    groups = flags.conversion_flags()
    groups["Input"].append(flags.stdin_name())
    groups["Output"].append(flags.switch("--eject", help="Write Terraform to keep and edit by hand."))
    groups["Output"] += [flags.caught_up(), *flags.dry_runs()]
    groups["Messages"] += flags.messages()
    groups["As in tfk8s"] = [
        click.Option(["-f", "--file", "files"], multiple=True, metavar="PATH", help="An input. Repeatable."),
        flags.switch("-s", "--strip", expose_value=False, help="Accepted; always on."),
        flags.switch("-Q", "--strip-key-quotes", expose_value=False, help="Accepted; always on."),
    ]
    return groups


@click.command(
    "convert",
    cls=flags.GroupedCommand,
    short_help="Convert manifests to HCL, YAML or JSON.",
    params=[flags.paths_argument(metavar="[PATH|URL|-]...")],
    groups=_groups(),
)
@flags.version_option
@with_console
def command(console: Console, check: bool, diff: bool, **given: Any) -> int:
    """Convert files, folders and URLs, or standard input, to Terraform.

    A SELECTOR is KIND, KIND/NAME or KIND/NAMESPACE/NAME, with globs.

    \b
    Examples:
      manifest2hcl convert crds/ -o crds.tf
      manifest2hcl convert --helm ./chart -n shop --set 'Deployment/web:spec.replicas=${var.replicas}'
      kubectl get deploy,svc -n shop -o yaml | manifest2hcl convert --import
    """
    job = _job(given)
    if (check or diff) and not (job.output or job.out_dir):
        raise click.UsageError("--check and --diff need --output or --out-dir to compare with.")
    with console.progress("Converting"):
        planned = plan(job, console.read_stdin, parallel.available_processes(), redirected_terraform_file())
    console.notify(planned.findings)
    console.out_bytes(planned.stdout)
    differs = console.carry_out(planned.files, check=check, diff=diff, announce=console.verbose)
    return exit_codes.CHANGES_OR_ERRORS if differs and (check or diff) else exit_codes.OK


def _job(given: dict[str, Any]) -> Job:
    output, out_dir = None if given["output"] == "-" else given["output"], given["out_dir"]
    if out_dir and (output or given["map_only"]):
        raise click.UsageError("--out-dir goes with neither --output nor --map-only.")
    if given["split"] and not out_dir:
        raise click.UsageError("--split needs --out-dir.")
    try:
        renders = renders_from([given | {"namespace": None}])
    except ValueError as error:
        raise click.UsageError(f"{error}.") from None
    inputs = [*given["files"], *given["paths"]] or ([] if given["patches"] or any(renders) else ["-"])
    settings = settings_from(given)
    return Job(
        settings, inputs, given["patches"], given["crds"], output, out_dir, renders=renders, state=given["state"]
    )
