"""Work out which files the conversions of one folder would change, given what is on disk."""

import io
import json
import os
import stat
from collections.abc import Collection, Iterable, Sequence

from manifest2hcl.commands import ejected_files, kubectl_requirement, layout, repository
from manifest2hcl.commands.convert_inputs import JobInputs
from manifest2hcl.commands.ownership import PIPE, OutputFolder, recorded
from manifest2hcl.commands.partial_sync import check_partial
from manifest2hcl.convert import pipeline
from manifest2hcl.convert.normalise import normalise
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Failure, Finding, all_or_none, file_finding
from manifest2hcl.core.model import Manifest, Source, is_override
from manifest2hcl.emit import headers
from manifest2hcl.settings.model import Target
from manifest2hcl.sources.write import Change, existing_bytes, unsafe
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.recall.old_files import OldFile, refuse_blocks


def plan_folder(
    loaded: Sequence[JobInputs], processes: int, conversions: Collection[str] = (), only: Collection[str] = ()
) -> tuple[list[Change], list[Finding]]:
    """`conversions` are the names of all that the settings file has. With `only`, the others are not written."""
    jobs = [item.job for item in loaded]
    on_disk = OutputFolder(jobs[0].folder, jobs)
    writers = all_or_none(lambda item: _Writer(item, on_disk), loaded)
    orphaned = on_disk.orphans(jobs[0].settings_file, conversions) if jobs[0].settings_file else []
    # A renamed conversion may have kept its file.
    claimed = {path for writer in writers for path in writer.own}
    orphaned = [[path for path in paths if path not in claimed] for paths in orphaned]
    stale = [path for paths in orphaned for path in paths]
    replaced = {*stale, *claimed}
    # Our own override files say nothing of what the user has set up.
    neighbours = [
        source
        for path, source in on_disk.files.items()
        if source.is_terraform and path not in replaced and not (is_override(path) and on_disk.is_generated(path))
    ]
    generated = {source for source in neighbours if on_disk.is_generated(source.name)}
    folder = Folder(neighbours, generated, lambda: repository.caller_of(on_disk.path))

    in_module = [writer for writer in writers if writer.job.settings.target is Target.RESOURCES]
    outputs = {}
    if in_module:
        orphans = [
            [_old_file(path, on_disk) for path in paths if on_disk.files[path].is_terraform and not is_override(path)]
            for paths in orphaned
        ]
        results = pipeline.convert_into_module([item.conversion() for item in in_module], folder, orphans, processes)
        outputs = dict(zip(in_module, results, strict=True))
    others = [writer for writer in writers if writer not in outputs]
    outputs |= zip(others, all_or_none(lambda writer: writer.convert_alone(processes), others), strict=True)

    changes: dict[str, Change] = {}
    held_back: set[str] = set()
    for writer, output in outputs.items():
        own = writer.changes(output, folder, replaced)
        for change in own:
            if changes.setdefault(change.path, change) is not change:
                raise unsafe(change.path, "two conversions write this file", "Give each its own output.")
        if only and writer.job.name not in only:
            held_back.update(writer.own, (change.path for change in own))
            output.findings.clear()
    removals = [Change(path, existing_bytes(path), None) for path in sorted(replaced - changes.keys())]
    if only:
        held_back.update(stale)
        check_partial([*changes.values(), *removals], held_back)
        changes = {path: change for path, change in changes.items() if path not in held_back}
        removals = [change for change in removals if change.path not in held_back]
    others_generated = [
        path for path, source in on_disk.files.items() if source.is_terraform and on_disk.is_generated(path)
    ]
    kept = [path for path in others_generated if path in held_back or path not in replaced]
    attributes, findings = repository.git_attributes(on_disk.path, list(changes.values()), kept)
    input_files = {file for writer in writers for file in writer.input_files}
    for path, _, _ in removals:
        if _file_id(path) in input_files:
            raise unsafe(path, "this is one of the inputs, and also an old output that would go", "Write elsewhere.")
    findings += [finding for output in outputs.values() for finding in output.findings]
    return [*changes.values(), *attributes, *removals], findings


