"""Gather the files and settings for `lint` and `clean`."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from typing import NamedTuple

from manifest2hcl.commands.crd_inputs import load_crds
from manifest2hcl.commands.settings_file import Config
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import TERRAFORM_SUFFIXES, Source
from manifest2hcl.core.values import dig
from manifest2hcl.emit import headers
from manifest2hcl.lint.certainty import Usage, is_ours
from manifest2hcl.settings import options
from manifest2hcl.settings.model import Options, Settings, settings_from
from manifest2hcl.sources.file_roles import FileRoles
from manifest2hcl.sources.find import MANIFEST_SUFFIXES, Found, find_files, is_url, relative_path
from manifest2hcl.sources.load import ReadStdin, is_saved_plan, load_all


class Gathered(NamedTuple):
    sources: list[Source]
    crds: list[Source]
    settings: Settings
    usage: Usage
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

    # What is wrong in a folder, such as a loop of links, is no fault of a manifest.
    files = [
        found
        for found in find_files(flags["paths"], MANIFEST_SUFFIXES + TERRAFORM_SUFFIXES, [])
        if not any(_matches(found.path, *entry) for entry in excluded)
        if not (patches and os.path.abspath(found.path) in patches)
    ]
    sources = [
        source
        for source in _load(files, read_stdin, problems)
        if flags.get("generated") or not (source.is_terraform and headers.is_generated(source.text))
    ]
    local = {found.path for found in files if found.path != "-" and not is_url(found.path)}
    manifests = [source for source in sources if source.name in local and not source.is_terraform]
    file_roles = FileRoles(flags["paths"], [source.name for source in manifests])
    parts = {source for source in manifests if file_roles.is_part(source.name)}
    sources = [source for source in sources if source not in parts]
    roles = {source: file_roles.role_of(source.name) for source in manifests}
    crds = load_crds(crd_paths, read_stdin, problems)
    return Gathered(sources, crds, settings, Usage(roles, lambda: file_roles.pointers), problems)


def _load(files: Sequence[Found], read_stdin: ReadStdin, problems: list[Finding]) -> Iterator[Source]:
    """A file that is too large, or is not text, matters only if it was meant as a manifest."""
    for found in files:
        faults: list[Finding] = []
        yield from load_all([found.path], read_stdin, faults).values()
        if faults and not _is_foreign(found):
            problems += faults


def _is_foreign(found: Found) -> bool:
    try:
        with open(found.path, "rb") as file:
            start = file.read(2**20)
    except FileNotFoundError:
        return os.path.islink(found.path)
    except OSError:
        return False
    return not (is_ours(start.decode("latin-1")) or b"kubernetes_manifest" in start or is_saved_plan(start))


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
    relative, glob = relative_path(path, base or ".").replace(os.sep, "/"), glob.removeprefix("./").rstrip("/")
    return any(fnmatch(relative, pattern) for pattern in (glob, f"{glob}/*", f"*/{glob}", f"*/{glob}/*"))
