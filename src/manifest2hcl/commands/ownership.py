"""Which files of an output folder belong to which conversion."""

import os
from collections.abc import Collection, Sequence

from manifest2hcl.commands.job import Job
from manifest2hcl.core.model import TERRAFORM_SUFFIXES, Source
from manifest2hcl.emit import headers
from manifest2hcl.sources.find import relative_path
from manifest2hcl.sources.load import decode, existing_text

# How a header names standard input, unless --stdin-filename does.
PIPE = "<stdin>"


class OutputFolder:
    def __init__(self, path: str, jobs: Sequence[Job]) -> None:
        self.path = path
        forms = {job.settings.to for job in jobs}
        suffixes = (*(TERRAFORM_SUFFIXES if "hcl" in forms else ()), *(f".{form}" for form in forms - {"hcl"}))
        is_deep = any(job.out_dir and job.settings.to != "hcl" for job in jobs)
        self.files = {name: Source(name, existing_text(name)) for name in _listing(path, suffixes, is_deep=is_deep)}
        for job in jobs:
            if job.output and job.old_output is not None:
                self.files[job.output] = decode(job.output, job.old_output)
        self._origins = {name: headers.origin_of(source.text) for name, source in self.files.items()}
        self._by_conversion: dict[str | None, list[tuple[str, headers.Origin]]] = {}
        for name, origin in self._origins.items():
            if origin:
                self._by_conversion.setdefault(origin.conversion, []).append((name, origin))

    def is_generated(self, name: str) -> bool:
        return self._origins.get(name) is not None

    def owned_by(self, job: Job, usual_paths: Collection[str], named: Collection[str]) -> list[str]:
        """`usual_paths` are where it writes without --split. `named` are its inputs, as `recorded` spells them."""
        found = [name for name in usual_paths if name == job.output or self._is_unclaimed(name, job)]
        suffixes = TERRAFORM_SUFFIXES if job.settings.to == "hcl" else (f".{job.settings.to}",)
        folders = {os.path.dirname(name) for name in named}
        for name, origin in self._by_conversion.get(job.name, ()):
            if not name.endswith(suffixes):
                continue
            if job.settings_file:
                is_own = self._is_from(origin, job.settings_file)
            else:
                is_own = bool(job.out_dir and origin.source and self._is_input(origin.source, named, folders))
            found += [name] if is_own else []
        if job.name and job.out_dir and job.settings.to == "json":
            # In format 2, the first line of JSON from `sync` names no writer.
            unnamed = [name for name, origin in self._by_conversion.get(None, ()) if not origin.source]
            found += [name for name in unnamed if name.endswith(suffixes)]
        return [name for name in dict.fromkeys(found) if os.path.isfile(name)]

    def is_from_other_settings(self, name: str, job: Job) -> bool:
        origin = self._origins.get(name)
        return bool(origin and origin.conversion and job.settings_file and not self._is_from(origin, job.settings_file))

    def orphans(self, settings_file: str, conversions: Collection[str]) -> list[list[str]]:
        """The files of each conversion that the settings file no longer has."""
        source = recorded(settings_file, self.path)
        return [
            [name for name, origin in files if origin.source == source]
            for conversion, files in self._by_conversion.items()
            if conversion and conversion not in conversions
        ]

    def _is_unclaimed(self, name: str, job: Job) -> bool:
        """A generated file that says nothing of any other writer that still exists."""
        origin = self._origins.get(name)
        if origin and job.settings.force:
            return True
        if not origin or (origin.conversion and not origin.source):
            return bool(origin and job.name in (origin.conversion, None))
        # sync takes over from convert, whose command lines it replaces.
        is_nameless = origin.source in (None, PIPE)
        return is_nameless or self._is_gone(origin.source or "") or bool(job.name and not origin.conversion)

    def _is_from(self, origin: headers.Origin, settings_file: str) -> bool:
        return not origin.source or origin.source == recorded(settings_file, self.path) or self._is_gone(origin.source)

    def _is_input(self, source: str, named: Collection[str], folders: Collection[str]) -> bool:
        """It is named, or lies in a named folder, or lay beside a named file as it would with a shell's glob."""
        steps = source.split("/")
        if any("/".join(steps[:end]) in named and ".." not in steps[end:] for end in range(1, len(steps) + 1)):
            return True
        return os.path.dirname(source) in folders and self._is_gone(source)

    def _is_gone(self, source: str) -> bool:
        return not source.startswith("<") and not os.path.exists(os.path.join(self.path, source))


def recorded(name: str, folder: str) -> str:
    """How a header names an input or a settings file: by a path that is the same in every checkout."""
    if not os.path.exists(name):
        return f"<{name.strip('<>')}>"
    if not (os.path.isfile(name) or os.path.isdir(name)):
        return PIPE
    return relative_path(os.path.realpath(name), os.path.realpath(folder)).replace(os.sep, "/")


def _listing(folder: str, suffixes: tuple[str, ...], *, is_deep: bool) -> list[str]:
    """Links to folders are not followed: what lies behind one is not ours to remove."""
    found = []
    for current, folders, names in os.walk(folder):
        found += [os.path.normpath(os.path.join(current, name)) for name in names if name.endswith(suffixes)]
        folders[:] = [name for name in folders if is_deep and not name.startswith(".")]
    return sorted(found)
