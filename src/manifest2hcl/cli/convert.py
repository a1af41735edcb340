from typing import Any

import click

from manifest2hcl import cli
from manifest2hcl.cli import options
from manifest2hcl.cli.console import Console, with_console
from manifest2hcl.commands.convert import plan
from manifest2hcl.commands.job import Job
from manifest2hcl.core import parallel
from manifest2hcl.settings.model import settings_from

_INPUT = click.Path(allow_dash=True, readable=False)


def _entries(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str | None]:
    entries: dict[str, str | None] = {}
    for entry in given:
        key, equals, value = entry.partition("=")
        if not equals and not key.endswith("-"):
            raise click.BadParameter(f"{entry!r} is neither KEY=VALUE nor KEY-")
        entries |= {key: value} if equals else {key[:-1]: None}
    return entries


@click.command("convert", short_help="Convert manifests to HCL, YAML or JSON.")
@click.argument("paths", nargs=-1, type=_INPUT, metavar="[PATH|URL|-]...")
@click.option("-f", "--file", "files", multiple=True, type=_INPUT, help="An input, as tfk8s takes it.")
@click.option("-o", "--output", type=click.Path(allow_dash=True), help="Write to this file, not standard output.")
@click.option("--out-dir", type=click.Path(file_okay=False), help="Write one file for each input file.")
@click.option("--to", type=click.Choice(["hcl", "yaml", "json"]), default="hcl", help="The output format.")
@options.namespace_option
@options.crds_option
@click.option("--include", multiple=True, metavar="SELECTOR", help="Emit only these objects. Repeatable.")
@click.option("--exclude", multiple=True, metavar="SELECTOR", help="Leave these objects out. Repeatable.")
@click.option("--label", "labels", multiple=True, callback=_entries, metavar="K=V|K-", help="Set or remove a label.")
@click.option(
    "--annotation", "annotations", multiple=True, callback=_entries, metavar="K=V|K-", help="The same, for annotations."
)
@click.option("--pod-templates", is_flag=True, help="Give pod templates those labels and annotations too.")
@click.option("--patch", "patches", multiple=True, type=_INPUT, help="Label and annotation patches. Repeatable.")
@click.option("--owner", metavar="KIND/NAME", help="Add an ownerReference to this object.")
@click.option("--owner-uid", metavar="UID", help="The owner's live uid, for YAML and JSON.")
@click.option("--controller", is_flag=True, help="Mark the owner as the controller.")
@click.option("--block-owner-deletion", is_flag=True, help="Set blockOwnerDeletion on the reference.")
@click.option("--retain", multiple=True, metavar="SELECTOR", help="Create and update these, but never delete them.")
@click.option("--var", "vars", multiple=True, metavar="NAME", help="Make ${NAME} a Terraform variable. Repeatable.")
@click.option("--import", "import", is_flag=True, help="Add import blocks, to adopt live objects.")
@click.option("--resource", type=click.Choice(["manifest", "kubectl"]), help="kubernetes_manifest or kubectl_manifest.")
@click.option("--secrets", type=click.Choice(["typed", "manifest"]), help="With manifest, plans print Secret values.")
@click.option("--name-template", metavar="JINJA", help="Resource names, such as '{{ kind | snake }}_{{ name }}'.")
@click.option("-p", "--provider", metavar="kubernetes.ALIAS", help="The provider for every block.")
@click.option("--kubectl-provider", metavar="kubectl.ALIAS", help="The provider for kubectl_manifest.")
@click.option("-M", "--map-only", is_flag=True, help="Print bare HCL maps, Secrets included.")
@click.option("-s", "--strip", is_flag=True, expose_value=False, help="Accepted for tfk8s; always on.")
@click.option("-Q", "--strip-key-quotes", is_flag=True, expose_value=False, help="Accepted for tfk8s; always on.")
@options.ignore_option
@options.stdin_name_option
@options.writing_options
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
      helm template shop ./chart | manifest2hcl convert -n shop
      kubectl get deploy,svc -n shop -o yaml | manifest2hcl convert --import
    """
    output = None if output == "-" else output
    if out_dir and (output or settings["map_only"]):
        raise click.UsageError("--out-dir goes with neither --output nor --map-only.")
    if (check or diff) and not (output or out_dir):
        raise click.UsageError("--check and --diff need --output or --out-dir to compare with.")
    inputs = [*files, *paths] or ([] if patches else ["-"])
    with console.progress("Converting"):
        job = Job(settings_from(settings), inputs, patches, crds, output, out_dir)
        planned = plan(job, console.read_stdin, parallel.available_processes())
    console.notify(planned.findings)
    console.out_bytes(planned.stdout)
    differs = console.carry_out(planned.files, check=check, diff=diff, announce=console.verbose)
    return cli.CHANGES_OR_ERRORS if differs and (check or diff) else cli.OK
