"""How each state gets from where it is to the new resources."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from manifest2hcl.core.findings import Finding
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.memory import Former, Memory, OldResource
from manifest2hcl.terraform.reconcile import handover
from manifest2hcl.terraform.reconcile.departures import check_destroyed, check_retain_selectors
from manifest2hcl.terraform.reconcile.frozen_edits import check_edit
from manifest2hcl.terraform.reconcile.history import Chain, chains_of, check_addresses
from manifest2hcl.terraform.reconcile.neighbours import check_neighbours, check_neighbours_history
from manifest2hcl.terraform.reconcile.owned_objects import check_owners
from manifest2hcl.terraform.reconcile.providers import check_providers
from manifest2hcl.terraform.reconcile.summary import summarise
from manifest2hcl.terraform.resources import Module, Part, Resource


class Transition(NamedTuple):
    """For one resource."""

    moves: Sequence[tuple[str, str]] = ()
    # Each ends in a `removed` block.
    released: Sequence[Chain] = ()
    is_imported: bool = False
    # Whether it is imported because Terraform had let go of its object, which no other block would tell a later run.
    has_returned: bool = False
    needs_sole_manager: bool = False


class Departure(NamedTuple):
    """An object that has left the input, and of which some state may still need to be told."""

    old: OldResource
    chains: Sequence[Chain]
    is_released: bool


class Reconciled(NamedTuple):
    """For one conversion."""

    part: Part
    # One for each resource.
    transitions: Sequence[Transition]
    departures: Sequence[Departure]
    findings: Sequence[Finding]


_NONE = Transition()
_BEFORE_ADDRESS = r"(?:-replace=|terraform state rm '?|terraform import )(?!module\.)"


def reconcile(module: Module, orphans: Sequence[Memory], folder: Folder) -> list[Reconciled]:
    resources = [resource for part in module.parts for resource in part.resources]
    released = module.released
    heirs = {
        item.placement.address: (item.placement.subject.manifest, item.placement.subject.old) for item in resources
    }
    # An object that was to be destroyed earlier has no claim to its addresses.
    olds = [old for _, old in heirs.values() if old]
    olds += [old for part in module.parts for old in part.leaving if old.address or old in released]
    succeeded = {former.address for item in resources if item.succeeds for former in item.succeeds.lineage}
    taken = {*heirs, *(item.placement.trigger_address for item in resources if item.trigger is not None)}
    claimed = taken | succeeded | {former.address for old in olds for former in old.lineage}
    results = []
    for part in module.parts:
        transitions = [_transition(resource, taken) for resource in part.resources]
        departures = [
            _departure(old, taken if old.address or old in released else claimed, old in released)
            for old in part.leaving
        ]
        findings = [*part.findings, *_findings(part, transitions, released, folder)]
        findings += check_addresses(olds, heirs) if part is module.parts[0] else ()
        findings = [_with_module(finding, folder) for finding in findings]
        results.append(Reconciled(part, transitions, [item for item in departures if item.chains], findings))
    subjects = [resource.placement.subject for resource in resources]
    overall = [*check_neighbours(subjects, folder), *check_neighbours_history(heirs, folder)]
    overall += [*check_owners(module), *summarise(module, orphans)]
    return [results[0]._replace(findings=[*results[0].findings, *overall]), *results[1:]]


def _transition(resource: Resource, taken: set[str]) -> Transition:
    placement, subject, old = resource.placement, resource.placement.subject, resource.placement.subject.old
    earlier = old or resource.succeeds
    if not (earlier or subject.is_adopted):
        return _NONE
    # Terraform refuses to move or remove an address that is declared.
    formers = [former for former in earlier.lineage if former.address not in taken] if earlier else []
    own, released = chains_of(formers, Former(placement.address, subject.manifest.api_version))
    moves = own.moves if own else []
    if old and resource.trigger is not None and not subject.settings.eject:
        triggers = [address for address in old.trigger_addresses if address not in taken]
        moves += Chain([*triggers, placement.trigger_address], "").moves
    # The Job of a hook's last run under Helm is there until the next upgrade, with or without --import.
    has_returned = bool(subject.remembered.get("returned") or (old and old.is_released))
    has_returned |= subject.is_run and subject.is_adopted
    is_imported = (subject.is_adopted or has_returned or bool(released)) and not placement.draft.adopts_on_create
    return Transition(moves, released, is_imported, has_returned, handover.needs_sole_manager(resource))


def _departure(old: OldResource, taken: set[str], is_let_go: bool) -> Departure:
    formers = [former for former in old.lineage if former.address not in taken]
    # Terraform destroys an address that is not declared, without being told.
    is_worth_telling = is_let_go or bool(old.formers)
    return Departure(old, chains_of(formers, None)[1] if is_worth_telling else [], is_let_go)


def _findings(
    part: Part, transitions: Sequence[Transition], released: Collection[OldResource], folder: Folder
) -> Iterator[Finding]:
    bundle = part.conversion.bundle
    for resource in part.resources:
        placement, old = resource.placement, resource.placement.subject.old
        if not old or not old.address:
            continue
        if (old.block_type, old.api_version) != (placement.draft.block_type, placement.subject.manifest.api_version):
            yield from handover.check_handover(placement, old, folder)
        if not old.is_generated:
            yield from handover.check_lost_arguments(resource, old)
        if placement.subject.edited:
            yield from check_edit(resource, old)
    yield from check_destroyed([old for old in part.leaving if old.address and old not in released], bundle)
    yield from check_retain_selectors(part.leaving, bundle)
    reads_cluster = (
        any(item.needs_sole_manager for item in transitions)
        or any(item.witnesses for item in part.releases)
        or any(item.placement.subject.is_run or "live" in item.remembered for item in part.resources)
    )
    yield from check_providers(part, folder, reads_cluster=reads_cluster)


def _with_module(finding: Finding, folder: Folder) -> Finding:
    """A command is run in the root module, which knows an address in a child module by its whole path."""
    if not (finding.advice and re.search(_BEFORE_ADDRESS, finding.advice) and (caller := folder.caller)):
        return finding
    advice = re.sub(_BEFORE_ADDRESS, lambda found: f"{found[0]}module.{caller.module}.", finding.advice)
    return finding._replace(advice=advice)
