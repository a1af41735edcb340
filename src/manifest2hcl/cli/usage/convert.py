from typing import Any

import click

from manifest2hcl.cli.usage import options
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
def command(**given: Any) -> dict[str, Any]:
    """Convert files, folders and URLs, or standard input, to Terraform.

    A SELECTOR is KIND, KIND/NAME or KIND/NAMESPACE/NAME, with globs.

    \b
    Examples:
      manifest2hcl convert crds/ -o crds.tf
      manifest2hcl convert --helm ./chart -n shop --set 'Deployment/web:spec.replicas=${var.replicas}'
      kubectl get deploy,svc -n shop -o yaml | manifest2hcl convert --import
    """
    output = None if given["output"] == "-" else given["output"]
    if given["out_dir"] and (output or given["map_only"]):
        raise click.UsageError("--out-dir goes with neither --output nor --map-only.")
    if given["split"] and not given["out_dir"]:
        raise click.UsageError("--split needs --out-dir.")
    if (given["check"] or given["diff"]) and not (output or given["out_dir"]):
        raise click.UsageError("--check and --diff need --output or --out-dir to compare with.")
    try:
        renders_from([given])
    except ValueError as error:
        raise click.UsageError(f"{error}.") from None
    return given | {"output": output}
