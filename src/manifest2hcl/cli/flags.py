"""The flags: those made from the table of options, and those that only the command line has."""

from collections.abc import Callable
from typing import Any

import click

from manifest2hcl import __version__
from manifest2hcl.settings import options as table

_ANY_PATH = click.Path(allow_dash=True, readable=False)
_REPEATABLE = (table.LIST, table.PATHS, table.ENTRIES)


class GroupedCommand(click.Command):
    """A command whose help shows its options under headings."""

    def __init__(self, *arguments: Any, groups: dict[str, list[click.Option]], **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.groups = groups
        self.params += [option for group in groups.values() for option in group]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        grouped = {option for group in self.groups.values() for option in group}
        options = [parameter for parameter in self.get_params(ctx) if isinstance(parameter, click.Option)]
        others = [option for option in options if option not in grouped]
        for heading, group in (self.groups | {"Other options": others}).items():
            with formatter.section(heading):
                formatter.write_dl([row for option in group if (row := option.get_help_record(ctx))])


def flag_for(option: table.Option) -> click.Option:
    """The command receives its value under the option's key."""
    spellings = [word for word in option.usage.split() if word.startswith("-")]
    settings: dict[str, Any] = {
        "help": option.help,
        "metavar": " ".join(option.usage.split()[len(spellings) :]) or None,
    }
    if option.form in _REPEATABLE:
        settings |= {"multiple": True, "help": f"{option.help} Repeatable."}
    if option.form == table.FLAG:
        settings["is_flag"] = True
    elif option.form == table.ENTRIES:
        settings["callback"] = _entries
    elif option.form in (table.PATH, table.PATHS):
        settings["type"] = _ANY_PATH
    elif option.form == table.TEXT and option.choices:
        settings["type"] = click.Choice(option.choices)
    return click.Option([*spellings, option.key], **settings)


def conversion_flags() -> dict[str, list[click.Option]]:
    return {heading: [flag_for(item) for item in group if item.usage] for heading, group in table.GROUPS.items()}


def _entries(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str | None]:
    entries: dict[str, str | None] = {}
    for entry in given:
        key, equals, value = entry.partition("=")
        if not equals and not key.endswith("-"):
            raise click.BadParameter(f"{entry!r} is neither KEY=VALUE nor KEY-")
        entries |= {key: value} if equals else {key[:-1]: None}
    return entries


def switch(*spellings: str, help: str, **settings: Any) -> click.Option:
    return click.Option(spellings, is_flag=True, help=help, **settings)


def paths_argument(**settings: Any) -> click.Argument:
    return click.Argument(["paths"], nargs=-1, type=_ANY_PATH, **settings)


def color() -> click.Option:
    choices = click.Choice(["auto", "always", "never"])
    return click.Option(["--color"], type=choices, default="auto", help="When to colour messages.")


def stdin_name() -> click.Option:
    explanation = "What to call standard input in messages."
    return click.Option(["--stdin-filename"], default="<stdin>", metavar="NAME", help=explanation)


def config() -> click.Option:
    explanation = "The settings file. By default, the nearest manifest2hcl.yaml."
    return click.Option(["--config"], type=click.Path(), help=explanation)


def caught_up() -> click.Option:
    return switch("--caught-up", help="Every state has been applied, so drop the moved, removed and import blocks.")


def dry_runs() -> list[click.Option]:
    return [
        switch("--check", help="Write nothing, and exit 1 if a file would change."),
        switch("--diff", help="Like --check, and show the changes."),
    ]


def messages() -> list[click.Option]:
    return [switch("-v", "--verbose", help="List every change made, with its reason."), color()]


def checking() -> list[click.Parameter]:
    """What lint and clean share."""
    return [
        paths_argument(required=True),
        click.Option(["--exclude"], multiple=True, metavar="GLOB", help="Paths to pass over. Repeatable."),
        *map(flag_for, table.options_in(table.LINT)),
        config(),
        switch("--isolated", help="Use no settings file."),
    ]


version_option: Callable[[Any], Any] = click.version_option(
    __version__, "-V", "--version", "show_version", message="%(version)s"
)
