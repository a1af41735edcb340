"""`clean`: files in, changes to them out."""

from typing import NamedTuple

from manifest2hcl.commands.checked_files import gather
from manifest2hcl.commands.settings_file import Config
from manifest2hcl.core.findings import Finding
from manifest2hcl.lint.mend import clean
from manifest2hcl.settings.model import Options
from manifest2hcl.sources.load import ReadStdin, decode, encode_like
from manifest2hcl.sources.module_files import ModuleFiles
from manifest2hcl.sources.write import Change, changed_meanwhile, existing_bytes, obstacle


class Cleaning(NamedTuple):
    changes: list[Change]
    fixes: list[Finding]
    problems: list[Finding]


def clean_files(
    flags: Options, config: Config | None, read_stdin: ReadStdin, processes: int, *, writes: bool
) -> Cleaning:
    sources, crds, settings, usage, problems = gather(flags, config, read_stdin)
    cleaned = clean(sources, crds, settings, flags["everything"], processes, usage, ModuleFiles(sources))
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
    return Cleaning(changes, [fix for fix in cleaned.fixes if fix.source and fix.source.name in mended], problems)
