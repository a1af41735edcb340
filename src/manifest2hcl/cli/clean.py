from typing import Any

from manifest2hcl import cli, linting
from manifest2hcl.cli.console import Console, with_console
from manifest2hcl.commands.lint_inputs import gather
from manifest2hcl.commands.settings_file import Config, find_config
from manifest2hcl.core import parallel
from manifest2hcl.sources.load import decode, encode_like
from manifest2hcl.sources.module_files import ModuleFiles
from manifest2hcl.sources.write import Change, changed_meanwhile, existing_bytes, obstacle


@with_console
def command(
    console: Console, config: str | None, isolated: bool, everything: bool, check: bool, diff: bool, **request: Any
) -> int:
    found = None if isolated else find_config(config)
    changes, has_problems = _plan(console, request, found, everything, writes=not (check or diff))
    differs = console.carry_out(changes, check=check, diff=diff, announce=True)
    return cli.FAILED if has_problems else cli.CHANGES_OR_ERRORS if differs else cli.OK


def _plan(
    console: Console, request: dict[str, Any], config: Config | None, everything: bool, *, writes: bool
) -> tuple[list[Change], bool]:
    """The objects and findings end with this call, which leaves their memory to the diff."""
    with console.progress("Cleaning"):
        sources, crds, settings, usage, problems = gather(request, config, console.read_stdin)
        processes = parallel.available_processes()
        cleaned = linting.clean(sources, crds, settings, everything, processes, usage, ModuleFiles(sources))
    problems += cleaned.problems
    changes = []
    for source, text in cleaned.texts.items():
        old = existing_bytes(source.name) or b""
        change = Change(source.name, old, encode_like(old, text))
        if decode(source.name, old).text != source.text:
            problems.append(changed_meanwhile(source.name))
        elif writes and (problem := obstacle(change)):
            problems.append(problem)
        else:
            changes.append(change)
    mended = {change.path for change in changes}
    console.notify([*(fix for fix in cleaned.fixes if fix.source and fix.source.name in mended), *problems])
    return changes, bool(problems)
