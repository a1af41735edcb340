"""Gather the files and settings for `lint` and `clean`."""

import os
from collections.abc import Sequence
from fnmatch import fnmatch
from functools import cache
from typing import NamedTuple

from manifest2hcl.commands.settings_file import Config
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import TERRAFORM_SUFFIXES, Source, dig
from manifest2hcl.emit import headers
from manifest2hcl.read import kustomize
from manifest2hcl.read.documents import read_documents
from manifest2hcl.settings.model import Settings, settings_from
from manifest2hcl.sources.find import MANIFEST_SUFFIXES, find_files
from manifest2hcl.sources.load import ReadStdin, load_all


class Request(NamedTuple):
    paths: Sequence[str]
    exclude: Sequence[str] = ()
    crds: Sequence[str] = ()
    ignore: Sequence[str] = ()
    namespace: str | None = None
    variables: Sequence[str] = ()
    # Whether to read the Terraform files that we generated.
    generated: bool = False


class Gathered(NamedTuple):
    sources: list[Source]
    crds: list[Source]
    settings: Settings
    problems: list[Finding]


def gather(request: Request, config: Config | None, read_stdin: ReadStdin) -> Gathered:
    problems: list[Finding] = []
    values = config.values if config else {}
    conversions = values.get("conversions", {})
    settings = settings_from(
        {
            "ignore": [*request.ignore, *(dig(values, "lint", "ignore") or ())],
            "namespace": request.namespace or dig(values, "lint", "namespace"),
            "vars": [*request.variables, *(name for item in conversions.values() for name in item.get("vars", ()))],
        }
    )
    crd_paths, excluded, patches = list(request.crds), [("", glob) for glob in request.exclude], set()
    if config:
        crd_paths += config.paths("lint", "crds")
        excluded += [(config.folder, glob) for glob in dig(values, "lint", "exclude") or ()]
        patch_paths = [path for name in conversions for path in config.paths("conversions", name, "patches")]
        patches = {os.path.abspath(found.path) for found in find_files(patch_paths, MANIFEST_SUFFIXES, [])}

    paths = [
        found.path
        for found in find_files(request.paths, MANIFEST_SUFFIXES + TERRAFORM_SUFFIXES, problems)
        if not any(_matches(found.path, *entry) for entry in excluded) and not _is_partial(found.path, patches)
    ]
    sources = [
        source
        for source in load_all(paths, read_stdin, problems).values()
        if request.generated or not (source.is_terraform and headers.is_generated(source.text))
    ]
    crds = load_all([found.path for found in find_files(crd_paths, MANIFEST_SUFFIXES, problems)], read_stdin, problems)
    return Gathered(sources, list(crds.values()), settings, problems)


def _matches(path: str, base: str, glob: str) -> bool:
    """A glob may name the file or a folder above it, from `base` or at any depth."""
    relative, glob = os.path.relpath(path, base or ".").replace(os.sep, "/"), glob.removeprefix("./").rstrip("/")
    return any(fnmatch(relative, pattern) for pattern in (glob, f"{glob}/*", f"*/{glob}", f"*/{glob}/*"))


def _is_partial(path: str, patches: set[str]) -> bool:
    """A chart's template is no manifest yet. In a patch, a null or a `false` has meaning."""
    path = os.path.abspath(path)
    chart, is_template, _ = path.rpartition(f"{os.sep}templates{os.sep}")
    if is_template and os.path.isfile(os.path.join(chart, "Chart.yaml")):
        return True
    return path in patches or path in _kustomize_patches(os.path.dirname(path))


@cache
def _kustomize_patches(folder: str) -> frozenset[str]:
    """The patches named by a kustomization in this folder or above."""
    candidates = [path for name in kustomize.FILE_NAMES if os.path.isfile(path := os.path.join(folder, name))]
    readings = read_documents(list(load_all(candidates, lambda: Source("", ""), []).values()))
    names = [
        name for reading in readings for document, _ in reading.documents for name in kustomize.patch_files(document)
    ]
    above = _kustomize_patches(parent) if (parent := os.path.dirname(folder)) != folder else frozenset()
    return above | {os.path.normpath(os.path.join(folder, name)) for name in names}
