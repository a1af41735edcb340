"""`lint`: every finding in some files."""

from collections.abc import Sequence
from typing import NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Files, Source
from manifest2hcl.lint.certainty import Certainty, Usage
from manifest2hcl.lint.positions import in_source_order
from manifest2hcl.lint.resource_checks import check_resources
from manifest2hcl.lint.selection import bundles_of, is_reported, may_hold_object
from manifest2hcl.lint.traps import cure_traps
from manifest2hcl.passes import run_passes
from manifest2hcl.read.documents import read_documents
from manifest2hcl.read.objects import Objects, read_crds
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
    sources = list(filter(may_hold_object, sources))
    terraform = [source for source in sources if source.is_terraform]
    others = [source for source in sources if not source.is_terraform]
    objects = Objects(read_documents(others, processes), only_sure=True)
    manifests, findings, unchecked = objects.manifests, objects.findings, []
    if terraform or objects.plans:
        from manifest2hcl.existing.objects import TerraformObjects

        found = TerraformObjects(terraform, objects.plans, files, guesses=True)
        # A file that a resource reads is judged as that resource gets it.
        followed = found.files_read()
        manifests = [item for item in manifests if item.document.source not in followed]
        manifests += [held.manifest for held in found.held]
        findings = [*(item for item in findings if item.source not in followed), *found.findings]
        if objects.plans:
            from manifest2hcl.lint.plan_changes import judge_plan

            known = read_crds(crds)
            findings += [
                item for plan in objects.plans for item in judge_plan(plan, known, settings.kubernetes_version)
            ]
        unchecked = [address for address, _ in found.unfollowed]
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
    return Report(in_source_order(reported, processes), unchecked)
