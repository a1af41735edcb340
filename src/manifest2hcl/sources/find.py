"""Expand folders into the files that they hold."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Source
from manifest2hcl.read.kustomize import FILE_NAMES

MANIFEST_SUFFIXES = (".yaml", ".yml", ".json")
# macOS resource forks and Emacs locks borrow the name of a real file.
_LITTER = ("._", ".#")


class Found(NamedTuple):
    path: str
    # Below the folder that was named; None for a file that was named itself.
    relative: str | None


def is_url(path: str) -> bool:
    return path.lower().startswith(("http://", "https://"))


def unreadable(name: str, message: str, advice: str | None = None) -> Finding:
    return Finding(rules.UNREADABLE_INPUT, message, at=Place(Source(name, "")), advice=advice)


def find_files(paths: Iterable[str], suffixes: tuple[str, ...], problems: list[Finding]) -> list[Found]:
    found: dict[str, Found] = {}
    visited: set[str] = set()
    for path in paths:
        if path != "-" and os.path.isdir(path):
            for real, item in _walk(path, os.path.realpath(path), "", (), suffixes, visited, problems):
                found.setdefault(real, item)
        else:
            found.setdefault(path if path == "-" or is_url(path) else os.path.realpath(path), Found(path, None))
    return list(found.values())


def _walk(
    folder: str,
    real: str,
    relative: str,
    above: tuple[str, ...],
    suffixes: tuple[str, ...],
    visited: set[str],
    problems: list[Finding],
) -> Iterator[tuple[str, Found]]:
    """Links are followed: skipping one would drop its objects without a word."""
    if any(f"{ancestor}{os.sep}".startswith(real.rstrip(os.sep) + os.sep) for ancestor in above):
        problems.append(unreadable(folder, "this symbolic link makes a loop", "Remove the link."))
        return
    if real in visited:
        return
    visited.add(real)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        problems.append(unreadable(folder, f"cannot read the folder: {error.strerror}"))
        return
    for entry in entries:
        path = entry.path.removeprefix(f".{os.sep}")
        target = os.path.realpath(path) if entry.is_symlink() else os.path.join(real, entry.name)
        if os.path.isdir(path):
            if not entry.name.startswith("."):
                yield from _walk(path, target, f"{relative}{entry.name}/", (*above, real), suffixes, visited, problems)
        elif (entry.name.lower().endswith(suffixes) or entry.name in FILE_NAMES) and not entry.name.startswith(_LITTER):
            if os.path.exists(path) and not entry.is_file():
                problems.append(unreadable(path, "this is not a regular file"))
            else:
                yield target, Found(path, relative + entry.name)
