"""Every conversion of the settings file, all or none: an object may be on its way from one to another."""

import os
import re

from manifest2hcl.commands.convert import Plan
from manifest2hcl.commands.job import Job
from manifest2hcl.commands.output_files import plan_folder
from manifest2hcl.commands.settings_file import Config
from manifest2hcl.core.findings import Failure, all_or_none
from manifest2hcl.sources.load import ReadStdin


def plan_sync(config: Config, read_stdin: ReadStdin, processes: int, *, force: bool = False) -> Plan:
    if not config.values.get("conversions"):
        raise Failure(config.fault((), "there are no conversions"))
    jobs = [_job(config, name) for name in config.values["conversions"]]
    if force:
        jobs = [job._replace(settings=job.settings._replace(force=True)) for job in jobs]
    by_folder: dict[str, list[Job]] = {}
    for job in jobs:
        by_folder.setdefault(os.path.realpath(job.folder), []).append(job)
    names = config.values["conversions"]
    plans = all_or_none(lambda group: plan_folder(group, read_stdin, processes, names), by_folder.values())
    changes = [change for files, _ in plans for change in files]
    # A folder of YAML may hold the folder of another conversion, and so take its files for stale ones.
    written = {change.path for change in changes if change.new is not None}
    changes = [change for change in changes if change.new is not None or change.path not in written]
    return Plan(
        list({change.path: change for change in changes}.values()), [], [f for _, found in plans for f in found]
    )


def _job(config: Config, name: str) -> Job:
    key, options = ("conversions", name), config.values["conversions"][name]
    output, out_dir = (
        config.resolve(options[field]) if options.get(field) else None for field in ("output", "out_dir")
    )
    inputs, patches, crds = (config.paths(*key, field) for field in ("inputs", "patches", "crds"))
    job = Job(config.settings(*key), inputs, patches, crds, output, out_dir, name, config.path, config.renders(*key))
    job = job._replace(state=options.get("state") and config.resolve(options["state"]))
    # The name goes into headers and file names.
    if not re.fullmatch(r"\w[\w.-]{0,99}", name, re.ASCII):
        problem = "may have only letters, digits, '.', '_' and '-' in its name"
    elif not (job.inputs or job.patches or any(job.renders)):
        problem = "needs inputs or patches"
    elif bool(output) == bool(out_dir):
        problem = "needs either output or out_dir"
    elif job.settings.split and not out_dir:
        problem = "needs out_dir for split"
    else:
        return job
    raise Failure(config.fault(key, f'the conversion "{name}" {problem}'))
