"""Which files Terraform reads, since `clean` must not edit one under its hands."""

import os
import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from fnmatch import fnmatchcase

from manifest2hcl.core.model import Files, Source

_LEVELS_SEARCHED = 4


class Use(IntEnum):
    # Terraform changes its text or its values, or there is no telling what it does with them.
    CHANGED = 0
    # Each of its documents is an object as it stands, which may well work.
    WHOLE = 1
    # Also, it reaches kubernetes_manifest with nothing excused as computed, so what fails there is known.
    DECODED = 2


def terraform_uses(sources: Sequence[Source], files: Files | None) -> dict[Source, Use]:
    """By the Terraform among the sources, and that in the folders above them. A hook names only what has changed."""
    if not files:
        return {}
    folders = {os.path.dirname(os.path.abspath(source.name)) for source in sources}
    searched = sorted({above for folder in folders for above in _upwards(folder, files)})
    modules = [files.terraform_in(folder) for folder in searched]
    readers = [item for module in modules if any(map(_may_read_files, module)) for item in module]
    if not readers:
        return {}
    from manifest2hcl.lint.followed import files_read

    uses: dict[Source, Use] = {}
    patterns = set()
    for path, is_whole, is_decoded in files_read(readers, files):
        if "*" in path:
            patterns.add(path)
        elif source := files.read(path):
            use = Use.CHANGED if not is_whole else Use.DECODED if is_decoded else Use.WHOLE
            uses[source] = min(use, uses.get(source, use))
    for source in [*sources, *uses]:
        if any(fnmatchcase(os.path.abspath(source.name), pattern.replace("[", "[[]")) for pattern in patterns):
            uses[source] = Use.CHANGED
    return {source: use for source, use in uses.items() if not source.is_terraform}


def _may_read_files(source: Source) -> bool:
    return bool(re.search(r"file\w*\s*\(|filename|kubectl_path_documents", source.text))


def _upwards(folder: str, files: Files) -> Iterator[str]:
    for _ in range(_LEVELS_SEARCHED + 1):
        yield folder
        if files.exists(os.path.join(folder, ".git")):
            return
        folder = os.path.dirname(folder)
