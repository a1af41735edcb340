"""`lint`: every finding in some files."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Files, Source
from manifest2hcl.lint.certainty import Certainty, Usage
from manifest2hcl.lint.positions import in_source_order
from manifest2hcl.lint.resource_checks import check_resources
from manifest2hcl.lint.scope import bundles_of, checked_objects, is_reported
from manifest2hcl.lint.terraform_uses import Use, terraform_uses
from manifest2hcl.lint.traps import cure_traps
from manifest2hcl.passes import run_passes
from manifest2hcl.read.objects import read_crds
from manifest2hcl.settings.model import Settings

_UNKNOWN_USAGE = Usage()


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
    objects, terraform = checked_objects(sources, processes)
    manifests, findings = objects.manifests, objects.findings
    unchecked: list[str] = []
    if terraform or objects.plans:
        from manifest2hcl.lint.terraform_inputs import with_terraform

        manifests, findings, unchecked = with_terraform(objects, terraform, files)
    if objects.plans:
        from manifest2hcl.lint.plan_changes import judge_plan

        known = read_crds(crds)
        for plan in objects.plans:
            findings += judge_plan(plan, known, settings.kubernetes_version)
    certainty = Certainty(manifests, usage)

    def weigh(finding: Finding) -> Finding | None:
        # convert leaves such a hook out, but whoever applies the file as it is does not.
        return None if finding.rule is rules.SKIPPED_HOOK else certainty.weigh(finding)

    findings = list(filter(None, map(weigh, findings)))
    for bundle in bundles_of(manifests, crds, settings):
        findings += run_passes(bundle, weigh)
        findings += filter(None, map(weigh, check_resources(bundle)))
        if any(manifest.in_manifest_resource for manifest in bundle):
            findings += cure_traps(bundle, lambda finding: is_reported(finding, settings))
    reported = [finding for finding in findings if finding.message and is_reported(finding, settings)]
    reported = in_source_order(reported, processes)
    fixable = {finding.source for finding in reported if finding.is_fixable and finding.source}
    uses = terraform_uses([*sources, *fixable], files) if any(not item.is_terraform for item in fixable) else {}
    return Report([_as_clean_sees(finding, uses) for finding in reported], unchecked)


def _as_clean_sees(finding: Finding, uses: Mapping[Source, Use]) -> Finding:
    """Fixable only if `clean` would mend it. That edits no local, heredoc, plan or template."""
    manifest, source = finding.manifest, finding.source
    if not manifest or not source or not finding.is_fixable:
        return finding
    if source.is_terraform:
        is_editable = manifest.in_manifest_resource and manifest.document.is_literal_at(manifest.prefix + finding.path)
    elif manifest.document.is_followed:
        is_editable = uses.get(source, Use.CHANGED) > Use.CHANGED
    else:
        is_editable = uses.get(source) is not Use.CHANGED
    if not is_editable:
        return finding._replace(edit=None, rule=finding.rule._replace(fixable=False))
    return finding._replace(on_request=True) if uses.get(source) is Use.WHOLE else finding
