from typing import Any

import click

from manifest2hcl.cli.usage import options
from manifest2hcl.settings.options import FILE_NAME, OPTIONS


@click.command(
    "sync",
    short_help=f"Run the conversions in {FILE_NAME}.",
    params=[
        options.config(),
        options.switch("--if-configured", help="Do nothing if there are no conversions, as the hook does."),
        options.flag_for(OPTIONS["force"]),
        *options.dry_runs(),
        *options.messages(),
    ],
)
def command(**given: Any) -> dict[str, Any]:
    """Run every conversion in manifest2hcl.yaml, and remove generated files whose input is gone.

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
    return given
