from manifest2hcl import cli
from manifest2hcl.cli.console import Console, with_console
from manifest2hcl.commands.settings_file import find_config
from manifest2hcl.commands.sync import plan_sync
from manifest2hcl.core import parallel, rules
from manifest2hcl.core.findings import Failure, Finding
from manifest2hcl.settings.options import FILE_NAME


@with_console
def command(console: Console, config: str | None, if_configured: bool, force: bool, check: bool, diff: bool) -> int:
    found = find_config(config)
    if if_configured and not (found and found.values.get("conversions")):
        return cli.OK
    if not found:
        message = f"there is no {FILE_NAME} in this folder or above it"
        raise Failure(Finding(rules.INVALID_SETTING, message, advice="Create one, or use --config."))
    with console.progress("Converting"):
        planned = plan_sync(found, console.read_stdin, parallel.available_processes(), force=force)
    console.notify(planned.findings)
    differs = console.carry_out(planned.files, check=check, diff=diff, announce=True)
    return cli.CHANGES_OR_ERRORS if differs else cli.OK
