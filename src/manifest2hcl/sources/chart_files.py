"""The files of a chart, and what its templates ask for."""

import io
import os
import re
import tarfile
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from manifest2hcl.core import limits
from manifest2hcl.core.model import Source
from manifest2hcl.core.values import dig
from manifest2hcl.read.documents import read_source

_RANDOM = r"(?:rand[A-Z]\w+|uuidv4|gen[A-Z]\w+|htpasswd|bcrypt|shuffle|encryptAES|now)\b"
_ASKED_API = r'(APIVersions\.Has\s+|apiVersions\.has"\s*\(\s*dict\s+"version"\s+)"([\w./-]+)"'
_OCCASION = rb"(?<![$\w.])[$\w.]*\.Release\.Is(Install|Upgrade)\b"


class ChartFiles:
    def __init__(self, path: str) -> None:
        """`path` is a folder or an archive. Helm itself reports one that cannot be read."""
        # By their paths in the chart. Archives of subcharts are unpacked.
        self.files: dict[str, bytes] = {}
        with suppress(OSError, EOFError, tarfile.TarError):
            self.files = dict(_unpacked(_in_folder(path) if os.path.isdir(path) else _in_archive(_read(path))))

    @cached_property
    def description(self) -> tuple[str, str]:
        """Its name and its version."""
        reading = read_source(self._source("Chart.yaml"))
        values = next((document.value for document, _ in reading.documents), None)
        return str(dig(values, "name") or "chart"), str(dig(values, "version") or "")

    @cached_property
    def code(self) -> str:
        """All that may hold template code. A template can run a value or another file too."""
        paths = [path for path in self.files if not is_crd_file(path) and not path.endswith((".md", "NOTES.txt"))]
        return b"\n".join(self.files[path] for path in paths if b"{{" in self.files[path]).decode(errors="replace")

    @cached_property
    def crds(self) -> list[Source]:
        return [self._source(path) for path in self.files if is_crd_file(path)]

    def asked_apis(self) -> list[str]:
        return sorted({api for _, api in re.findall(_ASKED_API, self.code)})

    def as_upgrade(self) -> dict[str, bytes]:
        """Each template with a Job or a hook that asks if this is an install or an upgrade, told that it is the latter.

        helm --is-upgrade would tell all templates, and many then refuse to go on without a password to look up.
        """
        paths = [path for path, content in self.files.items() if b"kind: Job" in content or b"helm.sh/hook" in content]
        answers = {b"Install": b"false", b"Upgrade": b"true"}
        told = {path: re.sub(_OCCASION, lambda asked: answers[asked[1]], self.files[path]) for path in paths}
        return {path: content for path, content in told.items() if content != self.files[path]}

    def deny(self, apis: Collection[str]) -> None:
        """Makes sure that no question about these APIs can be answered with yes."""

        def denied(question: re.Match[bytes]) -> bytes:
            return question[1] + b'"unserved"' if question[2].decode() in apis else question[0]

        self.files = {path: re.sub(_ASKED_API.encode(), denied, content) for path, content in self.files.items()}

    def write(self, folder: str, changed: Mapping[str, bytes]) -> str:
        """Gives the path of the copy, which is a new folder in `folder`."""
        copy = tempfile.mkdtemp(dir=folder)
        for path, content in {**self.files, **changed}.items():
            target = os.path.join(copy, *path.split("/"))
            os.makedirs(os.path.dirname(target), exist_ok=True)
            with open(target, "wb") as file:
                file.write(content)
        return copy

    def _source(self, path: str) -> Source:
        return Source(path, self.files.get(path, b"").decode("utf-8-sig", errors="replace"))


def can_be_random(code: str) -> bool:
    return _calls(code, _RANDOM)


def calls_now(code: str) -> bool:
    return _calls(code, r"now\b")


def asks_for_occasion(code: str) -> bool:
    return re.search(_OCCASION, code.encode()) is not None


def calls_lookup(code: str) -> bool:
    return _calls(code, r"lookup\s")


def is_crd_file(path: str) -> bool:
    return re.match(r"(?:charts/[^/]+/)*crds/", path) is not None


def _calls(code: str, function: str) -> bool:
    """Whether it stands inside `{{ }}`, and not in a comment there."""
    for found in re.finditer(function, code):
        opening = code.rfind("{{", 0, found.start())
        is_word = not re.match(r'[\w.$"-]', code[found.start() - 1])
        is_inside = opening >= 0 and code.find("}}", opening, found.start()) < 0
        if is_word and is_inside and not code[opening : opening + 8].lstrip("{- \n").startswith("/*"):
            return True
    return False


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read(limits.MAX_BYTES)


def _in_folder(folder: str) -> Iterator[tuple[str, bytes]]:
    for current, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in filter(os.path.isfile, (os.path.join(current, name) for name in names)):
            yield os.path.relpath(path, folder).replace(os.sep, "/"), _read(path)


def _in_archive(data: bytes) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        for member in archive:
            steps = member.name.replace("\\", "/").split("/")[1:]
            is_usable = member.isfile() and member.size <= limits.MAX_BYTES and steps and ".." not in steps
            if is_usable and (file := archive.extractfile(member)):
                yield "/".join(steps), file.read()


def _unpacked(files: Iterator[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
    for path, content in files:
        if re.fullmatch(r"(?:charts/[^/]+/){0,8}charts/[^/]+\.tgz", path):
            yield from _unpacked((f"{path[:-4]}/{inner}", data) for inner, data in _in_archive(content))
        else:
            yield path, content
