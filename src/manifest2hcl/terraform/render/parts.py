"""All the blocks of each conversion, in their order."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Level, Place
from manifest2hcl.core.model import Source
from manifest2hcl.hcl.writer import write_block
from manifest2hcl.terraform.blocks import Placed
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.reconcile.transitions import Reconciled
from manifest2hcl.terraform.remembered import as_comments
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


def render(reconciled: Sequence[Reconciled], folder: Folder) -> list[Rendered]:
    parts = [_rendered(item, folder) for item in reconciled]
    parts[0].findings.extend(_declared_twice(parts, folder))
    return parts


def _rendered(reconciled: Reconciled, folder: Folder) -> Rendered:
    part, transitions, _, findings = reconciled
    blocks = [*part.opening, *(placed for release in part.releases for placed in release_blocks(release))]
    blocks += [placed for pair in zip(part.resources, transitions, strict=True) for placed in resource_blocks(*pair)]
    blocks += part.closing
    anchor, findings = blocks[0].manifest, list(findings)
    has_imports = bool(part.helm_addresses) or any(transition.is_imported for transition in transitions)
    caller = folder.caller if has_imports else None
    if caller:
        texts = [write_block(block).decode() for block in root_blocks(reconciled, anchor, caller.module)]
        message = f"{caller.file} calls this folder as a module, and only a root module can import"
        advice = "Add these blocks to each root module whose cluster has the objects:\n" + "\n".join(texts)
        findings.append(Finding(rules.IMPORT_IN_MODULE, message, advice=advice.strip()).at_level(Level.WARNING))
    elif has_imports and not any(block.type == "provider" for _, block in folder.blocks):
        findings.append(
            Finding(rules.IMPORT_IN_MODULE, "the import blocks work only if the output is in a root module")
        )
    asked = part.conversion.bundle.settings.resource
    comments = as_comments({"resource": list(asked)} if asked else {})
    return Rendered(blocks, list(history_blocks(reconciled, anchor, can_import=not caller)), comments, findings)


def _declared_twice(parts: Sequence[Rendered], folder: Folder) -> Iterator[Finding]:
    seen: dict[tuple[str, ...], Source] = dict(folder.declared)
    for manifest, block, *_ in (placed for part in parts for placed in (*part.blocks, *part.history)):
        if block.type in ("resource", "data"):
            header = (block.type, *block.labels)
            if header in seen:
                message = f"{'.'.join(block.labels)} comes from here too"
                yield Finding(rules.DECLARED_TWICE, message, at=Place(seen[header]))
            seen[header] = manifest.document.source
