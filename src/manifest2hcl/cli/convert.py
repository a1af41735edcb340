from typing import Any

from manifest2hcl import cli
from manifest2hcl.cli.console import Console, with_console
from manifest2hcl.commands.convert import plan
from manifest2hcl.commands.job import Job
from manifest2hcl.core import parallel
from manifest2hcl.settings.model import settings_from
from manifest2hcl.settings.renders import renders_from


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
    renders = renders_from([settings])
    inputs = [*files, *paths] or ([] if patches or any(renders) else ["-"])
    with console.progress("Converting"):
        job = Job(
            settings_from(settings), inputs, patches, crds, output, out_dir, renders=renders, state=settings["state"]
        )
        planned = plan(job, console.read_stdin, parallel.available_processes())
    console.notify(planned.findings)
    console.out_bytes(planned.stdout)
    differs = console.carry_out(planned.files, check=check, diff=diff, announce=console.verbose)
    return cli.CHANGES_OR_ERRORS if differs and (check or diff) else cli.OK
