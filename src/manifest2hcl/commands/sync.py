"""Every conversion of the settings file, all or none: an object may be on its way from one to another."""

import os
import re

from manifest2hcl.commands.convert import Plan, plan
from manifest2hcl.commands.job import Job
from manifest2hcl.commands.settings_file import Config
from manifest2hcl.core.findings import Failure, Finding
from manifest2hcl.sources.load import ReadStdin
from manifest2hcl.sources.write import unsafe


def plan_sync(config: Config, read_stdin: ReadStdin, processes: int, *, force: bool = False) -> Plan:
    if not config.values.get("conversions"):
        raise Failure(config.fault((), "there are no conversions"))
    jobs = [_job(config, name) for name in config.values["conversions"]]
    if force:
        jobs = [job._replace(settings=job.settings._replace(force=True)) for job in jobs]
    pending: dict[str, str] = {}
    plans: list[Plan] = []
    errors: list[Finding] = []
    for job in jobs:
        try:
            plans.append(plan(job, read_stdin, processes, pending))
        except Failure as failure:
            errors += failure.findings
            continue
        for path, _, new in plans[-1].files:
            if os.path.abspath(path) in pending:
                raise unsafe(path, "two conversions write this file", "Give each its own output.")
            pending[os.path.abspath(path)] = new.decode() if new else ""
    if errors:
        raise Failure(*errors)
    return Plan([file for one in plans for file in one.files], [], [item for one in plans for item in one.findings])


def _job(config: Config, name: str) -> Job:
    key, options = ("conversions", name), config.values["conversions"][name]
    output, out_dir = (
        config.resolve(options[field]) if options.get(field) else None for field in ("output", "out_dir")
    )
    inputs, patches, crds = (config.paths(*key, field) for field in ("inputs", "patches", "crds"))
    siblings = [other for other in config.values["conversions"] if other != name]
    job = Job(config.settings(*key), inputs, patches, crds, output, out_dir, name, siblings)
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
