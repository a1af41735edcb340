"""`clean`: the texts of files, with what is fixable mended."""

from collections.abc import Sequence
from typing import NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Level, Place
from manifest2hcl.core.model import Document, Files, Source
from manifest2hcl.edit.rewrite import rewrite
from manifest2hcl.edit.splices import CannotEdit
from manifest2hcl.lint.certainty import Certainty, Usage
from manifest2hcl.lint.scope import bundles_of, is_reported, may_hold_object
from manifest2hcl.lint.terraform_uses import Use, terraform_uses
from manifest2hcl.lint.traps import cure_traps
from manifest2hcl.passes import run_passes
from manifest2hcl.read.documents import read_any
from manifest2hcl.read.objects import Objects
from manifest2hcl.read.scalars import NUMBER_STARTS, is_portable, plain
from manifest2hcl.settings.model import Settings

_UNKNOWN_USAGE = Usage()
# After these, a file has not been understood in full.
_NOT_EDITABLE = (
    rules.INVALID_SYNTAX,
    rules.OVER_LIMIT,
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


def clean(
    sources: Sequence[Source],
    crds: Sequence[Source],
    settings: Settings,
    everything: bool,
    processes: int = 1,
    usage: Usage = _UNKNOWN_USAGE,
    files: Files | None = None,
) -> Cleaned:
    uses = terraform_uses(sources, files)
    decoded = [source for source, use in uses.items() if use is Use.DECODED]
    readings = read_any(list(dict.fromkeys([*filter(may_hold_object, sources), *decoded])), processes)
    objects = Objects(readings, only_sure=True)
    certainty = Certainty(objects.manifests, usage)
    obstacles = [finding for finding in objects.findings if finding.rule in _NOT_EDITABLE]
    untouchable = {finding.source for finding in obstacles}
    # An encrypted file or a template is not ours to mend, and no reason to stop a commit.
    problems = [sure for finding in obstacles if (sure := certainty.weigh(finding)) and sure.lint_level is Level.ERROR]

    def as_fix(finding: Finding) -> Finding | None:
        # An object that convert leaves out stays whole. If it lost its uid, convert would take it for an author's.
        if finding.rule is rules.MANAGED_OBJECT:
            return finding
        use = uses.get(finding.source) if finding.source else None
        if use is None:
            is_wanted = everything or rules.is_mended_by_default(finding)
        else:
            is_wanted = use > Use.CHANGED and (everything or (use is Use.DECODED and _fails_when_decoded(finding)))
        if not (finding.manifest and finding.is_fixable and is_wanted):
            return None
        sure = certainty.weigh(finding)
        return sure if sure and sure.is_fixable and is_reported(sure, settings) else None

    fixes = list(filter(None, map(as_fix, objects.findings)))
    for bundle in bundles_of(objects.manifests, crds, settings):
        fixes += [fix for fix in run_passes(bundle, as_fix, is_quick=True) if fix.is_fixable]
        if any(manifest.in_manifest_resource for manifest in bundle):
            fixes += cure_traps(bundle, as_fix)

    edited: dict[Source, dict[Document, bool]] = {}
    for fix in fixes:
        if fix.manifest and fix.source and fix.source not in untouchable:
            respells = edited.setdefault(fix.source, {})
            respells[fix.manifest.document] = respells.get(fix.manifest.document) or fix.rule is rules.AMBIGUOUS_SCALAR
    texts = {}
    for reading in readings:
        if reading.source not in edited:
            continue
        try:
            text = rewrite(reading, edited[reading.source], processes)
            if text != reading.source.text:
                texts[reading.source] = text
        except CannotEdit as reason:
            problems.append(Finding(rules.UNEDITED_FILE, f"left as it is: {reason}", at=Place(reading.source)))
    return Cleaned(texts, [fix for fix in fixes if fix.message and fix.source in texts], problems)


def _fails_when_decoded(finding: Finding) -> bool:
    """A number in a text field, or one that kubectl reads otherwise, works as it is. A cure would change it."""
    if not finding.manifest or finding.rule in (rules.SCALAR_TYPE, rules.AMBIGUOUS_SCALAR):
        return False
    spelling = finding.manifest.spelling(finding.path) if finding.manifest.get(*finding.path) else None
    is_misread = spelling and spelling[0] in NUMBER_STARTS and not is_portable(spelling, plain(spelling))
    return finding.rule.in_manifest_resource is Level.ERROR and not finding.harmless and not is_misread
