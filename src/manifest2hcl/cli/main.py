"""Parse the command line, and run the command."""

import importlib
from typing import Any

from manifest2hcl.core import parallel

# What a typical run of each command imports. That takes about as long as importing click, so the two go side by side.
_NEEDED = {
    "convert": ("cli.convert", "terraform.module", "emit.files"),
    "sync": ("cli.sync", "terraform.module", "emit.files"),
    "lint": ("cli.lint",),
    "clean": ("cli.clean",),
}


def main(arguments: list[str]) -> int:
    def import_needed() -> None:
        for module in _NEEDED[arguments[0]]:
            importlib.import_module(f"manifest2hcl.{module}")

    meanwhile = import_needed if arguments and arguments[0] in _NEEDED else None
    [parsed] = parallel.spread(_parse, [arguments], [0], parallel.available_processes(), meanwhile)
    if isinstance(parsed, int):
        return parsed
    name, options = parsed
    code: int = importlib.import_module(f"manifest2hcl.cli.{name}").command(**options)
    return code


def _parse(arguments: list[str]) -> tuple[str, dict[str, Any]] | int:
    from manifest2hcl.cli.usage import parse

    return parse(arguments)
