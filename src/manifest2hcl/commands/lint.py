"""`lint`: files in, findings out."""

from typing import NamedTuple

from manifest2hcl.commands.checked_files import gather
from manifest2hcl.commands.settings_file import Config
from manifest2hcl.core.findings import Finding
from manifest2hcl.lint.check import lint
from manifest2hcl.lint.positions import in_source_order
from manifest2hcl.lint.scope import UNPARSED
from manifest2hcl.settings.model import Options
from manifest2hcl.sources.load import ReadStdin
from manifest2hcl.sources.module_files import ModuleFiles


class Linted(NamedTuple):
    findings: list[Finding]
    # The addresses of the resources whose objects only Terraform can work out.
    unchecked: list[str]
    has_unread_files: bool
    # Which objects the cluster was not asked about.
    not_asked: list[str]


def lint_files(flags: Options, config: Config | None, read_stdin: ReadStdin, processes: int) -> Linted:
    gathered = gather(flags, config, read_stdin)
    from_cluster: list[Finding] = []
    not_asked: list[str] = []
    if flags.get("context") is not None:
        from manifest2hcl.commands.lint_cluster import ask_cluster

        gathered, from_cluster, not_asked = ask_cluster(gathered, flags, config, processes)
    sources, crds, settings, usage, problems = gathered
    findings, unchecked = lint(sources, crds, settings, processes, usage, ModuleFiles(sources))
    if from_cluster:
        findings = in_source_order([*findings, *from_cluster], processes)
    has_unread_files = bool(problems) or any(item.rule in UNPARSED for item in findings)
    return Linted([*problems, *findings], unchecked, has_unread_files, not_asked)
