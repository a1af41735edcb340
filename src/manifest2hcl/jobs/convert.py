"""One conversion: load its inputs, look at what is on disk, and work out what would change."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from manifest2hcl import pipeline, rules
from manifest2hcl.emit import headers
from manifest2hcl.files.find import MANIFEST_SUFFIXES, Found, find_files
from manifest2hcl.files.load import ReadStdin, decode, load_all
from manifest2hcl.files.write import Change, existing_bytes, unsafe
from manifest2hcl.findings import Failure, Finding
from manifest2hcl.jobs.layout import EXTENSIONS, is_override, output_paths
from manifest2hcl.model import TERRAFORM_SUFFIXES, Source
from manifest2hcl.settings import Settings
from manifest2hcl.terraform.module import Folder


class Job(NamedTuple):
    settings: Settings
    inputs: Sequence[str]
    patches: Sequence[str] = ()
    crds: Sequence[str] = ()
    # With neither, the text is for standard output.
    output: str | None = None
    out_dir: str | None = None
    # Set by `sync`, which also removes the files that this conversion no longer makes.
    name: str | None = None
    # The names of the other conversions that run with it.
    siblings: Sequence[str] = ()

    @property
    def folder(self) -> str:
        return self.out_dir or os.path.dirname(self.output or "")


class Plan(NamedTuple):
    # Every file of the output, changed or not.
    files: list[Change]
    stdout: Sequence[bytes]
    findings: list[Finding]


def plan(job: Job, read_stdin: ReadStdin, processes: int, pending: Mapping[str, str] = {}) -> Plan:
    """`pending` holds, by absolute path, what sibling conversions are about to write."""
    inputs, relatives = _load(job, read_stdin)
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

    on_disk = {path: _text(path) for path in {*paths, *_folder_files(job)}}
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
    changes = [_change(job, path, text, sources) for path, text in texts.items()]
    gone = own.keys() - texts.keys()
    if job.name and headers.is_from(job.name, _text(override := _override_path(job))) and override not in texts:
        gone.add(override)
    # Only `sync` removes files. For `convert` these belong to inputs that give no object any more.
    emptied = None if job.name else headers.empty_file(job.settings.to).encode()
    changes += [Change(path, existing_bytes(path), emptied) for path in sorted(gone)]
    return Plan(changes, [], output.findings)


def _load(job: Job, read_stdin: ReadStdin) -> tuple[pipeline.Inputs, dict[Source, str | None]]:
    problems: list[Finding] = []
    relatives: dict[Source, str | None] = {}
    groups = []
    patch_paths = {os.path.realpath(found.path) for found in find_files(job.patches, MANIFEST_SUFFIXES, [])}
    for paths, left_out in ((job.inputs, patch_paths), (job.patches, ()), (job.crds, ())):
        files = [found for found in find_files(paths, MANIFEST_SUFFIXES, problems) if _is_input(job, found, left_out)]
        sources = load_all([found.path for found in files], read_stdin, problems)
        groups.append(list(sources.values()))
        if paths and not files and not problems:
            problems.append(Finding(rules.NO_OBJECTS, f"there is no .yaml, .yml or .json file in {', '.join(paths)}"))
        if len(groups) < 3:
            relatives |= {sources[found.path]: found.relative for found in files if found.path in sources}
    return pipeline.Inputs(groups[0], groups[1], groups[2], problems), relatives


def _is_input(job: Job, found: Found, patch_paths: Collection[str]) -> bool:
    """A folder may also hold the patches, or the output of the last run."""
    if found.relative is None or not (patch_paths or job.settings.to != "hcl"):
        return True
    path = os.path.realpath(found.path)
    target = os.path.realpath(job.output or job.out_dir or os.devnull)
    is_output = f"{path}{os.sep}".startswith(target + os.sep) and headers.is_generated(_text(path))
    return path not in patch_paths and not is_output


def _text(path: str) -> str:
    try:
        return decode(path, existing_bytes(path) or b"").text
    except Failure:
        return ""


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


def _change(job: Job, path: str, new: bytes, sources: Collection[str]) -> Change:
    real, old = os.path.realpath(path), existing_bytes(path)
    if real in sources:
        raise unsafe(path, "this is one of the inputs", "Write elsewhere; `manifest2hcl clean` edits in place.")
    if os.path.isdir(path):
        raise unsafe(path, "this is a folder", "Name a file with -o, or a folder with --out-dir.")
    if path != job.output:
        if not real.startswith(os.path.join(os.path.realpath(job.folder), "")):
            raise unsafe(path, "this is a link to somewhere outside the output folder")
        if old and not headers.is_generated(_text(path)):
            raise unsafe(path, "this file was not generated by manifest2hcl, so it is not overwritten")
    return Change(path, old, new)
