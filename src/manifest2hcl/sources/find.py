"""Expand folders into the files that they hold."""

import glob
import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, file_finding
from manifest2hcl.read.kustomize import FILE_NAMES

MANIFEST_SUFFIXES = (".yaml", ".yml", ".json")
# macOS resource forks and Emacs locks borrow the name of a real file.
_LITTER = ("._", ".#")
_SHELL_EXPANDS_GLOBS = os.name != "nt"

# Given the path of a kustomization, the files that stand for its folder.
Lister = Callable[[str], Iterable[str]]


class Found(NamedTuple):
    path: str
    # Below the folder that was named; None for a file that was named itself.
    relative: str | None


def is_url(path: str) -> bool:
    return path.lower().startswith(("http://", "https://"))


def unreadable(name: str, message: str, advice: str | None = None) -> Finding:
    return file_finding(rules.UNREADABLE_INPUT, name, message, advice)


def relative_path(path: str, start: str = ".") -> str:
    """Like os.path.relpath, which fails on Windows for a path on another drive."""
    try:
        return os.path.relpath(path, start)
    except ValueError:
        return os.path.abspath(path)


def find_files(paths: Iterable[str], suffixes: tuple[str, ...], problems: list[Finding]) -> list[Found]:
    found: dict[str, Found] = {}
    for path in paths:
        for real, item in find_at(path, suffixes, problems).items():
            found.setdefault(real, item)
    return list(found.values())


def find_at(
    path: str, suffixes: tuple[str, ...], problems: list[Finding], lister: Lister | None = None
) -> dict[str, Found]:
    """The files that one argument stands for, by their real paths."""
    if path == "-" or is_url(path):
        return {path: Found(path, None)}
    found: dict[str, Found] = {}
    for match in _expanded(path):
        real = os.path.realpath(match)
        if os.path.isdir(match):
            for target, item in _Walk(suffixes, problems, lister).files(match, real, "", ()):
                found.setdefault(target, item)
        else:
            found.setdefault(real, Found(match, None))
    return found


def _expanded(path: str) -> list[str]:
    if _SHELL_EXPANDS_GLOBS or os.path.exists(path):
        return [path]
    return sorted(glob.glob(os.path.expanduser(path), recursive=True)) or [path]


class _Walk:
    def __init__(self, suffixes: tuple[str, ...], problems: list[Finding], lister: Lister | None) -> None:
        self.suffixes = suffixes
        self.problems = problems
        self.lister = lister
        self.visited: set[str] = set()

    def files(self, folder: str, real: str, relative: str, above: tuple[str, ...]) -> Iterator[tuple[str, Found]]:
        """Links are followed: skipping one would drop its objects without a word."""
        if any(f"{ancestor}{os.sep}".startswith(real.rstrip(os.sep) + os.sep) for ancestor in above):
            self.problems.append(unreadable(folder, "this symbolic link makes a loop", "Remove the link."))
            return
        if real in self.visited:
            return
        self.visited.add(real)
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            self.problems.append(unreadable(folder, f"cannot read the folder: {error.strerror}"))
            return
        if self.lister and (kustomizations := [entry.path for entry in entries if entry.name in FILE_NAMES]):
            for path in self.lister(os.path.normpath(kustomizations[0])):
                below = relative_path(path, folder).replace(os.sep, "/")
                yield os.path.realpath(path), Found(path, relative + below)
            return
        for entry in entries:
            path = entry.path.removeprefix(f".{os.sep}")
            target = os.path.realpath(path) if entry.is_symlink() else os.path.join(real, entry.name)
            if os.path.isdir(path):
                if not entry.name.startswith("."):
                    yield from self.files(path, target, f"{relative}{entry.name}/", (*above, real))
            elif entry.name.lower().endswith(self.suffixes) and not entry.name.startswith(_LITTER):
                if os.path.exists(path) and not entry.is_file():
                    self.problems.append(unreadable(path, "this is not a regular file"))
                else:
                    yield target, Found(path, relative + entry.name)
