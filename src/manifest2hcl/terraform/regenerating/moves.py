"""`moved` blocks, which later runs keep, since some state may not have seen them yet."""

from collections.abc import Iterator, Mapping, Sequence

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.terraform.blocks import TRIGGER_TYPE
from manifest2hcl.terraform.resources import Move, OldResource, Resource


class History:
    """The moves of the old output, by the address that each chain leads to."""

    def __init__(self, moves: Mapping[str, str]) -> None:
        self._sources: dict[str, list[str]] = {}
        for old, new in sorted(moves.items()):
            self._sources.setdefault(new, []).append(old)

    def addresses_of(self, old: OldResource) -> list[str]:
        """All that it has had."""
        ends = [old.address, *old.handed_over_from]
        return [*ends, *(move.old for end in ends for move in self.leading_to(end))]

    def leading_to(self, address: str) -> list[Move]:
        found: list[Move] = []
        queue, seen = [address], {address}
        while queue:
            new = queue.pop()
            sources = [old for old in self._sources.get(new, ()) if old not in seen]
            found += [Move(old, new) for old in sources]
            seen.update(sources)
            queue += sources
        return found


def add_moves(resource: Resource, old: OldResource, history: History, old_triggers: set[str]) -> None:
    pairs = []
    is_handed_over = resource.moves or old.address in resource.handed_over_from
    if old.block.labels[0] == resource.type.name_for(resource) and not is_handed_over:
        pairs.append((old.address, resource.address))
    old_trigger = f"{TRIGGER_TYPE}.{old.block.labels[1]}"
    if resource.replace_trigger is not None and old_trigger in old_triggers:
        pairs.append((old_trigger, f"{TRIGGER_TYPE}.{resource.name}"))
    moves = [move for before, now in pairs for move in [*history.leading_to(before), Move(before, now)]]
    moves += [*resource.moves, *(move for source in resource.handed_over_from for move in history.leading_to(source))]
    # Terraform refuses a move from an address that is declared, as after going back to an earlier name.
    declared = [now for _, now in pairs]
    resource.moves = tuple(sorted(move for move in moves if move.old not in declared))


def check_addresses(resources: Sequence[Resource], olds: Sequence[OldResource], history: History) -> Iterator[Finding]:
    """No address that an object has had may pass to another: Terraform would replace the one with the other."""
    by_address = {resource.address: resource for resource in resources}
    for old in olds:
        for address in history.addresses_of(old):
            heir = by_address.get(address)
            if not heir or old in (heir.previous, heir.succeeds):
                continue
            message = f"its address {address} {'is' if address == old.address else 'was'} that of {old}"
            if old.identity[1:] == heir.identity[1:]:
                message += f" in the API group {old.identity.group or 'core'}"
            advice = "Terraform would destroy that object and create this one. If you mean that, write with --force."
            yield Finding(rules.UNSAFE_REGENERATION, message, heir.manifest, advice=advice)


def release_declared(resources: Sequence[Resource]) -> None:
    """Terraform refuses to move or remove an address that is declared."""
    declared = {resource.address for resource in resources}
    for resource in resources:
        if resource.moves or resource.handed_over_from:
            resource.moves = tuple(move for move in resource.moves if move.old not in declared)
            resource.handed_over_from = tuple(item for item in resource.handed_over_from if item not in declared)
