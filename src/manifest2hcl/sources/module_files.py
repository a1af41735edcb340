"""The files that a Terraform module refers to."""

import os
import re
from collections.abc import Iterator

from manifest2hcl.core.findings import Failure
from manifest2hcl.core.model import TERRAFORM_SUFFIXES, Source
from manifest2hcl.sources.find import relative_path
from manifest2hcl.sources.load import load
from manifest2hcl.sources.write import existing_bytes

_GLOB_PART = r"\*++|\{[\w.,-]+\}|\[\^?(?:0-9|a-z|A-Z|\w)++\]|[^][{}\\]"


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

    def exact_text(self, path: str) -> str | None:
        """As Terraform's `file` gives it: UTF-8 only, and with any byte-order mark."""
        try:
            return (existing_bytes(path) or b"").decode()
        except (Failure, UnicodeDecodeError):
            return None

    def matching(self, folder: str, pattern: str) -> list[str] | None:
        """As `fileset` gives them. None for a pattern that is not plain, a folder that is one, or a loop of links."""
        steps = os.path.normpath(f"./{pattern}").split(os.sep)
        if not all(re.fullmatch(f"(?:{_GLOB_PART})+", step) for step in steps) or re.search("[*?{]", folder):
            return None
        try:
            found = {relative_path(path, folder).replace(os.sep, "/") for path in _matches(folder, steps, ())}
        except OSError:
            return None
        return sorted(found)

    def terraform_in(self, folder: str) -> list[Source]:
        names = sorted(os.listdir(folder)) if os.access(folder, os.R_OK) and os.path.isdir(folder) else []
        paths = [os.path.join(folder, name) for name in names if name.endswith(TERRAFORM_SUFFIXES) and name[0] != "."]
        return list(filter(None, map(self.read, paths)))


def _matches(path: str, steps: list[str], above: tuple[str, ...]) -> Iterator[str]:
    """Only a whole step of `**` crosses folders. `above` holds those that it has entered."""
    if not steps or not os.path.isdir(path):
        yield from [path] if not steps and os.path.isfile(path) else []
        return
    step, *rest = steps
    if step == "**":
        if (real := os.path.realpath(path)) in above:
            raise OSError("a loop of links")
        yield from _matches(path, rest or ["*"], ())
        for name in os.listdir(path):
            yield from _matches(os.path.join(path, name), steps, (*above, real))
        return
    pattern = re.sub(_GLOB_PART, _translated, step)
    names = [step] if step == ".." else [name for name in os.listdir(path) if re.fullmatch(pattern, name, re.DOTALL)]
    for name in names:
        yield from _matches(os.path.join(path, name), rest, ())


def _translated(found: re.Match[str]) -> str:
    part = found[0]
    if part[0] == "{":
        return f"(?:{'|'.join(map(re.escape, part[1:-1].split(',')))})"
    return ".*" if part[0] == "*" else "." if part == "?" else part if part[0] == "[" else re.escape(part)
