"""Every conversion of the settings file. If one fails, none is written."""

import os
import re
from collections.abc import Sequence

from manifest2hcl.config.file import Config
from manifest2hcl.files.load import ReadStdin
from manifest2hcl.files.write import unsafe
from manifest2hcl.findings import Failure, Finding, did_you_mean
from manifest2hcl.jobs.convert import Job, Plan, plan


def plan_sync(config: Config, names: Sequence[str], read_stdin: ReadStdin, processes: int) -> Plan:
    jobs = _jobs(config, names)
    # Of the files that this run rewrites, only the new text says what the module declares.
    pending: dict[str, str | None] = {os.path.abspath(job.output): None for job in jobs if job.output}
    plans: list[Plan] = []
    errors: list[Finding] = []
    for job in jobs:
        try:
            plans.append(plan(job, read_stdin, processes, pending))
        except Failure as failure:
            errors += failure.findings
            continue
        for path, _, new in plans[-1].files:
            if pending.get(os.path.abspath(path)) is not None:
                raise unsafe(path, "two conversions write this file", "Give each its own output.")
            pending[os.path.abspath(path)] = new.decode() if new else ""
    if errors:
        raise Failure(*errors)
    return Plan([file for one in plans for file in one.files], [], [item for one in plans for item in one.findings])


def _jobs(config: Config, names: Sequence[str]) -> list[Job]:
    conversions = config.values.get("conversions")
    if not conversions:
        raise Failure(config.fault((), "there are no conversions"))
    for name in names:
        if name not in conversions:
            raise Failure(
                config.fault(("conversions",), f'there is no conversion "{name}"', did_you_mean(name, conversions))
            )
    return [_job(config, name) for name in conversions if name in names or not names]


def _job(config: Config, name: str) -> Job:
    key, options = ("conversions", name), config.values["conversions"][name]
    output, out_dir = (
        config.resolve(options[field]) if options.get(field) else None for field in ("output", "out_dir")
    )
    inputs, patches, crds = (config.paths(*key, field) for field in ("inputs", "patches", "crds"))
    job = Job(config.settings(*key), inputs, patches, crds, output, out_dir, name)
    # The name goes into headers and file names.
    if not re.fullmatch(r"\w[\w.-]{0,99}", name, re.ASCII):
        problem = "may have only letters, digits, '.', '_' and '-' in its name"
    elif not (job.inputs or job.patches):
        problem = "needs inputs or patches"
    elif bool(output) == bool(out_dir):
        problem = "needs either output or out_dir"
    else:
        return job
    raise Failure(config.fault(key, f'the conversion "{name}" {problem}'))
