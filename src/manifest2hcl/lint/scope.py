"""Which files, objects and findings `lint` and `clean` deal with."""

import os
from collections.abc import Sequence

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Level
from manifest2hcl.core.model import HEADER_KEYS, Manifest, Source
from manifest2hcl.core.values import grouped
from manifest2hcl.kube.catalog import Catalog
from manifest2hcl.read.documents import read_documents
from manifest2hcl.read.objects import Objects, read_crds
from manifest2hcl.read.plans import may_be_terraform_output
from manifest2hcl.settings.model import Settings
from manifest2hcl.settings.suppression import is_silenced

UNPARSED = (rules.INVALID_SYNTAX, rules.OVER_LIMIT, rules.UNREADABLE_INPUT)


def may_hold_object(source: Source) -> bool:
    """Hooks hand over every file. One that cannot hold an object is none of our business, even if it is broken."""
    if source.is_terraform:
        return "kubernetes_" in source.text or "kubectl_manifest" in source.text
    return may_be_terraform_output(source.text) or sum(key in source.text for key in HEADER_KEYS) > 1


def checked_objects(sources: Sequence[Source], processes: int) -> tuple[Objects, list[Source]]:
    """Those in YAML and JSON, and the Terraform files that may hold more."""
    sources = list(filter(may_hold_object, sources))
    readings = read_documents([source for source in sources if not source.is_terraform], processes)
    return Objects(readings, only_sure=True), [source for source in sources if source.is_terraform]


def bundles_of(manifests: list[Manifest], crds: Sequence[Source], settings: Settings) -> list[Bundle]:
    """All YAML and JSON is one bundle, and so is each Terraform module."""
    catalog = Catalog([*read_crds(crds), *manifests], settings.kubernetes_version)
    return [
        Bundle(group, settings if module is None else settings._replace(variables=()), catalog)
        for module, group in grouped(manifests, _module_of).items()
    ]


def _module_of(manifest: Manifest) -> str | None:
    name = manifest.document.source.name
    if manifest.document.syntax != "hcl":
        return None
    return name if manifest.address else os.path.dirname(name)


def is_reported(finding: Finding, settings: Settings) -> bool:
    return finding.lint_level > Level.OFF and not is_silenced(finding, settings)
