"""The moved and removed blocks that bring every state to the new output, from whichever earlier one it is at."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Manifest
from manifest2hcl.terraform.decide.resource_names import digest
from manifest2hcl.terraform.memory import Former, OldResource


class Chain(NamedTuple):
    """Addresses of one block type, each of which moves to the next. Terraform allows only one move to an address."""

    addresses: Sequence[str]
    api_version: str

    @property
    def moves(self) -> list[tuple[str, str]]:
        return list(pairwise(self.addresses))


def chains_of(formers: Sequence[Former], present: Former | None) -> tuple[Chain | None, list[Chain]]:
    """The chain that leads to the present address, and those that cannot, each of which ends in a `removed` block."""
    groups: dict[tuple[str, str], dict[str, None]] = {}
    for former in formers:
        if not present or former.address != present.address:
            groups.setdefault((former.block_type, former.api_version), {})[former.address] = None
    own = present and groups.pop((present.block_type, present.api_version), None)
    others = [Chain(removable(list(addresses)), api_version) for (_, api_version), addresses in groups.items()]
    return Chain([*own, present.address], present.api_version) if present and own else None, others


def removable(addresses: list[str]) -> list[str]:
    """A `removed` block cannot name one instance, so that is first moved to an address of its own."""
    last = addresses[-1]
    if "[" not in last:
        return addresses
    parked = f"{Former(last, '').block_type}.released_{digest(last)}"
    return [*(address for address in addresses if address != parked), parked]


def check_addresses(olds: Collection[OldResource], heirs: Mapping[str, tuple[Manifest, object]]) -> Iterator[Finding]:
    """No address that an object has had may pass to another: Terraform would replace the one with the other.

    `heirs` has each declared address, with its object and its old resource.
    """
    holders: dict[str, OldResource] = {}
    for old in olds:
        for address, _ in old.lineage:
            manifest, own = heirs.get(address, (None, old))
            # A renamed object has the addresses of the one that it succeeds, which may come back.
            is_inherited = old.remembered.get("renamed") and address != old.address
            if manifest and own is not old and not (is_inherited and manifest.kind == old.identity.kind):
                message = f"its address {address} {'is' if address == old.address else 'was'} that of {old}"
                if old.identity[1:] == manifest.identity[1:]:
                    message += f" in the API group {old.identity.group or 'core'}"
                advice = (
                    "Terraform would destroy that object and create this one. If you mean that, write with --force."
                )
                yield Finding(rules.UNSAFE_REGENERATION, message, manifest, advice=advice)
            elif not manifest and holders.setdefault(address, old) is not old:
                message = f"{address} holds {holders[address]} in one state, and {old} in another"
                advice = "Give it one meaning with terraform state mv."
                yield Finding(rules.UNSAFE_REGENERATION, message, advice=advice)
