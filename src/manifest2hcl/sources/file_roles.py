"""Learn from the repository around some files which of them are only parts: patches, templates and assertions."""

import glob
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from manifest2hcl.core.findings import Failure
from manifest2hcl.core.values import dig, walk
from manifest2hcl.lint.certainty import Role
from manifest2hcl.read import kustomize
from manifest2hcl.read.documents import read_source
from manifest2hcl.sources.load import existing_text, load

# So that a repository at the top of a home folder does not hold a hook up. The nearest to its root come first.
_MOST_FOLDERS = 20_000
_MOST_FOLDERS_WITHOUT_GIT = 1_000
_CHAINSAW_TESTS = ("chainsaw-test.yaml", "chainsaw-test.yml")
_CHAINSAW_CHECKS = ("assert", "error", "patch", "delete")
# As kuttl and Chainsaw name the files that describe only a part of an object.
_ASSERTION = r"(?:.*[-_.])?assert(?:[-_.].*)?\.ya?ml|\d+-errors?(?:[-_.].*)?\.ya?ml"
# A test may need the very status or mistake that its input has.
_TEST_FOLDERS = {"testdata", ".kyverno-test", ".chainsaw-test"}
# Spark, Flink and Airflow complete the Pod in such a file.
_POD_TEMPLATE = r"(?i)pod[-_.]?template"
_OPERATION = r"""\bop["']?\s*:"""
_POINTER = r"""\b(?:path|from)["']?\s*:\s*["']?(/[^\s"',}]+)"""
_TELLING_FILES = frozenset((*kustomize.FILE_NAMES, *_CHAINSAW_TESTS))


class FileRoles:
    def __init__(self, named: Sequence[str], files: Iterable[str]) -> None:
        """A hook names only the staged files, while a kustomization anywhere may speak of them."""
        self._here = os.path.join(os.getcwd(), "")
        asked_for = {step for path in named if os.path.isdir(path) for step in os.path.normpath(path).split(os.sep)}
        self._test_folders = _TEST_FOLDERS - asked_for
        self._parts: set[str] = set()
        self._kustomizations: dict[str, dict[str, Any]] = {}
        for path in _telling_files(named, files):
            for values in _mappings(path):
                self._learn(path, values)
        self._roles: dict[str, Role] = {}
        for folder, values in self._kustomizations.items():
            self._spread(folder, Role.RESHAPED if _reshapes(values) else Role.LISTED)

    def is_part(self, path: str) -> bool:
        """A chart's template is no manifest yet. In a patch or an assertion, a null or a `false` has meaning."""
        path = os.path.abspath(path)
        if not self._test_folders.isdisjoint(path.removeprefix(self._here).split(os.sep)) and path.startswith(
            self._here
        ):
            return True
        name = os.path.basename(path)
        if path in self._parts or (("assert" in name or "error" in name) and re.fullmatch(_ASSERTION, name)):
            return True
        if "patch" in "/".join(path.split(os.sep)[-2:]).lower() and self._is_spare(path):
            return True
        chart, is_template, _ = path.rpartition(f"{os.sep}templates{os.sep}")
        return bool(is_template) and os.path.isfile(os.path.join(chart, "Chart.yaml"))

    def role_of(self, path: str) -> Role:
        path = os.path.abspath(path)
        if self._is_spare(path) or re.search(_POD_TEMPLATE, os.path.basename(path)):
            return Role.RESHAPED
        return self._roles.get(path, Role.ALONE)

    @cached_property
    def pointers(self) -> set[str]:
        texts = []
        for folder, values in self._kustomizations.items():
            for patch in kustomize.patches(values):
                file = os.path.join(folder, str(patch.get("path")))
                texts.append(existing_text(file) if "path" in patch else str(patch.get("patch")))
        # A strategic merge has paths too, such as that of a probe, but no operations.
        texts = [text for text in texts if re.search(_OPERATION, text)]
        return {pointer for text in texts for pointer in re.findall(_POINTER, text)}

    def _is_spare(self, path: str) -> bool:
        """A file that the kustomization next to it does not list may be a patch that is commented out."""
        folder = os.path.dirname(path)
        is_near = folder in self._kustomizations or os.path.dirname(folder) in self._kustomizations
        return is_near and path not in self._roles

    def _learn(self, path: str, values: dict[str, Any]) -> None:
        folder = os.path.dirname(path)
        if os.path.basename(path) in _CHAINSAW_TESTS:
            self._parts.update(_chainsaw_parts(folder, values))
        else:
            self._kustomizations[folder] = values
            self._parts.update(_resolved(folder, kustomize.helper_files(values)))

    def _spread(self, folder: str, role: Role) -> None:
        """An overlay reshapes the files of its bases too."""
        for path in _resolved(folder, kustomize.resources(self._kustomizations[folder])):
            if self._roles.get(path, Role.ALONE) < role:
                self._roles[path] = role
                if path in self._kustomizations:
                    self._spread(path, role)


def _reshapes(kustomization: dict[str, Any]) -> bool:
    harmless = ("namespace", "images", "replicas", "commonAnnotations")
    is_component = kustomization.get("kind") == "Component"
    return is_component or any(key not in harmless for key in kustomize.changing_keys(kustomization))


def _resolved(folder: str, names: Iterable[str]) -> Iterator[str]:
    return (os.path.normpath(os.path.join(folder, name)) for name in names)


def _chainsaw_parts(folder: str, test: Any) -> Iterator[str]:
    for _, step in walk(test):
        names = [name for check in _CHAINSAW_CHECKS if isinstance(name := dig(step, check, "file"), str)]
        yield from (path for name in names for path in _resolved(folder, glob.glob(name, root_dir=folder)))


def _mappings(path: str) -> list[dict[str, Any]]:
    try:
        reading = read_source(load(path))
    except Failure:
        return []
    return [document.value for document, _ in reading.documents if isinstance(document.value, dict)]


def _ancestors(path: str) -> Iterator[str]:
    while (parent := os.path.dirname(path)) != path:
        yield (path := parent)


def _telling_files(named: Iterable[str], files: Iterable[str]) -> list[str]:
    folders = {os.path.dirname(os.path.abspath(path)) for path in files}
    above: set[str] = set()
    for folder in folders:
        for ancestor in (folder, *_ancestors(folder)):
            if ancestor in above:
                break
            above.add(ancestor)
    roots = {folder for folder in above if os.path.exists(os.path.join(folder, ".git"))}
    found = {path for root in roots for path in _search(root, _MOST_FOLDERS)}
    if not roots and folders:
        found.update(path for root in filter(os.path.isdir, named) for path in _search(root, _MOST_FOLDERS))
        # The working folder stands for the repository, if the files are in it.
        if os.getcwd() in above:
            found.update(_search(os.getcwd(), _MOST_FOLDERS_WITHOUT_GIT))
    candidates = (os.path.join(folder, name) for folder in above for name in kustomize.FILE_NAMES)
    return sorted(found.union(filter(os.path.isfile, candidates)))


def _search(root: str, most_folders: int) -> Iterator[str]:
    queue = deque([os.path.abspath(root)])
    for _ in range(most_folders):
        if not queue:
            return
        try:
            entries = list(os.scandir(queue.popleft()))
        except OSError:
            continue
        for entry in entries:
            if entry.name in _TELLING_FILES and entry.is_file():
                yield entry.path
            elif entry.is_dir(follow_symlinks=False) and not _is_foreign(entry.name):
                queue.append(entry.path)


def _is_foreign(folder: str) -> bool:
    return folder in (".git", ".terraform", ".venv", "node_modules", "__pycache__")
