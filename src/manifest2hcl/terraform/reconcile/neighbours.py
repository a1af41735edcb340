"""What the files of other conversions in the folder say of the same objects and addresses."""

from collections.abc import Collection, Iterator, Sequence

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.values import grouped
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.memory import OldResource
from manifest2hcl.terraform.recall.old_output import resource_in
from manifest2hcl.terraform.subject import Subject
from manifest2hcl.terraform.types import cluster_alias


def check_neighbours(subjects: Sequence[Subject], folder: Folder) -> Iterator[Finding]:
    """Another conversion's file may hold the same object, at an address that this one would not think of."""
    blocks = [(source, block) for source, block in folder.blocks if source in folder.generated]
    namesakes = grouped(subjects, lambda subject: subject.identity) if blocks else {}
    for source, block in blocks:
        other = resource_in(block, {}, is_generated=True) if "count" not in block.attributes else None
        if other and any(_clashes(subject, other) for subject in namesakes.get(other.identity, ())):
            message = f"{other.address} holds {other} already"
            advice = "Convert over that file with -o, or take its objects over with --state."
            yield Finding(rules.DECLARED_TWICE, message, at=Place(source, block.span.start), advice=advice)


def _clashes(subject: Subject, other: OldResource) -> bool:
    is_taken_over = subject.old is not None and other.address in dict(subject.old.lineage)
    return other.cluster == cluster_alias(other.block_type, subject.settings) and not is_taken_over


def check_neighbours_history(addresses: Collection[str], folder: Folder) -> Iterator[Finding]:
    """Terraform refuses to remove an address that is declared, or to move from one."""
    for source, block in folder.blocks:
        start = block.attributes.get("from") if block.type in ("moved", "removed") else None
        if source in folder.generated and type(start) is Expression and start.code in addresses:
            message = f"this block has the history of {start.code}, which the new output declares"
            advice = "Apply this file everywhere, and regenerate it with --caught-up. Then convert with --import."
            yield Finding(rules.DECLARED_TWICE, message, at=Place(source, block.span.start), advice=advice)
