"""`lint --context`: the objects of the checked files as Terraform would send them, and what a cluster says to them."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.cluster.client import connected
from manifest2hcl.cluster.dry_run import DryRun, NotAsked
from manifest2hcl.cluster.facts import crds_of, nearest_version
from manifest2hcl.commands.checked_files import Gathered
from manifest2hcl.commands.settings_file import Config
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Manifest, Source
from manifest2hcl.kube.catalog import Catalog
from manifest2hcl.lint.certainty import Role
from manifest2hcl.lint.scope import bundles_of, checked_objects, is_reported
from manifest2hcl.lint.terraform_inputs import with_terraform
from manifest2hcl.passes import run_passes
from manifest2hcl.read.assigned_values import with_value
from manifest2hcl.read.objects import manifests_in, read_crds
from manifest2hcl.report.terminal import count_of
from manifest2hcl.settings.model import Options, Settings, Target
from manifest2hcl.sources.find import MANIFEST_SUFFIXES, find_files
from manifest2hcl.sources.load import load
from manifest2hcl.sources.module_files import ModuleFiles


class Asked(NamedTuple):
    # With the cluster's version and CRDs.
    gathered: Gathered
    findings: list[Finding]
    # A line for each reason why objects were not asked about.
    summary: list[str]


class _Conversion(NamedTuple):
    sources: list[Source]
    settings: Settings
    patches: list[Source]


def ask_cluster(gathered: Gathered, flags: Options, config: Config | None, processes: int) -> Asked:
    manifests = _objects_in(gathered.sources, processes)
    with connected(flags["context"]) as client:
        live_crds = crds_of(client, manifests)
        version = flags["kubernetes_version"] or nearest_version(client)
        settings = gathered.settings._replace(kubernetes_version=version)
        crds = [Source(crd["metadata"]["name"] + ".json", json.dumps(crd), rendered=True) for crd in live_crds]
        gathered = gathered._replace(settings=settings, crds=[*crds, *gathered.crds])

        conversions = list(_conversions(config, manifests)) if config else []
        converted = {source for conversion in conversions for source in conversion.sources}
        others = [item for item in manifests if item.document.source not in converted]
        finished = [item for item in others if not _is_base(item, gathered)]
        bundles = bundles_of(finished, gathered.crds, settings)
        catalog = Catalog([*read_crds(gathered.crds), *manifests], version)
        bundles += [_bundle(item, flags["namespace"], catalog, processes) for item in conversions]
        for bundle in bundles:
            run_passes(bundle, lambda finding: finding, is_quick=True)
        outcomes = list(DryRun(client, manifests, live_crds).outcomes(bundles))
    outcomes += [NotAsked("kustomize has yet to finish the object")] * (len(others) - len(finished))
    findings = [item for item in outcomes if isinstance(item, Finding) and is_reported(item, settings)]
    return Asked(gathered, findings, _summary([item for item in outcomes if isinstance(item, NotAsked)]))


def _objects_in(sources: list[Source], processes: int) -> list[Manifest]:
    """Passes change what they are given, so these are copies of their own."""
    objects, terraform = checked_objects(sources, processes)
    return with_terraform(objects, terraform, ModuleFiles(sources))[0]


def _conversions(config: Config, manifests: list[Manifest]) -> Iterator[_Conversion]:
    """Those that make Terraform of some of the checked files."""
    sources = dict.fromkeys(item.document.source for item in manifests if item.document.syntax != "hcl")
    paths = {source: os.path.realpath(source.name) + os.sep for source in sources}
    for name in config.values.get("conversions", {}):
        inputs = tuple(os.path.realpath(path) + os.sep for path in config.paths("conversions", name, "inputs"))
        own = [source for source in sources if paths[source].startswith(inputs)]
        if own and (settings := config.settings("conversions", name)).target is Target.RESOURCES:
            patches = find_files(config.paths("conversions", name, "patches"), MANIFEST_SUFFIXES, [])
            yield _Conversion(own, settings, [load(found.path) for found in patches])


def _bundle(conversion: _Conversion, namespace: str | None, catalog: Catalog, processes: int) -> Bundle:
    settings = conversion.settings
    assignments = tuple(map(with_value, settings.assignments))
    settings = settings._replace(namespace=namespace or settings.namespace, assignments=assignments)
    patches = manifests_in(*conversion.patches)
    return Bundle(_objects_in(conversion.sources, processes), settings, catalog, patches)


def _is_base(manifest: Manifest, gathered: Gathered) -> bool:
    role = gathered.usage.roles.get(manifest.document.source, Role.ALONE)
    return role is Role.RESHAPED or (role is Role.LISTED and not (manifest.namespace or gathered.settings.namespace))


def _summary(not_asked: list[NotAsked]) -> list[str]:
    counts = Counter(item.reason for item in not_asked)
    return [f"Not asked: {count_of(count, 'object')}, since {reason}." for reason, count in counts.items()]
