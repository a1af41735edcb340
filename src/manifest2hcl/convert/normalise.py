"""Read the inputs of conversions, and run the passes on them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import (
    REMOVE,
    Failure,
    Finding,
    Level,
    all_or_none,
    file_finding,
    raise_on_errors,
)
from manifest2hcl.core.model import Files, Manifest, Source
from manifest2hcl.core.values import Path, way_to
from manifest2hcl.kube.catalog import Catalog
from manifest2hcl.kube.helm import hook_of
from manifest2hcl.kube.kinds import CRD
from manifest2hcl.passes import run_passes
from manifest2hcl.passes.normalise.helm_hooks import split_hooks
from manifest2hcl.read.assigned_values import with_value
from manifest2hcl.read.documents import read_documents
from manifest2hcl.read.objects import Objects, read_crds
from manifest2hcl.settings.model import Settings, Target
from manifest2hcl.settings.suppression import is_silenced


class Inputs(NamedTuple):
    manifests: Sequence[Source] = ()
    patches: Sequence[Source] = ()
    crds: Sequence[Source] = ()
    # Why other inputs could not be loaded, to be reported along with the faults in these.
    problems: Sequence[Finding] = ()
    # Each file, folder or URL that the user named, with the sources that it stands for.
    named: Sequence[tuple[str, Sequence[Source]]] = ()
    # `manifests` with a second rendering of each chart, if that differs from the first.
    rendered_again: Sequence[Source] = ()
    # For the paths in Terraform files.
    files: Files | None = None
    state: Source | None = None


class Normalised(NamedTuple):
    bundle: Bundle
    findings: list[Finding]
    # What kubernetes_manifest would lose. Whether that matters is known once the resource type is.
    losses: list[Finding]
    # The same objects from a second rendering, if a chart makes random values.
    again: Bundle | None = None


class _Read(NamedTuple):
    inputs: Inputs
    settings: Settings
    manifests: list[Manifest]
    patches: list[Manifest]
    crds: list[Manifest]
    findings: list[Finding]


def normalise(
    conversions: Sequence[tuple[Inputs, Settings]], processes: int, meanwhile: Callable[[], object] | None = None
) -> list[Normalised]:
    """Each knows the CRDs of the others. `meanwhile` is as for `parallel.spread`."""
    read = all_or_none(lambda item: _read(*item, processes, meanwhile if item is conversions[0] else None), conversions)
    # A CRD that is applied counts before one that is only given.
    shared = [crd for item in read for crd in item.crds]
    shared += [manifest for item in read for manifest in item.manifests if manifest.group_kind == CRD]

    def normalised(item: _Read) -> Normalised:
        result = _run(item, shared)
        if not item.inputs.rendered_again:
            return result
        again = item.inputs._replace(manifests=item.inputs.rendered_again, named=(), crds=())
        return result._replace(again=_run(_read(again, item.settings, processes, None), shared).bundle)

    return all_or_none(normalised, read)


def _read(inputs: Inputs, settings: Settings, processes: int, meanwhile: Callable[[], object] | None) -> _Read:
    if settings.assignments:
        settings = settings._replace(assignments=tuple(map(with_value, settings.assignments)))
    objects = Objects(
        read_documents([item for item in inputs.manifests if not item.is_terraform], processes, meanwhile)
    )
    terraform = [source for source in inputs.manifests if source.is_terraform]
    if terraform or objects.plans:
        from manifest2hcl.existing.held_objects import TerraformObjects

        found = TerraformObjects(terraform, objects.plans, inputs.files, guesses=False)
        objects.findings += found.make_plain(settings.kubernetes_version)
        objects.manifests += [held.manifest for held in found.held]
    patches = Objects(read_documents(inputs.patches, processes))
    findings = [*inputs.problems, *objects.findings, *patches.findings]
    raise_on_errors(findings)
    crds = read_crds(inputs.crds, processes)
    if empty := _empty_inputs(inputs, [*objects.manifests, *patches.manifests, *crds]):
        raise Failure(*empty)
    if inputs.manifests and not objects.manifests:
        raise Failure(*findings, Finding(rules.NO_OBJECTS, "the input holds no Kubernetes object"))
    manifests = split_hooks(objects.manifests) if settings.target is Target.RESOURCES else objects.manifests
    return _Read(inputs, settings, manifests, patches.manifests, crds, findings)


def _run(read: _Read, shared_crds: Sequence[Manifest]) -> Normalised:
    settings, findings = read.settings, read.findings
    catalog = Catalog([*shared_crds, *read.manifests], settings.kubernetes_version)
    bundle = Bundle(read.manifests, settings, catalog, read.patches)
    losses: list[Finding] = []

    def weigh(finding: Finding) -> Finding | None:
        if _is_kept(bundle, finding) or (settings.target is Target.RESOURCES and _is_seen_to(bundle, finding)):
            return None
        if settings.target is Target.RESOURCES and finding.is_loss:
            losses.append(finding)
            return None
        if finding.rule is rules.REQUESTED_CHANGE and losses:
            losses.append(finding)
        # The provider would drop a misspelled field of a list element without a word.
        if finding.is_typo and settings.target is Target.RESOURCES and not is_silenced(finding, settings):
            return finding.at_level(Level.ERROR)
        return finding

    findings += run_passes(bundle, weigh, is_quick=True)
    if settings.assignments:
        findings, losses = _without_overridden(findings), _without_overridden(losses)
    raise_on_errors(findings)
    if not bundle.manifests and not bundle.outside_entries:
        raise Failure(*findings, Finding(rules.NO_OBJECTS, "no object is left to convert"))
    return Normalised(bundle, findings, [finding for finding in losses if finding.is_loss])


def _empty_inputs(inputs: Inputs, manifests: Sequence[Manifest]) -> list[Finding]:
    """Such as the pipe of a command that failed. Beside a good input, its objects would silently be destroyed."""
    fruitful = {manifest.document.source for manifest in manifests}
    # A Terraform file may be named for its locals alone.
    fruitful.update(source for source in inputs.manifests if source.is_terraform and manifests)
    names = [name for name, sources in inputs.named if fruitful.isdisjoint(sources)]
    return [file_finding(rules.NO_OBJECTS, name, "this holds no Kubernetes object") for name in names]


def _is_seen_to(bundle: Bundle, finding: Finding) -> bool:
    """Whether the resources cure it."""
    manifest = finding.manifest
    if manifest and finding.rule is rules.SELF_DELETING_JOB:
        is_set = (manifest, finding.path) in bundle.replaced
        return not is_set and not _is_kept(bundle, finding._replace(edit=REMOVE))
    if manifest and finding.rule is rules.HELM_HOOK:
        return hook_of(manifest) is not None
    return finding.rule is rules.EXISTING_OBJECT and bool(manifest and manifest.kind == "ServiceAccount")


def _is_kept(bundle: Bundle, finding: Finding) -> bool:
    """Whether a `keep` path of the settings vetoes one of the edits, and so all of them."""
    if not (finding.edit and finding.path and finding.manifest) or finding.rule is rules.REQUESTED_CHANGE:
        return False
    patterns = (pattern for entry in bundle.settings_for(finding.manifest) for pattern in entry.keep)
    return any(pattern.overlaps(path) for pattern in patterns for path, _ in finding.edits)


def _without_overridden(findings: list[Finding]) -> list[Finding]:
    """What was found in a value no longer holds once --set has replaced that value."""
    replaced: set[tuple[Manifest | None, Path]] = set()
    kept = []
    for finding in reversed(findings):
        holders = ((finding.manifest, holder) for holder in way_to(finding.path)[1:])
        if finding.rule is rules.REQUESTED_CHANGE:
            replaced.add((finding.manifest, finding.path))
        elif not replaced.isdisjoint(holders):
            continue
        kept.append(finding)
    return kept[::-1]
