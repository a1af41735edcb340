"""Every conversion of the settings file, all or none: an object may be on its way from one to another."""

import os
import re
from collections.abc import Sequence
from typing import Any

from manifest2hcl.commands.convert import Plan
from manifest2hcl.commands.convert_inputs import load_inputs
from manifest2hcl.commands.job import Job
from manifest2hcl.commands.output_files import plan_folder
from manifest2hcl.commands.settings_file import Config
from manifest2hcl.core.findings import Failure, all_or_none, did_you_mean
from manifest2hcl.core.values import grouped
from manifest2hcl.sources.load import ReadStdin


def plan_sync(config: Config, read_stdin: ReadStdin, processes: int, only: Sequence[str], **switches: bool) -> Plan:
    """`only` names the conversions to write, or none for all. `switches` are settings that the command turns on."""
    names = config.values.get("conversions")
    if not names:
        raise Failure(config.fault((), "there are no conversions"))
    for name in only:
        if name not in names:
            advice = did_you_mean(name, names) or f"The conversions are: {', '.join(names)}."
            raise Failure(config.fault(("conversions",), f'there is no conversion "{name}"', advice))
    turned_on: dict[str, Any] = {key: True for key, is_on in switches.items() if is_on}
    jobs = [_job(config, name) for name in names]
    jobs = [job._replace(settings=job.settings._replace(**turned_on)) for job in jobs]
    by_folder = grouped(jobs, lambda job: os.path.realpath(job.folder)).values()
    modules = [_without_shared_crds(own) for own in by_folder if not only or any(job.name in only for job in own)]
    plans = all_or_none(lambda loaded: plan_folder(loaded, processes, names, only), load_inputs(modules, read_stdin))
    changes = [change for files, _ in plans for change in files]
    # A folder of YAML may hold the folder of another conversion, and so take its files for stale ones.
    written = {change.path for change in changes if change.new is not None}
    changes = [change for change in changes if change.new is not None or change.path not in written]
    return Plan(
        list({change.path: change for change in changes}.values()), [], [f for _, found in plans for f in found]
    )


def _without_shared_crds(jobs: Sequence[Job]) -> list[Job]:
    """A conversion knows the CRDs of its module anyway, and their output may not be written yet."""
    outputs = {job.output for job in jobs}
    return [job._replace(crds=[path for path in job.crds if path not in outputs]) for job in jobs]


def _job(config: Config, name: str) -> Job:
    key, options = ("conversions", name), config.values["conversions"][name]
    output, out_dir = (
        config.resolve(options[field]) if options.get(field) else None for field in ("output", "out_dir")
    )
    inputs, patches, crds = (config.paths(*key, field) for field in ("inputs", "patches", "crds"))
    job = Job(config.settings(*key), inputs, patches, crds, output, out_dir, name, config.path, config.renders(*key))
    job = job._replace(state=options.get("state") and config.resolve(options["state"]))
    job = job._replace(crd_charts=config.renders(*key, field="crds").charts)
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
