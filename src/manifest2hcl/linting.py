"""`lint` and `clean`, without I/O. Both run the passes of `convert`."""

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Level, Place
from manifest2hcl.core.model import HEADER_KEYS, Document, Manifest, Source
from manifest2hcl.kube.catalog import Catalog
from manifest2hcl.pipeline import read_crds, run_passes
from manifest2hcl.read.documents import read_any
from manifest2hcl.read.objects import Objects
from manifest2hcl.settings.model import Settings
from manifest2hcl.suppression import is_silenced

UNPARSED = (rules.INVALID_SYNTAX, rules.UNRENDERED_TEMPLATE, rules.OVER_LIMIT)
# After these, a file has not been understood in full.
_NOT_EDITABLE = (
    *UNPARSED,
    rules.INCOMPLETE_OBJECT,
    rules.MISSING_SEPARATOR,
    rules.COLLIDING_KEYS,
    rules.ENCRYPTED_FILE,
)


class Cleaned(NamedTuple):
    texts: dict[Source, str]
    # What was mended, and what stood in the way.
    fixes: list[Finding]
    problems: list[Finding]


def lint(sources: Sequence[Source], crds: Sequence[Source], settings: Settings, processes: int = 1) -> list[Finding]:
    from manifest2hcl.terraform.checks import check_resources

    objects = Objects(read_any(list(filter(_may_hold_object, sources)), processes))
    findings = objects.findings
    for bundle in _bundles(objects.manifests, crds, settings):
        findings += run_passes(bundle, lambda _: True)
        findings += check_resources(bundle)
    reported = [finding for finding in findings if finding.message and _is_reported(finding, settings)]
    return _in_source_order(reported)


def clean(
    sources: Sequence[Source], crds: Sequence[Source], settings: Settings, everything: bool, processes: int = 1
) -> Cleaned:
    from manifest2hcl.edit.rewrite import rewrite
    from manifest2hcl.edit.splices import CannotEdit

    readings = read_any(list(filter(_may_hold_object, sources)), processes)
    objects = Objects(readings)
    problems = [finding for finding in objects.findings if finding.rule in _NOT_EDITABLE]
    untouchable = {finding.source for finding in problems}
    is_fix = _fix_filter(settings, everything)
    fixes = list(filter(is_fix, objects.findings))
    for bundle in _bundles(objects.manifests, crds, settings):
        # An object that convert leaves out stays as it is: stripped of its uid, it would no longer be left out.
        fixes += filter(is_fix, run_passes(bundle, lambda item: is_fix(item) or item.rule is rules.MANAGED_OBJECT))

    edited: dict[Source, dict[Document, bool]] = {}
    for fix in fixes:
        if fix.manifest and fix.source and fix.source not in untouchable:
            respells = edited.setdefault(fix.source, {})
            respells[fix.manifest.document] = respells.get(fix.manifest.document) or fix.rule is rules.AMBIGUOUS_SCALAR
    texts = {}
    for reading in (reading for reading in readings if reading.source in edited):
        try:
            if (text := rewrite(reading, edited[reading.source], processes)) != reading.source.text:
                texts[reading.source] = text
        except CannotEdit as reason:
            problems.append(Finding(rules.UNEDITED_FILE, f"left as it is: {reason}", at=Place(reading.source)))
    return Cleaned(texts, [fix for fix in fixes if fix.message and fix.source in texts], problems)


def _in_source_order(findings: list[Finding]) -> list[Finding]:
    """Each finding gets its place for good, one document at a time."""
    by_document: dict[Document | None, list[Finding]] = {}
    for finding in findings:
        by_document.setdefault(finding.manifest.document if finding.manifest else None, []).append(finding)
    placed: list[Finding] = []
    for document, group in by_document.items():
        placed += [finding._replace(at=finding.place) for finding in group]
        if document:
            document.forget_positions()
    return sorted(placed, key=lambda item: (item.at.source.name, item.at.offset or 0) if item.at else ("", 0))


def _may_hold_object(source: Source) -> bool:
    """Hooks hand over every file. One that cannot hold an object is none of our business, even if it is broken."""
    if source.is_terraform:
        return "kubernetes_manifest" in source.text
    return sum(key in source.text for key in HEADER_KEYS) > 1


def _bundles(manifests: list[Manifest], crds: Sequence[Source], settings: Settings) -> list[Bundle]:
    """All YAML and JSON is one bundle, and so is each Terraform module."""
    catalog = Catalog([*read_crds(crds), *manifests])
    groups: dict[str | None, list[Manifest]] = {}
    for manifest in manifests:
        folder = os.path.dirname(manifest.document.source.name) if manifest.in_terraform else None
        groups.setdefault(folder, []).append(manifest)
    return [
        Bundle(group, settings if folder is None else settings._replace(variables=()), catalog)
        for folder, group in groups.items()
    ]


def _is_reported(finding: Finding, settings: Settings) -> bool:
    return finding.lint_level > Level.OFF and not is_silenced(finding, settings)


def _fix_filter(settings: Settings, everything: bool) -> Callable[[Finding], bool]:
    def is_fix(finding: Finding) -> bool:
        manifest = finding.manifest
        if not manifest or not finding.is_fixable:
            return False
        # In base64, a template would stop being one.
        if finding.rule is rules.STRING_DATA and not manifest.in_terraform and "${" in str(manifest.get("stringData")):
            return False
        return (everything or rules.is_mended_by_default(finding)) and _is_reported(finding, settings)

    return is_fix
