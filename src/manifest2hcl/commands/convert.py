"""One conversion, as text for standard output or as changes to files."""

from collections.abc import Iterable
from typing import NamedTuple

from manifest2hcl.commands import kubectl_requirement
from manifest2hcl.commands.convert_inputs import load_inputs
from manifest2hcl.commands.job import Job
from manifest2hcl.convert import pipeline
from manifest2hcl.core.findings import Finding
from manifest2hcl.sources.load import ReadStdin
from manifest2hcl.sources.write import Change


class Plan(NamedTuple):
    # Every file of the output, changed or not.
    files: list[Change]
    stdout: Iterable[bytes]
    findings: list[Finding]


def plan(job: Job, read_stdin: ReadStdin, processes: int) -> Plan:
    if job.output or job.out_dir:
        from manifest2hcl.commands.output_files import plan_folder

        files, findings = plan_folder([job], read_stdin, processes)
        return Plan(files, [], findings)
    inputs, _ = load_inputs(job, read_stdin)
    output = pipeline.convert(inputs, job.settings, pipeline.Destination(), processes)
    return Plan([], output.files["-"], [*output.findings, *kubectl_requirement.notices(output)])
