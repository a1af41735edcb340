"""`lint` and `clean`, without I/O. Both run the passes of `convert`."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Level, Place
from manifest2hcl.core.model import HEADER_KEYS, Document, Files, Manifest, Source
from manifest2hcl.doubts import Doubts, Usage
from manifest2hcl.kube.catalog import Catalog
from manifest2hcl.pipeline import read_crds, run_passes
from manifest2hcl.placing import in_source_order
from manifest2hcl.read.documents import read_any, read_documents
from manifest2hcl.read.objects import Objects
from manifest2hcl.settings.model import Settings
from manifest2hcl.suppression import is_silenced

_UNKNOWN_USAGE = Usage()
UNPARSED = (rules.INVALID_SYNTAX, rules.OVER_LIMIT)
# After these, a file has not been understood in full.
_NOT_EDITABLE = (
    *UNPARSED,
    rules.INCOMPLETE_OBJECT,
    rules.MISSING_SEPARATOR,
    rules.COLLIDING_KEYS,
    rules.ENCRYPTED_FILE,
    rules.UNRENDERED_TEMPLATE,
)


class Cleaned(NamedTuple):
    texts: dict[Source, str]
    # What was mended, and what stood in the way.
    fixes: list[Finding]
    problems: list[Finding]


class Report(NamedTuple):
    findings: list[Finding]
    # The addresses of the resources whose objects only Terraform can work out.
    unchecked: list[str]


def lint(
    sources: Sequence[Source],
    crds: Sequence[Source],
    settings: Settings,
    processes: int = 1,
    usage: Usage = _UNKNOWN_USAGE,
    files: Files | None = None,
) -> Report:
    from manifest2hcl.terraform.checks import check_resources

    sources = list(filter(_may_hold_object, sources))
    terraform = [source for source in sources if source.is_terraform]
    others = [source for source in sources if not source.is_terraform]
    objects = Objects(read_documents(others, processes), only_sure=True)
    manifests, findings, unchecked = objects.manifests, objects.findings, []
    if terraform or objects.shown:
        from manifest2hcl.existing.objects import TerraformObjects

        found = TerraformObjects(terraform, objects.shown, files, guesses=True)
        # A file that a resource reads is judged as that resource gets it.
        followed = found.files_read()
        manifests = [item for item in manifests if item.document.source not in followed]
        manifests += [held.manifest for held in found.held]
        findings = [*(item for item in findings if item.source not in followed), *found.findings]
        unchecked = [address for address, _ in found.unfollowed]
    doubts = Doubts(manifests, usage)

    def weigh(finding: Finding) -> Finding | None:
        # convert leaves such a hook out, but whoever applies the file as it is does not.
        return None if finding.rule is rules.SKIPPED_HOOK else doubts.weigh(finding)

    findings = list(filter(None, map(weigh, findings)))
    for bundle in _bundles(manifests, crds, settings):
        findings += run_passes(bundle, weigh)
        findings += filter(None, map(weigh, check_resources(bundle)))
        if any(manifest.in_terraform for manifest in bundle):
            from manifest2hcl.terraform.traps import cure_traps

            findings += cure_traps(bundle, lambda finding: _is_reported(finding, settings)).findings
    reported = [finding for finding in findings if finding.message and _is_reported(finding, settings)]
    return Report(in_source_order(reported, processes), unchecked)


def clean(
    sources: Sequence[Source],
    crds: Sequence[Source],
    settings: Settings,
    everything: bool,
    processes: int = 1,
    usage: Usage = _UNKNOWN_USAGE,
    files: Files | None = None,
) -> Cleaned:
    from manifest2hcl.edit.rewrite import rewrite
    from manifest2hcl.edit.splices import CannotEdit

    sources = list(filter(_may_hold_object, sources))
    decoded = _decoded_files(sources, files)
    readings = read_any(list(dict.fromkeys([*sources, *decoded])), processes)
    objects = Objects(readings, only_sure=True)
    doubts = Doubts(objects.manifests, usage)
    obstacles = [finding for finding in objects.findings if finding.rule in _NOT_EDITABLE]
    untouchable = {finding.source for finding in obstacles}
    # An encrypted file or a template is not ours to mend, and no reason to stop a commit.
    problems = [sure for finding in obstacles if (sure := doubts.weigh(finding)) and sure.lint_level is Level.ERROR]

    def as_fix(finding: Finding) -> Finding | None:
        # An object that convert leaves out stays whole. If it lost its uid, convert would take it for an author's.
        if finding.rule is rules.MANAGED_OBJECT:
            return finding
        is_fault = finding.source in decoded and finding.rule.in_terraform is Level.ERROR and not finding.harmless
        is_wanted = everything or is_fault or rules.is_mended_by_default(finding)
        if not (finding.manifest and finding.is_fixable and is_wanted):
            return None
        sure = doubts.weigh(finding)
        return sure if sure and sure.is_fixable and _is_reported(sure, settings) else None

    fixes = list(filter(None, map(as_fix, objects.findings)))
    triggers: dict[Source, dict[str, Any]] = {}
    for bundle in _bundles(objects.manifests, crds, settings):
        fixes += [fix for fix in run_passes(bundle, as_fix, is_quick=True) if fix.is_fixable]
        if any(manifest.in_terraform for manifest in bundle):
            from manifest2hcl.terraform.traps import cure_traps

            cures = cure_traps(bundle, as_fix)
            fixes += cures.findings
            triggers |= cures.triggers

    edited: dict[Source, dict[Document, bool]] = {}
    for fix in fixes:
        if fix.manifest and fix.source and fix.source not in untouchable:
            respells = edited.setdefault(fix.source, {})
            respells[fix.manifest.document] = respells.get(fix.manifest.document) or fix.rule is rules.AMBIGUOUS_SCALAR
    texts = {}
    for reading in (reading for reading in readings if reading.source in edited):
        try:
            text = rewrite(reading, edited[reading.source], processes, triggers.get(reading.source, {}))
            if text != reading.source.text:
                texts[reading.source] = text
        except CannotEdit as reason:
            problems.append(Finding(rules.UNEDITED_FILE, f"left as it is: {reason}", at=Place(reading.source)))
    return Cleaned(texts, [fix for fix in fixes if fix.message and fix.source in texts], problems)


def _decoded_files(sources: Sequence[Source], files: Files | None) -> set[Source]:
    terraform = [source for source in sources if source.is_terraform and "decode" in source.text]
    if not files or not terraform:
        return set()
    from manifest2hcl.existing.objects import TerraformObjects

    return TerraformObjects(terraform, [], files, guesses=True).files_given_whole()


def _may_hold_object(source: Source) -> bool:
    """Hooks hand over every file. One that cannot hold an object is none of our business, even if it is broken."""
    if source.is_terraform:
        return "kubernetes_" in source.text or "kubectl_manifest" in source.text
    return '"format_version"' in source.text[:100] or sum(key in source.text for key in HEADER_KEYS) > 1


def _bundles(manifests: list[Manifest], crds: Sequence[Source], settings: Settings) -> list[Bundle]:
    """All YAML and JSON is one bundle, and so is each Terraform module."""
    catalog = Catalog([*read_crds(crds), *manifests], settings.kubernetes_version)
    groups: dict[str | None, list[Manifest]] = {}
    for manifest in manifests:
        source = manifest.document.source
        module = source.name if manifest.address else os.path.dirname(source.name)
        folder = module if manifest.document.syntax == "hcl" else None
        groups.setdefault(folder, []).append(manifest)
    return [
        Bundle(group, settings if folder is None else settings._replace(variables=()), catalog)
        for folder, group in groups.items()
    ]


def _is_reported(finding: Finding, settings: Settings) -> bool:
    return finding.lint_level > Level.OFF and not is_silenced(finding, settings)
