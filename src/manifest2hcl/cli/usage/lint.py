from typing import Any

import click

from manifest2hcl.cli.usage import options

_FORMATS = ("text", "json", "github", "gitlab", "junit", "sarif")


@click.command(
    "lint",
    short_help="Report what would fail, drift or surprise.",
    params=[*options.checking(), options.stdin_name(), options.color()],
)
@click.option("--var", "vars", multiple=True, metavar="NAME", help="Treat ${NAME} as unknown. Repeatable.")
@click.option("--generated", is_flag=True, help="Also read the Terraform files that manifest2hcl generated.")
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
@click.option("--output-format", type=click.Choice(_FORMATS), default="text", help="The report's form.")
def command(**given: Any) -> dict[str, Any]:
    """Check manifests, the Kubernetes resources in Terraform files, and plans. Needs no cluster.

    Turn a rule off for one line with the comment `# manifest2hcl: ignore[RULE]`.

    \b
    Examples:
      manifest2hcl lint .
      manifest2hcl lint --strict --output-format github manifests/
    """
    return given
