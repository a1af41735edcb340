"""Load the inputs of a conversion."""

import os
from collections.abc import Collection, Sequence

from manifest2hcl import pipeline
from manifest2hcl.commands.job import Job
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Source
from manifest2hcl.emit import headers
from manifest2hcl.sources.find import MANIFEST_SUFFIXES, Found, find_files
from manifest2hcl.sources.load import ReadStdin, existing_text, load_all


def load_inputs(job: Job, read_stdin: ReadStdin) -> tuple[pipeline.Inputs, dict[Source, str | None]]:
    """Also gives the path of each manifest and patch below the folder that was named, if one was."""
    problems: list[Finding] = []

    def load(paths: Sequence[str], patch_paths: Collection[str] = ()) -> dict[Source, str | None]:
        files = [
            found for found in find_files(paths, MANIFEST_SUFFIXES, problems) if _is_input(job, found, patch_paths)
        ]
        if paths and not files and not problems:
            problems.append(Finding(rules.NO_OBJECTS, f"there is no .yaml, .yml or .json file in {', '.join(paths)}"))
        sources = load_all([found.path for found in files], read_stdin, problems)
        return {sources[found.path]: found.relative for found in files if found.path in sources}

    patches = load(job.patches)
    manifests = load(job.inputs, {os.path.realpath(patch.name) for patch in patches})
    return pipeline.Inputs(list(manifests), list(patches), list(load(job.crds)), problems), manifests | patches


def _is_input(job: Job, found: Found, patch_paths: Collection[str]) -> bool:
    """A folder may also hold the patches, or the output of the last run."""
    if found.relative is None or not (patch_paths or job.settings.to != "hcl"):
        return True
    path = os.path.realpath(found.path)
    target = os.path.realpath(job.output or job.out_dir or os.devnull)
    is_output = f"{path}{os.sep}".startswith(target + os.sep) and headers.is_generated(existing_text(path))
    return path not in patch_paths and not is_output
