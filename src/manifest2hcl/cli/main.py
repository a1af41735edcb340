"""Parse the command line, and run the command. Only that command's module is imported."""

import importlib
import os

import click

from manifest2hcl.cli import exit_codes, redirection
from manifest2hcl.cli.flags import version_option

_COMMANDS = ("convert", "lint", "clean", "sync", "adopt", "rules")
_COMPLETION = "_MANIFEST2HCL_COMPLETE"


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(f"manifest2hcl.cli.{cmd_name}").command if cmd_name in _COMMANDS else None


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@version_option
def group() -> None:
    """Turn Kubernetes manifests into Terraform that applies the first time and plans clean.

    \b
    Example:
      manifest2hcl convert crds/ -o crds.tf

    Exit codes: 0 fine; 1 lint errors, a stale output or rewritten files; 2 the job could not be done.
    """


def main(arguments: list[str]) -> int:
    code = exit_codes.FAILED
    try:
        code = _run(arguments)
    finally:
        if code == exit_codes.FAILED and redirection.is_regular_file() and _prints_hcl(arguments):
            redirection.mark_as_failed()
    return code


def _prints_hcl(arguments: list[str]) -> bool:
    """The command line may be what is wrong, so it is read leniently."""
    context = click.Context(group)
    if not (arguments[:1] == ["convert"] and (command := group.get_command(context, "convert"))):
        return redirection.redirected_terraform_file() is not None
    lenient = command.make_context("convert", arguments[1:], resilient_parsing=True, ignore_unknown_options=True)
    given = lenient.params
    return given.get("to") in (None, "hcl") and given.get("output") in (None, "-") and not given.get("out_dir")


def _run(arguments: list[str]) -> int:
    """Unlike `group.main`, it lets Ctrl-C and a closed pipe reach the caller without a word."""
    try:
        if instruction := os.environ.get(_COMPLETION):
            from click.shell_completion import shell_complete

            return shell_complete(group, {}, "manifest2hcl", _COMPLETION, instruction)
        with group.make_context("manifest2hcl", arguments) as context:
            return int(group.invoke(context))
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.ClickException as error:
        error.show()
        return exit_codes.FAILED
