"""Gather the files and settings for `lint` and `clean`."""

import os
from fnmatch import fnmatch
from functools import cache
from typing import NamedTuple

from manifest2hcl.commands.settings_file import Config
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import TERRAFORM_SUFFIXES, Source, dig
from manifest2hcl.emit import headers
from manifest2hcl.read import kustomize
from manifest2hcl.read.documents import read_documents
from manifest2hcl.settings import options
from manifest2hcl.settings.model import Options, Settings, settings_from
from manifest2hcl.sources.find import MANIFEST_SUFFIXES, find_files
from manifest2hcl.sources.load import ReadStdin, load_all


class Gathered(NamedTuple):
    sources: list[Source]
    crds: list[Source]
    settings: Settings
    problems: list[Finding]


def gather(flags: Options, config: Config | None, read_stdin: ReadStdin) -> Gathered:
    """`flags` has the keys of the settings for lint, and also paths, vars and generated."""
    problems: list[Finding] = []
    values = config.values if config else {}
    conversions = values.get("conversions", {})
    settings = _settings(flags, values)
    crd_paths, excluded, patches = list(flags["crds"]), [("", glob) for glob in flags["exclude"]], set()
    if config:
        crd_paths += config.paths("lint", "crds")
        excluded += [(config.folder, glob) for glob in dig(values, "lint", "exclude") or ()]
        patch_paths = [path for name in conversions for path in config.paths("conversions", name, "patches")]
        patches = {os.path.abspath(found.path) for found in find_files(patch_paths, MANIFEST_SUFFIXES, [])}

    paths = [
        found.path
        for found in find_files(flags["paths"], MANIFEST_SUFFIXES + TERRAFORM_SUFFIXES, problems)
        if not any(_matches(found.path, *entry) for entry in excluded) and not _is_partial(found.path, patches)
    ]
    sources = [
        source
        for source in load_all(paths, read_stdin, problems).values()
        if flags.get("generated") or not (source.is_terraform and headers.is_generated(source.text))
    ]
    crds = load_all([found.path for found in find_files(crd_paths, MANIFEST_SUFFIXES, problems)], read_stdin, problems)
    return Gathered(sources, list(crds.values()), settings, problems)


def _settings(flags: Options, values: Options) -> Settings:
    """A flag adds to a list of the settings file, and replaces any other value."""
    chosen = {}
    for option in options.options_in(options.LINT):
        given, stored = flags[option.key], dig(values, "lint", option.key)
        chosen[option.key] = [*given, *(stored or ())] if isinstance(given, tuple) else given or stored
    declared = [name for conversion in values.get("conversions", {}).values() for name in conversion.get("vars", ())]
    return settings_from(chosen | {"vars": [*flags.get("vars", ()), *declared]})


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
