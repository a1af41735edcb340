from typing import Any

import click

from manifest2hcl.cli.usage import options
from manifest2hcl.sources.find import is_url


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
def command(**given: Any) -> dict[str, Any]:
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
    return given
