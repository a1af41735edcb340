"""The files that a Terraform module refers to."""

import os
import re
from collections.abc import Callable

from manifest2hcl.core.findings import Failure
from manifest2hcl.core.model import TERRAFORM_SUFFIXES, Source
from manifest2hcl.sources.find import relative_path
from manifest2hcl.sources.load import load

_GLOB_PARTS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", "}": ")"}


class ModuleFiles:
    def __init__(self, known: list[Source]) -> None:
        """A file that has been loaded already keeps its one Source."""
        self._known = known
        self._sources: dict[str, Source | None] = {}

    def exists(self, path: str) -> bool:
        return os.path.exists(path)

    def read(self, path: str) -> Source | None:
        """None if it is not a file of text."""
        self._sources = self._sources or {os.path.abspath(source.name): source for source in self._known}
        if path not in self._sources:
            try:
                self._sources[path] = load(relative_path(path)) if os.path.isfile(path) else None
            except Failure:
                self._sources[path] = None
        return self._sources[path]

    def matching(self, folder: str, pattern: str) -> list[str]:
        """As `fileset` gives them."""
        pattern = os.path.normpath(pattern).replace(os.sep, "/").lstrip("/")
        try:
            matches = re.compile(re.sub(r"\*\*/?|\[[^]]+\]|.", _translated(pattern), pattern)).fullmatch
        except re.error:
            return []
        start = os.path.join(folder, os.path.dirname(re.split(r"[*?[{]", pattern)[0]))
        found: list[str] = []
        for current, folders, names in os.walk(start):
            paths = (os.path.relpath(os.path.join(current, name), folder).replace(os.sep, "/") for name in names)
            found += filter(matches, paths)
            depth = os.path.relpath(current, folder).count(os.sep)
            folders[:] = folders if "**" in pattern or depth < pattern.count("/") else []
        return sorted(found)

    def terraform_in(self, folder: str) -> list[Source]:
        names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
        paths = (os.path.join(folder, name) for name in names if name.endswith(TERRAFORM_SUFFIXES))
        return list(filter(None, map(self.read, paths)))


def _translated(pattern: str) -> Callable[[re.Match[str]], str]:
    def translate(part: re.Match[str]) -> str:
        if part[0] == "," and "{" in pattern:
            return "|"
        return _GLOB_PARTS.get(part[0]) or (part[0] if len(part[0]) > 2 else re.escape(part[0]))

    return translate
