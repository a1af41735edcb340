"""Read, run the passes, emit. No I/O."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Failure, Finding, Level, Place, raise_on_errors
from manifest2hcl.core.model import Manifest, Source
from manifest2hcl.emit import headers
from manifest2hcl.emit.files import Emitter, Pieces
from manifest2hcl.kube.catalog import Catalog
from manifest2hcl.passes import passes_for
from manifest2hcl.read.documents import read_documents
from manifest2hcl.read.objects import Objects
from manifest2hcl.settings.model import Settings, Target
from manifest2hcl.suppression import is_silenced
from manifest2hcl.terraform.module import Folder, build_module


class Inputs(NamedTuple):
    manifests: Sequence[Source] = ()
    patches: Sequence[Source] = ()
    crds: Sequence[Source] = ()
    # Why other inputs could not be loaded, to be reported along with the faults in these.
    problems: Sequence[Finding] = ()
    # Each file, folder or URL that the user named, with the sources that it stands for.
    named: Sequence[tuple[str, Sequence[Source]]] = ()


class Destination(NamedTuple):
    file_of: Callable[[Source], str] = lambda _: "-"
    folder: Folder = Folder()
    # Its name in the settings file.
    conversion: str | None = None


class Output(NamedTuple):
    files: dict[str, Pieces]
    findings: list[Finding]


def convert(inputs: Inputs, settings: Settings, destination: Destination, processes: int = 1) -> Output:
    """Raises Failure with every error of the first stage that has any."""
    objects, patches = (Objects(read_documents(sources, processes)) for sources in (inputs.manifests, inputs.patches))
    findings = [*inputs.problems, *objects.findings, *patches.findings]
    raise_on_errors(findings)
    crds = read_crds(inputs.crds, processes)
    if empty := _empty_inputs(inputs, [*objects.manifests, *patches.manifests, *crds]):
        raise Failure(*empty)
    if inputs.manifests and not objects.manifests:
        raise Failure(*findings, Finding(rules.NO_OBJECTS, "the input holds no Kubernetes object"))

    catalog = Catalog([*crds, *objects.manifests])
    bundle = Bundle(objects.manifests, settings, catalog, patches.manifests)
    findings += run_passes(bundle, lambda finding: None if _is_kept(bundle, finding) else finding, is_quick=True)
    raise_on_errors(findings)
    if not bundle.manifests and not bundle.outside_entries:
        raise Failure(*findings, Finding(rules.NO_OBJECTS, "no object is left to convert"))

    emitter = Emitter(destination.file_of, headers.banner(destination.conversion), processes)
    if settings.target is not Target.RESOURCES:
        files = emitter.objects(bundle.manifests, settings.to)
    else:
        module = build_module(bundle, destination.folder)
        raise_on_errors(module.findings)
        files, findings = emitter.terraform(module.blocks, module.first_step), findings + module.findings
    return Output(files, [item for item in findings if not (item.rule.in_convert and is_silenced(item, settings))])


def _empty_inputs(inputs: Inputs, manifests: Sequence[Manifest]) -> list[Finding]:
    """Such as the pipe of a command that failed. Beside a good input, its objects would silently be destroyed."""
    fruitful = {manifest.document.source for manifest in manifests}
    names = [name for name, sources in inputs.named if fruitful.isdisjoint(sources)]
    return [Finding(rules.NO_OBJECTS, "this holds no Kubernetes object", at=Place(Source(name, ""))) for name in names]


def read_crds(sources: Sequence[Source], processes: int = 1) -> list[Manifest]:
    crds = Objects(read_documents(sources, processes))
    raise_on_errors([finding for finding in crds.findings if finding.rule.in_yaml is Level.ERROR])
    return crds.manifests


def run_passes(bundle: Bundle, weigh: Callable[[Finding], Finding | None], *, is_quick: bool = False) -> list[Finding]:
    """Apply the findings as `weigh` gives them back, and return them."""
    passes = passes_for(bundle.settings.target)
    if not is_quick:
        from manifest2hcl.passes.validate.consistency import check_consistency

        passes.append(check_consistency)
    accepted = []
    for one_pass in passes:
        accepted += bundle.apply(list(filter(None, map(weigh, one_pass(bundle)))))
    return accepted


def _is_kept(bundle: Bundle, finding: Finding) -> bool:
    """Whether a `keep` path of the settings vetoes one of the edits, and so all of them."""
    if not (finding.edit and finding.path and finding.manifest) or finding.rule is rules.REQUESTED_CHANGE:
        return False
    return any(
        pattern.overlaps(path) and bundle.matches(entry.select, finding.manifest)
        for entry in bundle.settings.per_object
        for pattern in entry.keep
        for path, _ in finding.edits
    )
