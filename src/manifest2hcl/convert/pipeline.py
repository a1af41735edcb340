"""Read, run the passes, emit. No I/O."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from manifest2hcl.convert.normalise import Inputs as Inputs
from manifest2hcl.convert.normalise import Normalised, normalise
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Level, raise_on_errors
from manifest2hcl.core.model import Document, Manifest
from manifest2hcl.core.parallel import WORTH_A_PROCESS
from manifest2hcl.core.values import Path, way_to
from manifest2hcl.emit import headers
from manifest2hcl.emit.files import Emitter
from manifest2hcl.passes.validate.random_fields import find_random_values
from manifest2hcl.read.comments import comments_of
from manifest2hcl.settings.model import Settings, Target
from manifest2hcl.settings.suppression import is_silenced
from manifest2hcl.terraform.decide.module import decide
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.memory import State
from manifest2hcl.terraform.recall.old_files import OldFile
from manifest2hcl.terraform.recall.old_output import recall
from manifest2hcl.terraform.reconcile.transitions import reconcile
from manifest2hcl.terraform.render.parts import render
from manifest2hcl.terraform.resources import Conversion

# --force lifts these stops, and --ignore the last two as well.
_FORCIBLE = (rules.UNSAFE_REGENERATION, rules.DESTROYS_DATA, rules.TYPED_EDIT, rules.EDIT_BEFORE_DEFAULTS)


class Destination(NamedTuple):
    file_of: Callable[[Manifest], str] = lambda _: "-"
    # What the first lines of an object's file say of its writer.
    origin_of: Callable[[Manifest], headers.Origin] = lambda _: headers.Origin()
    # The Terraform files that the output replaces.
    previous: Sequence[OldFile] = ()


class Request(NamedTuple):
    inputs: Inputs
    settings: Settings
    destination: Destination = Destination()


class Output(NamedTuple):
    # Each can be gone through once.
    files: dict[str, Iterable[bytes]]
    findings: list[Finding]
    # The least version of each provider of its resources, by source, and the least minor version of Terraform.
    providers: Mapping[str, str] = {}
    terraform: int = 3
    # With --eject, the values of the variables that stand for those of Secrets.
    secret_values: Mapping[str, str] = {}


def convert(inputs: Inputs, settings: Settings, destination: Destination, processes: int = 1) -> Output:
    """Raises Failure with every error of the first stage that has any."""
    if settings.target is Target.RESOURCES:
        return convert_into_module([Request(inputs, settings, destination)], Folder(), [], processes)[0]
    [(bundle, findings, _, again)] = normalise([(inputs, settings)], processes)
    findings += find_random_values(bundle, again) if again else ()
    files = Emitter(destination.file_of, destination.origin_of, processes).objects(bundle.manifests, settings.to)
    return Output(files, _unsilenced(findings, settings))


def convert_into_module(
    conversions: Sequence[Request], folder: Folder, orphans: Sequence[Sequence[OldFile]], processes: int = 1
) -> list[Output]:
    """All or none, since an object may be on its way from one conversion to another.

    `orphans` has the files of each conversion that is gone.
    """
    old_files = [*(conversion.destination.previous for conversion in conversions), *orphans]
    is_large = sum(len(file.source.text) for files in old_files for file in files) > WORTH_A_PROCESS
    read_old_files = (lambda: [file.reading for files in old_files for file in files]) if is_large else None
    normalised = normalise([conversion[:2] for conversion in conversions], processes, read_old_files)
    recalled = recall(old_files, folder.declared, [conversion.settings for conversion in conversions])
    memories, orphaned = recalled[: len(conversions)], recalled[len(conversions) :]
    undecided = [
        Conversion(item.bundle, item.losses, memory, _state(conversion.inputs, item), item.again)
        for conversion, item, memory in zip(conversions, normalised, memories, strict=True)
    ]
    module = decide(undecided, orphaned, folder)
    parts = render(reconcile(module, orphaned, folder), folder, _comments(normalised))
    force = all(conversion.settings.force for conversion in conversions)
    found = [_weighed(part.findings, item.settings, force) for item, part in zip(conversions, parts, strict=True)]
    raise_on_errors([finding for findings in found for finding in findings])
    first_step = " ".join(["terraform apply", *(f"-target={address}" for address in module.first_step)])
    if module.first_step:
        message = "CRDs must exist before Terraform can plan their instances"
        found[0].append(Finding(rules.CRD_WITH_INSTANCE, message, advice=f"On a new cluster, first run: {first_step}"))
    outputs = []
    for (_, settings, destination), item, part, findings in zip(conversions, normalised, parts, found, strict=True):
        emitter = Emitter(destination.file_of, destination.origin_of, processes)
        blocks = [*part.blocks, *part.history]
        if settings.eject:
            files = emitter.ejected(blocks)
        else:
            files = emitter.terraform(part.blocks, part.history, first_step if module.first_step else "", part.comments)
        providers = headers.least_versions({placed.provider for placed in blocks if placed.provider})
        findings = _unsilenced([*item.findings, *findings], settings)
        outputs.append(
            Output(files, findings, providers, max(placed.terraform for placed in blocks), part.secret_values)
        )
    return outputs


def _comments(normalised: Sequence[Normalised]) -> dict[Manifest, dict[Path, list[str]]]:
    manifests = [manifest for item in normalised if item.bundle.settings.eject for manifest in item.bundle]
    by_document: dict[Document, dict[Path, Manifest]] = {}
    for manifest in manifests:
        by_document.setdefault(manifest.document, {}).setdefault(manifest.prefix, manifest)
    found: dict[Manifest, dict[Path, list[str]]] = {}
    for document, members in by_document.items():
        for path, texts in comments_of(document).items():
            # What stands outside the items of a List goes to the first.
            prefix = next((holder for holder in way_to(path) if holder in members), None)
            manifest = next(iter(members.values())) if prefix is None else members[prefix]
            found.setdefault(manifest, {}).setdefault(() if prefix is None else path[len(prefix) :], []).extend(texts)
    return found


def _state(inputs: Inputs, normalised: Normalised) -> State | None:
    if not inputs.state:
        return None
    from manifest2hcl.convert.state import read_state

    return read_state(inputs.state, normalised.bundle)


def _weighed(findings: Sequence[Finding], settings: Settings, force: bool) -> list[Finding]:
    weighed = []
    for finding in findings:
        if force and finding.rule in _FORCIBLE:
            finding = finding.at_level(Level.WARNING)._replace(advice="It is written all the same, as --force asks.")
        if not (finding.rule in _FORCIBLE[2:] and is_silenced(finding, settings)):
            weighed.append(finding)
    return weighed


def _unsilenced(findings: list[Finding], settings: Settings) -> list[Finding]:
    return [item for item in findings if not (item.rule.in_convert and is_silenced(item, settings))]
