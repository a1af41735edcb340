"""Read, run the passes, emit. No I/O."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Failure, Finding, Level, Place, all_or_none, raise_on_errors
from manifest2hcl.core.model import Files, Manifest, Source
from manifest2hcl.core.parallel import WORTH_A_PROCESS
from manifest2hcl.core.values import Path
from manifest2hcl.emit import headers
from manifest2hcl.emit.files import Emitter
from manifest2hcl.kube.catalog import Catalog
from manifest2hcl.passes import run_passes
from manifest2hcl.passes.validate.randomness import find_random_values
from manifest2hcl.read.assigned_values import with_value
from manifest2hcl.read.documents import read_documents
from manifest2hcl.read.objects import Objects, read_crds
from manifest2hcl.settings.model import Settings, Target
from manifest2hcl.settings.suppression import is_silenced
from manifest2hcl.terraform.module import build_module
from manifest2hcl.terraform.resources import Resources

if TYPE_CHECKING:
    from manifest2hcl.terraform.folder import Folder
    from manifest2hcl.terraform.regenerating.previous import OldFile
    from manifest2hcl.terraform.resources import OldResource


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


class Destination(NamedTuple):
    file_of: Callable[[Manifest], str] = lambda _: "-"
    # What the first lines of an object's file say of its writer.
    origin_of: Callable[[Manifest], headers.Origin] = lambda _: headers.Origin()
    # The Terraform files that the output replaces.
    previous: Sequence["OldFile"] = ()


class Conversion(NamedTuple):
    inputs: Inputs
    settings: Settings
    destination: Destination = Destination()


class Output(NamedTuple):
    # Each can be gone through once.
    files: dict[str, Iterable[bytes]]
    findings: list[Finding]
    # The providers of its resources, by source.
    providers: frozenset[str] = frozenset()


class _Normalised(NamedTuple):
    bundle: Bundle
    findings: list[Finding]
    # What kubernetes_manifest would lose. Whether that matters is known once the resource type is.
    losses: list[Finding]


def convert(inputs: Inputs, settings: Settings, destination: Destination, processes: int = 1) -> Output:
    """Raises Failure with every error of the first stage that has any."""
    from manifest2hcl.terraform.folder import Folder

    conversion = Conversion(inputs, settings, destination)
    if settings.target is Target.RESOURCES:
        return convert_into_module([conversion], Folder(), [], processes)[0]
    bundle, findings, _ = _normalise(conversion, processes)
    files = Emitter(destination.file_of, destination.origin_of, processes).objects(bundle.manifests, settings.to)
    return Output(files, _unsilenced(findings, settings))


def convert_into_module(
    conversions: Sequence[Conversion], folder: "Folder", orphans: "list[OldFile]", processes: int = 1
) -> list[Output]:
    """All or none, since an object may be on its way from one conversion to another."""
    normalised = all_or_none(lambda conversion: _normalise(conversion, processes), conversions)
    groups = [
        (
            Resources(item.bundle, item.losses, _state(conversion.inputs, item.bundle)),
            list(conversion.destination.previous),
        )
        for item, conversion in zip(normalised, conversions, strict=True)
    ]
    parts, shared = build_module(groups, folder, orphans)
    force = all(conversion.settings.force for conversion in conversions)
    parts[0].findings.extend(shared)
    found = [[_forced(finding) if force else finding for finding in part.findings] for part in parts]
    raise_on_errors([finding for findings in found for finding in findings])

    outputs = []
    for (_, settings, destination), item, part, findings in zip(conversions, normalised, parts, found, strict=True):
        emitter = Emitter(destination.file_of, destination.origin_of, processes)
        providers = frozenset(placed.provider[0] for placed in part.blocks if placed.provider)
        files = emitter.terraform(part.blocks, part.first_step)
        outputs.append(Output(files, _unsilenced([*item.findings, *findings], settings), providers))
    return outputs


def _normalise(conversion: Conversion, processes: int) -> _Normalised:
    inputs, settings, _ = conversion
    if settings.assignments:
        settings = settings._replace(assignments=tuple(map(with_value, settings.assignments)))
    objects = _read_objects(conversion, processes)
    patches = Objects(read_documents(inputs.patches, processes))
    findings = [*inputs.problems, *objects.findings, *patches.findings]
    raise_on_errors(findings)
    crds = read_crds(inputs.crds, processes)
    if empty := _empty_inputs(inputs, [*objects.manifests, *patches.manifests, *crds]):
        raise Failure(*empty)
    if inputs.manifests and not objects.manifests:
        raise Failure(*findings, Finding(rules.NO_OBJECTS, "the input holds no Kubernetes object"))

    catalog = Catalog([*crds, *objects.manifests], settings.kubernetes_version)
    bundle = Bundle(objects.manifests, settings, catalog, patches.manifests)
    losses: list[Finding] = []

    def weigh(finding: Finding) -> Finding | None:
        if _is_kept(bundle, finding):
            return None
        if settings.target is Target.RESOURCES and finding.is_loss:
            losses.append(finding)
            return None
        if finding.rule is rules.REQUESTED_CHANGE and losses:
            losses.append(finding)
        return finding

    findings += run_passes(bundle, weigh, is_quick=True)
    if settings.assignments:
        findings, losses = _without_overridden(findings), _without_overridden(losses)
    losses = [finding for finding in losses if finding.is_loss]
    raise_on_errors(findings)
    if not bundle.manifests and not bundle.outside_entries:
        raise Failure(*findings, Finding(rules.NO_OBJECTS, "no object is left to convert"))
    if inputs.rendered_again:
        again = inputs._replace(manifests=inputs.rendered_again, rendered_again=(), named=())
        findings += find_random_values(bundle, _normalise(Conversion(again, settings), processes).bundle)
    return _Normalised(bundle, findings, losses)


def _read_objects(conversion: Conversion, processes: int) -> Objects:
    inputs, settings, destination = conversion

    def read_old_output() -> None:
        for file in destination.previous:
            file.read()

    is_old_output_large = sum(len(file.source.text) for file in destination.previous) > WORTH_A_PROCESS
    terraform = [source for source in inputs.manifests if source.is_terraform]
    others = [source for source in inputs.manifests if not source.is_terraform]
    objects = Objects(read_documents(others, processes, read_old_output if is_old_output_large else None))
    if terraform or objects.plans:
        from manifest2hcl.existing.objects import TerraformObjects

        found = TerraformObjects(terraform, objects.plans, inputs.files, guesses=False)
        objects.findings += found.make_plain(settings.kubernetes_version)
        objects.manifests += [held.manifest for held in found.held]
    return objects


def _state(inputs: Inputs, bundle: Bundle) -> "list[OldResource]":
    if not inputs.state:
        return []
    from manifest2hcl.existing.state import read_state

    return read_state(inputs.state, bundle, lambda held: run_passes(held, _unless_loss, is_quick=True))


def _unless_loss(finding: Finding) -> Finding | None:
    return None if finding.is_loss else finding


def _forced(finding: Finding) -> Finding:
    if finding.rule is not rules.UNSAFE_REGENERATION:
        return finding
    return finding.at_level(Level.WARNING)._replace(advice="It is written all the same, as --force asks.")


def _unsilenced(findings: list[Finding], settings: Settings) -> list[Finding]:
    return [item for item in findings if not (item.rule.in_convert and is_silenced(item, settings))]


def _empty_inputs(inputs: Inputs, manifests: Sequence[Manifest]) -> list[Finding]:
    """Such as the pipe of a command that failed. Beside a good input, its objects would silently be destroyed."""
    fruitful = {manifest.document.source for manifest in manifests}
    # A Terraform file may be named for its locals alone.
    fruitful.update(source for source in inputs.manifests if source.is_terraform and manifests)
    names = [name for name, sources in inputs.named if fruitful.isdisjoint(sources)]
    return [Finding(rules.NO_OBJECTS, "this holds no Kubernetes object", at=Place(Source(name, ""))) for name in names]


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
        holders = ((finding.manifest, finding.path[:end]) for end in range(1, len(finding.path) + 1))
        if finding.rule is rules.REQUESTED_CHANGE:
            replaced.add((finding.manifest, finding.path))
        elif not replaced.isdisjoint(holders):
            continue
        kept.append(finding)
    return kept[::-1]
