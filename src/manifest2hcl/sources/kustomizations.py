"""Follow kustomizations from file to file, without running kustomize."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Failure, Finding, Place, Rule
from manifest2hcl.core.model import Document, Manifest, Source
from manifest2hcl.kube.kinds import CRD
from manifest2hcl.read import kustomize
from manifest2hcl.read.documents import read_source
from manifest2hcl.read.objects import manifests_in
from manifest2hcl.sources.find import relative_path
from manifest2hcl.sources.load import load

_ORIGIN = "config.kubernetes.io/origin"


class Kustomization(NamedTuple):
    path: str
    document: Document

    @property
    def values(self) -> dict[str, Any]:
        return self.document.value  # type: ignore[no-any-return]

    def resolve(self, name: str) -> str:
        return os.path.normpath(os.path.join(os.path.dirname(self.path), name))

    def finding(self, rule: Rule, message: str, key: str) -> Finding:
        place = Place(self.document.source, self.document.node_at((key,)).lead, len(key))
        advice = f"Let kustomize build it: manifest2hcl convert -k {shlex.quote(os.path.dirname(self.path) or '.')}"
        return Finding(rule, message, at=place, advice=advice)


def read_kustomization(path: str) -> Kustomization:
    reading = read_source(load(path))
    documents = reading.filled
    if len(documents) != 1 or not isinstance(documents[0].value, dict):
        message = "a kustomization must be one mapping"
        raise Failure(reading.error or Finding(rules.KUSTOMIZE_NEEDED, message, at=Place(reading.source)))
    return Kustomization(path, documents[0])


def kustomization_in(folder: str) -> str | None:
    paths = (os.path.join(folder, name) for name in kustomize.FILE_NAMES)
    return next(filter(os.path.isfile, paths), None)


def listed_files(path: str, findings: list[Finding]) -> list[str]:
    """The files whose objects kustomize would give unchanged. If it would do more, that is added to `findings`."""
    try:
        kustomization = read_kustomization(path)
        files = list(_listed(kustomization, findings, ()))
        for source in map(load, files):
            if (offset := kustomize.differently_read(source.text)) is not None:
                message = "kustomize and kubectl read this value differently; in quotes, both take it for text"
                finding = kustomization.finding(rules.KUSTOMIZE_NEEDED, message, "resources")
                findings.append(finding._replace(at=Place(source, offset)))
        return files
    except Failure as failure:
        findings += failure.findings
        return []


def _listed(kustomization: Kustomization, findings: list[Finding], above: tuple[str, ...]) -> Iterator[str]:
    changing = kustomize.changing_keys(kustomization.values)
    for key in changing:
        if key not in kustomize.LABEL_KEYS:
            raise _needs_kustomize(kustomization, f"changes what its folder holds, through {key}", key)
    real = os.path.realpath(kustomization.path)
    if real in above:
        raise _needs_kustomize(kustomization, "includes itself", "resources")
    files = []
    for name in kustomize.resources(kustomization.values):
        path = kustomization.resolve(name)
        if os.path.isfile(path):
            files.append(path)
        elif inner := kustomization_in(path):
            files += _listed(read_kustomization(inner), findings, (*above, real))
        else:
            raise _needs_kustomize(
                kustomization, "lists a resource that is no local file or kustomization", "resources"
            )
    if changing:
        # A folder of CRDs is also published for `kubectl apply -f`, and nothing selects them by their labels.
        if not all(_holds_only_crds(load(path)) for path in files):
            raise _needs_kustomize(kustomization, f"changes what its folder holds, through {changing[0]}", changing[0])
        message = f"the CRDs are taken as they are, without this kustomization's {changing[0]}"
        findings.append(kustomization.finding(rules.KUSTOMIZATION, message, changing[0]))
    yield from files


def origin_finder(folder: str, build: Callable[[str], str]) -> Callable[[Manifest], str | None]:
    """For messages, the file that kustomize took an object from. That takes a second `build`, so it waits."""

    @cache
    def origins() -> dict[tuple[str, str], set[str]]:
        import tempfile

        found: dict[tuple[str, str], set[str]] = {}
        with tempfile.TemporaryDirectory() as temporary, suppress(Failure):
            wrapper = os.path.realpath(temporary)
            listing = {"resources": [relative_path(os.path.realpath(folder), wrapper)]}
            with open(os.path.join(wrapper, kustomize.FILE_NAMES[0]), "w") as file:
                json.dump(listing | {"buildMetadata": ["originAnnotations"]}, file)
            for item in manifests_in(Source("", build(wrapper))):
                if origin := re.fullmatch(r"path: (.+)\n", str(item.get("metadata", "annotations", _ORIGIN))):
                    path = relative_path(os.path.normpath(os.path.join(wrapper, origin[1])))
                    found.setdefault((item.kind, item.name), set()).add(path)
        return found

    return lambda manifest: " or ".join(sorted(origins().get((manifest.kind, manifest.as_given.name), ()))) or None


def _holds_only_crds(source: Source) -> bool:
    return all(manifest.group_kind == CRD for manifest in manifests_in(source))


def _needs_kustomize(kustomization: Kustomization, problem: str, key: str) -> Failure:
    return Failure(kustomization.finding(rules.KUSTOMIZE_NEEDED, f"this kustomization {problem}", key))
