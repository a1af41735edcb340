"""Work out which files a conversion would change, given what is on disk."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from manifest2hcl import pipeline
from manifest2hcl.commands.convert_inputs import load_inputs
from manifest2hcl.commands.job import Job
from manifest2hcl.commands.layout import EXTENSIONS, is_override, output_paths
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import TERRAFORM_SUFFIXES
from manifest2hcl.emit import headers
from manifest2hcl.sources.find import find_files
from manifest2hcl.sources.load import ReadStdin, existing_text
from manifest2hcl.sources.write import Change, existing_bytes, unsafe
from manifest2hcl.terraform.module import Folder


class Plan(NamedTuple):
    # Every file of the output, changed or not.
    files: list[Change]
    stdout: Sequence[bytes]
    findings: list[Finding]


def plan(job: Job, read_stdin: ReadStdin, processes: int, pending: Mapping[str, str] = {}) -> Plan:
    """`pending` holds, by absolute path, what sibling conversions are about to write."""
    inputs, relatives = load_inputs(job, read_stdin)
    job = job._replace(
        output=job.output and os.path.normpath(job.output), out_dir=job.out_dir and os.path.normpath(job.out_dir)
    )
    if job.out_dir:
        paths = output_paths(
            [(source.name, below) for source, below in relatives.items()], job.out_dir, job.settings.to
        )
    else:
        paths = [job.output or "-"] * len(relatives)
    path_of = dict(zip(relatives, paths, strict=True))
    if not (job.output or job.out_dir):
        output = pipeline.convert(inputs, job.settings, pipeline.Destination(), processes)
        return Plan([], output.files["-"], [*output.findings, *_provider_notice(output.files["-"])])

    on_disk = {path: existing_text(path) for path in {*paths, *_folder_files(job)}}
    own = {
        path: text
        for path, text in on_disk.items()
        if path == job.output
        or (path in paths and headers.is_generated(text))
        or (job.name and job.out_dir and headers.is_from(job.name, text))
    }
    destination = pipeline.Destination(path_of.__getitem__, _folder(job, on_disk, own, pending), job.name)
    output = pipeline.convert(inputs, job.settings, destination, processes)
    texts = {path: b"".join(pieces) for path, pieces in output.files.items()} | _override_file(job, output.files)
    sources = {os.path.realpath(source.name) for group in inputs[:3] for source in group}
    changes = [_change(job, path, text, on_disk.get(path, ""), sources) for path, text in texts.items()]
    gone = own.keys() - texts.keys()
    if (
        job.name
        and headers.is_from(job.name, on_disk.get(override := _override_path(job), ""))
        and override not in texts
    ):
        gone.add(override)
    # Only `sync` removes files. For `convert` these belong to inputs that give no object any more.
    emptied = None if job.name else headers.empty_file(job.settings.to).encode()
    changes += [Change(path, existing_bytes(path), emptied) for path in sorted(gone)]
    return Plan(changes, [], output.findings)


def _folder_files(job: Job) -> Iterator[str]:
    if job.settings.to == "hcl":
        names = os.listdir(job.folder or ".") if os.path.isdir(job.folder or ".") else ()
        yield from (os.path.join(job.folder, name) for name in names if name.endswith(TERRAFORM_SUFFIXES))
    elif job.name and job.out_dir and os.path.isdir(job.out_dir):
        yield from (found.path for found in find_files([job.out_dir], (EXTENSIONS[job.settings.to],), []))


def _folder(job: Job, on_disk: Mapping[str, str], own: Mapping[str, str], pending: Mapping[str, str]) -> Folder:
    others = {path: text for path, text in sorted(on_disk.items()) if path not in own}
    siblings = {
        path: text for path, text in others.items() if any(headers.is_from(name, text) for name in job.siblings)
    }
    here = os.path.abspath(job.folder)
    future = {
        path: text for path, text in others.items() if path not in siblings and os.path.abspath(path) not in pending
    }
    future |= {os.path.relpath(path): text for path, text in pending.items() if os.path.dirname(path) == here}
    return Folder(own, siblings, {path: text for path, text in future.items() if not is_override(path)})


def _override_path(job: Job) -> str:
    stem = os.path.splitext(os.path.basename(job.output))[0] if job.output else job.name or "manifest2hcl"
    return os.path.join(job.folder, f"{stem}_override.tf")


def _override_file(job: Job, files: Mapping[str, Sequence[bytes]]) -> dict[str, bytes]:
    """A module may have one required_providers block, which is the user's. An override file merges into it."""
    if not any(headers.needs_kubectl(pieces[0]) for pieces in files.values()):
        return {}
    return {_override_path(job): f"{headers.banner(job.name)}\n{headers.KUBECTL_REQUIREMENT}".encode()}


def _provider_notice(pieces: Sequence[bytes]) -> Iterator[Finding]:
    if headers.needs_kubectl(pieces[0]):
        advice = f"Add this to the module, or write the output with -o:\n{headers.KUBECTL_REQUIREMENT.strip()}"
        yield Finding(rules.PROVIDER_NEEDED, "the output needs the alekc/kubectl provider", advice=advice)


def _change(job: Job, path: str, new: bytes, old_text: str, sources: Collection[str]) -> Change:
    real, old = os.path.realpath(path), existing_bytes(path)
    if real in sources:
        raise unsafe(path, "this is one of the inputs", "Write elsewhere; `manifest2hcl clean` edits in place.")
    if os.path.isdir(path):
        raise unsafe(path, "this is a folder", "Name a file with -o, or a folder with --out-dir.")
    if path != job.output:
        if not real.startswith(os.path.join(os.path.realpath(job.folder), "")):
            raise unsafe(path, "this is a link to somewhere outside the output folder")
        if old and not headers.is_generated(old_text):
            raise unsafe(path, "this file was not generated by manifest2hcl, so it is not overwritten")
    return Change(path, old, new)
