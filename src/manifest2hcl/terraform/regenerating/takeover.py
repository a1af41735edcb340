"""Pair objects with the resources that a state holds them under."""

import re
import shlex
from collections.abc import Iterator, Sequence

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, with_steps
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.regenerating import pairing
from manifest2hcl.terraform.regenerating.handover import refusal
from manifest2hcl.terraform.regenerating.moves import History
from manifest2hcl.terraform.resources import OldResource, Resource, Resources

_INSTANCE_KEY = r'\[(?:\d+|"(?:[^"\\]|\\.)*")\]'


class Takeover:
    def __init__(self, resources: Resources, history: History, folder: Folder) -> None:
        """Sets `previous` on the resources, wherever the state knows better than the old output."""
        self.findings: list[Finding] = []
        # Resources of the old output that the state shows were never applied.
        self.superseded: set[OldResource] = set()
        self._taken: set[OldResource] = set()
        outside = _make_relative(resources.state, folder)
        self._blocks: dict[str, list[OldResource]] = {}
        for old in resources.state:
            self._blocks.setdefault(re.sub(_INSTANCE_KEY, "", old.address), []).append(old)

        earlier = {resource: resource.previous for resource in resources}
        self._pair(resources)
        for resource, known in earlier.items():
            held = resource.previous
            if not held or (known and held.address in history.addresses_of(known)):
                resource.previous = known
            elif held in outside:
                resource.previous = known
                self.findings.append(_from_outside(held, resource, folder))
            else:
                self._taken.add(held)
                self.superseded.update(filter(None, [known]))

    def accounts_for(self, address: str) -> bool:
        """Whether every instance of this block is taken over."""
        return address in self._blocks and self._taken.issuperset(self._blocks[address])

    def old_blocks(self, replaced: set[str]) -> Iterator[Finding]:
        """`replaced` are the addresses of the blocks that the output overwrites."""
        remaining = [address for address in self._blocks if address not in replaced]
        if whole := list(filter(self.accounts_for, remaining)):
            message = f"delete these blocks: {', '.join(whole)}"
            yield Finding(rules.OLD_BLOCKS, message, advice="Then run terraform apply, which destroys nothing.")
        others = (old for address in remaining if not self.accounts_for(address) for old in self._blocks[address])
        if parts := [old.address for old in others if old in self._taken]:
            message = f"their blocks hold other objects too, so stop declaring only these: {', '.join(parts)}"
            yield Finding(rules.OLD_BLOCKS, message)

    def _pair(self, resources: Resources) -> None:
        for resource in resources:
            resource.previous = None
        left = pairing.pair_exactly(resources.state, resources)
        for old in left:
            for twin in filter(None, map(resources.by_identity.get, pairing.spellings(old, resources))):
                self.findings.append(refusal(old, twin.manifest, "is a second resource for it in the state", None))
        self.findings += pairing.pair_through_variables(left, resources)[1]


def _make_relative(state: Sequence[OldResource], folder: Folder) -> set[OldResource]:
    """A `moved` block names addresses from its own module. Gives the resources that lie outside it."""
    if not folder.caller:
        return set()
    outside = set()
    prefix = rf"(?:.*\.)?module\.{re.escape(folder.caller.module)}(?:{_INSTANCE_KEY})?\."
    for old in state:
        if inside := re.match(prefix, old.address):
            old.address = old.address[inside.end() :]
        else:
            outside.add(old)
    return outside


def _from_outside(held: OldResource, resource: Resource, folder: Folder) -> Finding:
    module = folder.caller.module if folder.caller else ""
    target = f"module.{module}.{held.block.labels[0]}.{resource.name}"
    steps = [
        f"terraform state mv {shlex.quote(held.address)} {target}",
        "terraform show -json > state.json",
        "convert again with that state, and delete the old block",
    ]
    advice = with_steps("To take it over:", steps)
    message = f"it is held by {held.address}, outside this module, from where a moved block here cannot fetch it"
    return Finding(rules.UNSAFE_REGENERATION, message, resource.manifest, advice=advice)
