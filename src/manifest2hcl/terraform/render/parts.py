"""All the blocks of each conversion, in their order."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Level, Place
from manifest2hcl.core.model import Manifest, Source
from manifest2hcl.hcl.writer import write_block
from manifest2hcl.terraform.blocks import Placed
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.reconcile.transitions import Reconciled
from manifest2hcl.terraform.remembered import as_comments
from manifest2hcl.terraform.render.ejecting import Comments, Ejector, ejected_release, without_memory
from manifest2hcl.terraform.render.history_blocks import history_blocks, root_blocks
from manifest2hcl.terraform.render.release_blocks import release_blocks
from manifest2hcl.terraform.render.resource_blocks import resource_blocks


class Rendered(NamedTuple):
    blocks: list[Placed]
    # These go below the others in each file.
    history: list[Placed]
    # More lines for the header of each file.
    comments: Sequence[str]
    findings: list[Finding]
    # With --eject, the values of the variables that stand for those of Secrets.
    secret_values: Mapping[str, str]


def render(reconciled: Sequence[Reconciled], folder: Folder, comments: Mapping[Manifest, Comments]) -> list[Rendered]:
    """`comments` are those of the input, which --eject carries over."""
    parts = [_rendered(item, folder, comments) for item in reconciled]
    parts[0].findings.extend(_declared_twice(parts, folder))
    return parts


def _rendered(reconciled: Reconciled, folder: Folder, input_comments: Mapping[Manifest, Comments]) -> Rendered:
    part, transitions, _, findings = reconciled
    settings = part.conversion.bundle.settings
    headers = [*folder.declared, *((placed.block.type, *placed.block.labels) for placed in part.opening)]
    ejector = Ejector([header[-1] for header in headers if header[0] == "variable"])
    blocks = list(part.opening)
    for release in part.releases:
        blocks += ejected_release(release) if settings.eject else release_blocks(release)
    for resource, transition in zip(part.resources, transitions, strict=True):
        if settings.eject:
            blocks += ejector.blocks(resource, input_comments.get(resource.placement.subject.manifest, {}))
        else:
            blocks += resource_blocks(resource, transition)
    blocks += part.closing
    anchor, findings = blocks[0].manifest, list(findings)
    has_imports = bool(part.helm_addresses) or any(transition.is_imported for transition in transitions)
    caller = folder.caller if has_imports else None
    if caller:
        texts = [write_block(block).decode() for block in root_blocks(reconciled, anchor, caller.module)]
        message = f"{caller.file} calls this folder as a module, and only a root module can import"
        values = ", with the values that it gives to the variables" * any("var." in text for text in texts)
        advice = f"Add these blocks to each root module whose cluster has the objects{values}:\n" + "\n".join(texts)
        findings.append(Finding(rules.IMPORT_IN_MODULE, message, advice=advice.strip()).at_level(Level.WARNING))
    elif has_imports and not any(block.type == "provider" for _, block in folder.blocks):
        findings.append(
            Finding(rules.IMPORT_IN_MODULE, "the import blocks work only if the output is in a root module")
        )
    history = list(history_blocks(reconciled, anchor, can_import=not caller))
    if settings.eject:
        return Rendered(without_memory(blocks), without_memory(history), (), findings, ejector.secret_values)
    return Rendered(
        blocks, history, as_comments({"resource": list(settings.resource)} if settings.resource else {}), findings, {}
    )


def _declared_twice(parts: Sequence[Rendered], folder: Folder) -> Iterator[Finding]:
    seen: dict[tuple[str, ...], Source] = dict(folder.declared)
    blocks = [placed for part in parts for placed in (*part.blocks, *part.history)]
    for manifest, block, *_ in blocks:
        if block.type in ("resource", "data"):
            header = (block.type, *block.labels)
            if header in seen:
                message = f"{'.'.join(block.labels)} comes from here too"
                yield Finding(rules.DECLARED_TWICE, message, at=Place(seen[header]))
            seen[header] = manifest.document.source