class _Writer:
    """One conversion, with the files that it wrote last time."""

    def __init__(self, loaded: JobInputs, on_disk: OutputFolder) -> None:
        job, self.inputs, below = loaded
        self.job = job = job._replace(output=job.output and os.path.normpath(job.output))
        self.on_disk = on_disk
        self.input_files = {_file_id(source.name) for group in self.inputs[:3] for source in group} - {None}
        if job.output:
            paths = [job.output] * len(below)
        else:
            paths = layout.output_paths([(item.name, below[item]) for item in below], job.folder, job.settings.to)
        self.usual_paths = dict(zip(below, paths, strict=True))
        # The file or folder that was named, for each source.
        roots = {source: source.name.removesuffix(below[source] or "") or "." for source in below}
        spelled = {root: recorded(root, job.folder) for root in set(roots.values())} if job.out_dir else {}
        # A chart's path changes with its version, and is the same for two releases.
        self.named = {source: _release_origin(source) or spelled.get(root) for source, root in roots.items()}
        self.named = self.named if job.out_dir else dict.fromkeys(self.named)
        names = {*spelled.values(), *filter(None, self.named.values())}
        if PIPE in names and job.settings.split:
            # Nothing tells one pipe from another, so it owns just the files that it writes.
            [result] = normalise([(self.inputs, job.settings)], 1)
            paths = [layout.split_path(item, job.settings.split, job.folder, job.settings.to) for item in result.bundle]
            names.remove(PIPE)
        self.own = on_disk.owned_by(job, dict.fromkeys(paths), names)
        ejected_files.refuse_ejected(job, paths)
        self.override = kubectl_requirement.override_path(job)
        if job.settings.target is Target.RESOURCES and on_disk.is_generated(self.override):
            self.own.append(self.override)
        # On a disk that ignores case, a file under a new spelling is the old file.
        self.spellings = {path.lower(): path for path in self.own}

    def conversion(self) -> pipeline.Request:
        previous = [_old_file(path, self.on_disk, force=self.job.settings.force) for path in self._own_outputs()]
        return pipeline.Request(self.inputs, self.job.settings, self._destination(previous))

    def convert_alone(self, processes: int) -> pipeline.Output:
        """For any output but resources."""
        if not self.job.settings.force:
            for path in self.own:
                refuse_blocks(_old_file(path, self.on_disk, force=True))
        return pipeline.convert(self.inputs, self.job.settings, self._destination([]), processes)

    def changes(self, output: pipeline.Output, folder: Folder, replaced: Collection[str]) -> list[Change]:
        texts = {path: _joined(pieces) for path, pieces in output.files.items()}
        output.files.clear()
        has_override = self.on_disk.is_generated(self.override)
        companions = list(ejected_files.companions(self.job, output, list(texts), folder))
        output.findings.extend(ejected_files.check_caller(output, folder))
        is_required = ejected_files.lacks_versions(self.job, folder) or not output.providers
        if not is_required and kubectl_requirement.needs_override(output, folder, has_one=has_override):
            banner = headers.banner(*self._origin(None))
            texts[self.override] = f"{banner}\n{kubectl_requirement.requirement()}".encode()
        return [self._change(path, text, replaced) for path, text in texts.items()] + companions

    def _own_outputs(self) -> list[str]:
        return [path for path in self.own if path == self.job.output or not is_override(path)]

    def _destination(self, previous: list[OldFile]) -> pipeline.Destination:
        return pipeline.Destination(self._file_of, self._origin, previous)

    def _file_of(self, manifest: Manifest) -> str:
        settings = self.job.settings
        if settings.split:
            path = layout.split_path(manifest, settings.split, self.job.folder, settings.to)
        else:
            path = self.usual_paths[manifest.document.source]
        return self.spellings.get(path.lower(), path)

    def _origin(self, manifest: Manifest | None) -> headers.Origin:
        if self.job.settings_file:
            return headers.Origin(self.job.name, recorded(self.job.settings_file, self.job.folder))
        return headers.Origin(None, self.named[manifest.document.source] if manifest else None)

    def _change(self, path: str, new: bytes, replaced: Collection[str]) -> Change:
        if _file_id(path) in self.input_files:
            raise unsafe(path, "this is one of the inputs", "Write elsewhere; `manifest2hcl clean` edits in place.")
        if os.path.isdir(path):
            raise unsafe(path, "this is a folder", "Name a file with -o, or a folder with --out-dir.")
        old = existing_bytes(path)
        if path != self.job.output:
            if self._leads_outside(path):
                raise unsafe(path, "this is a link to somewhere outside the output folder")
            if old and not self.on_disk.is_generated(path):
                raise unsafe(path, "this file was not generated by manifest2hcl, so it is not overwritten")
        if old and path != self.override and not self.job.settings.force and self._is_another_s(path, replaced):
            advice = "Give each conversion its own output, or write with --force."
            raise unsafe(path, "another conversion generated this file, so it is not overwritten", advice)
        # Outside heredocs, the line ends of a checkout mean nothing.
        if old and b"\r" in old and b"<<" not in new and old.replace(b"\r\n", b"\n") == new:
            return Change(path, old, old)
        return Change(path, old, new)

    def _leads_outside(self, path: str) -> bool:
        # Resolving every step takes long, and most files lie in the folder itself.
        if (os.path.dirname(path) or ".") == self.on_disk.path and not os.path.islink(path):
            return False
        return not os.path.realpath(path).startswith(os.path.join(os.path.realpath(self.job.folder), ""))

    def _is_another_s(self, path: str, replaced: Collection[str]) -> bool:
        return path not in replaced or self.on_disk.is_from_other_settings(path, self.job)


def _release_origin(source: Source) -> str | None:
    return source.release and f"<release {source.release.namespace}/{source.release.name}>"


def _joined(pieces: Iterable[bytes]) -> bytes:
    """bytes.join would hold all the pieces beside the whole."""
    whole = io.BytesIO()
    whole.writelines(pieces)
    return whole.getvalue()


def _old_file(path: str, on_disk: OutputFolder, *, force: bool = False) -> OldFile:
    listed = on_disk.files.get(path)
    text = (listed and listed.text) or _old_text(path, force=force)
    is_generated = headers.is_generated(text)
    return OldFile(Source(path, text.replace("\r\n", "\n") if is_generated else text), is_generated)


def _old_text(path: str, *, force: bool) -> str:
    try:
        data = existing_bytes(path) or b""
        return data.decode(json.detect_encoding(data), "replace" if force else "strict")
    except UnicodeDecodeError:
        message = "the old output is not UTF-8 text, so its resources could be lost"
        advice = "Save it as UTF-8 or restore it, or write with --force."
        raise Failure(file_finding(rules.UNSAFE_REGENERATION, path, message, advice)) from None


def _file_id(path: str) -> tuple[int, int] | None:
    """The same for every spelling of one file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
