"""One conversion, as text for standard output or as changes to files."""

from collections.abc import Iterable
from typing import NamedTuple

from manifest2hcl.commands import ejected_files, kubectl_requirement
from manifest2hcl.commands.convert_inputs import load_inputs
from manifest2hcl.commands.job import Job
from manifest2hcl.convert import pipeline
from manifest2hcl.core.findings import Finding
from manifest2hcl.settings.model import Target
from manifest2hcl.sources.git import tracked_copy
from manifest2hcl.sources.load import ReadStdin
from manifest2hcl.sources.write import Change


class Plan(NamedTuple):
    # Every file of the output, changed or not.
    files: list[Change]
    stdout: Iterable[bytes]
    findings: list[Finding]


def plan(job: Job, read_stdin: ReadStdin, processes: int, redirected: str | None = None) -> Plan:
    """`redirected` is the empty file that standard output goes to, if there is one."""
    is_printed = not (job.output or job.out_dir)
    if redirected and is_printed and job.settings.target is Target.RESOURCES:
        old = tracked_copy(redirected)
        job = job if old is None else job._replace(output=redirected, old_output=old)
    [[loaded]] = load_inputs([[job]], read_stdin)
    if not (job.output or job.out_dir):
        output = pipeline.convert(loaded.inputs, job.settings, pipeline.Destination(), processes)
        return Plan(
            [],
            output.files["-"],
            [*output.findings, *kubectl_requirement.notices(output), *ejected_files.notices(output)],
        )
    from manifest2hcl.commands.output_files import plan_folder

    files, findings = plan_folder([loaded], processes)
    printed = [change for change in files if is_printed and change.path == redirected]
    return Plan(
        [change for change in files if change not in printed], [change.new or b"" for change in printed], findings
    )
