"""Say what the next apply will create, replace and destroy."""

from collections.abc import Iterator, Sequence

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.terraform.memory import Memory
from manifest2hcl.terraform.resources import Module, Resource


def summarise(module: Module, orphans: Sequence[Memory]) -> Iterator[Finding]:
    has_orphans = any(memory.exists for memory in orphans)
    known = [part for part in module.parts if part.conversion.memory.exists or part.conversion.state or has_orphans]
    resources = [resource for part in known for resource in part.resources]
    leaving = [old for part in module.parts for old in part.leaving if old.address]
    leaving += [resource.succeeds for resource in resources if resource.succeeds]
    patches = {".".join(placed.block.labels) for part in module.parts for placed in part.closing}
    memories = [*orphans, *(part.conversion.memory for part in module.parts)]
    old_patches = [address for memory in memories for address in memory.patch_addresses if address not in patches]
    groups = {
        "new": [str(item.placement.subject.manifest) for item in resources if _is_new(item)],
        "Terraform will replace": [str(item.placement.subject.manifest) for item in resources if item.is_triggered],
        "Terraform will destroy": [*(str(old) for old in leaving if old not in module.released), *old_patches],
        "retained, and no longer managed": [str(old) for old in leaving if old in module.released],
    }
    if parts := [f"{label}: {', '.join(names)}" for label, names in groups.items() if names]:
        yield Finding(rules.CHANGED_OBJECTS, "; ".join(parts))


def _is_new(resource: Resource) -> bool:
    subject = resource.placement.subject
    return not (subject.is_adopted or (subject.old and (subject.old.address or subject.old.is_released)))
