"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from manifest2hcl import __version__

Command = TypeVar("Command", bound=Callable[..., Any])


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


version_option = click.version_option(__version__, "-V", "--version", message="%(version)s")
color_option = click.option(
    "--color", type=click.Choice(["auto", "always", "never"]), default="auto", help="When to colour messages."
)
crds_option = click.option(
    "--crds", multiple=True, type=click.Path(), help="CRDs to read for scope and schema only. Repeatable."
)
namespace_option = click.option("-n", "--namespace", metavar="NAME", help="For namespaced objects that have none.")
ignore_option = click.option("--ignore", multiple=True, metavar="RULE", help="Turn a rule off. Repeatable.")
stdin_name_option = click.option(
    "--stdin-filename", default="<stdin>", metavar="NAME", help="What to call standard input in messages."
)
config_option = click.option(
    "--config", type=click.Path(), help="The settings file. By default, the nearest manifest2hcl.yaml."
)
writing_options = _together(
    click.option("--check", is_flag=True, help="Write nothing, and exit 1 if a file would change."),
    click.option("--diff", is_flag=True, help="Like --check, and show the changes."),
    click.option("-v", "--verbose", is_flag=True, help="List every change made, with its reason."),
    color_option,
)
checking_options = _together(
    click.argument("paths", nargs=-1, required=True, type=click.Path(allow_dash=True, readable=False)),
    click.option("--exclude", multiple=True, metavar="GLOB", help="Paths to pass over. Repeatable."),
    ignore_option,
    crds_option,
    namespace_option,
    config_option,
    click.option("--isolated", is_flag=True, help="Use no settings file."),
)
