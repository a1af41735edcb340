"""`lint`: files in, findings out."""

from typing import NamedTuple

from manifest2hcl.commands.checked_files import gather
from manifest2hcl.commands.settings_file import Config
from manifest2hcl.core.findings import Finding
from manifest2hcl.lint.check import lint
from manifest2hcl.lint.selection import UNPARSED
from manifest2hcl.settings.model import Options
from manifest2hcl.sources.load import ReadStdin
from manifest2hcl.sources.module_files import ModuleFiles


class Linted(NamedTuple):
    findings: list[Finding]
    # The addresses of the resources whose objects only Terraform can work out.
    unchecked: list[str]
    has_unread_files: bool


def lint_files(flags: Options, config: Config | None, read_stdin: ReadStdin, processes: int) -> Linted:
    sources, crds, settings, usage, problems = gather(flags, config, read_stdin)
    findings, unchecked = lint(sources, crds, settings, processes, usage, ModuleFiles(sources))
    return Linted([*problems, *findings], unchecked, bool(problems) or any(item.rule in UNPARSED for item in findings))
