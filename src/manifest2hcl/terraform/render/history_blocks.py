"""The blocks for live objects and for states that are behind. They stand apart, at the end of each file."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression, joined
from manifest2hcl.core.model import Identity, Manifest
from manifest2hcl.core.values import dig, mappings_in
from manifest2hcl.hcl.calls import one_line
from manifest2hcl.hcl.strings import template_of
from manifest2hcl.hcl.writer import Block, Body
from manifest2hcl.kube.managers import HELM_PROVIDER_PREFIX, OWNING_TOOLS
from manifest2hcl.kube.references import OWNER_KEYS
from manifest2hcl.terraform.blocks import (
    KUBERNETES,
    LOOKUP_TYPE,
    Placed,
    lifecycle,
    live_objects,
    postcondition,
    provider_attribute,
)
from manifest2hcl.terraform.memory import OldResource
from manifest2hcl.terraform.reconcile.history import Chain, removable
from manifest2hcl.terraform.reconcile.transitions import Departure, Reconciled, Transition
from manifest2hcl.terraform.remembered import as_comments
from manifest2hcl.terraform.resources import Resource
from manifest2hcl.terraform.subject import Subject


def history_blocks(reconciled: Reconciled, anchor: Manifest, *, can_import: bool) -> Iterator[Placed]:
    """What belongs to no object of the input goes into the file of `anchor`."""
    part = reconciled.part
    witnesses = {subject for release in part.releases for subject in release.witnesses}
    for resource, transition in zip(part.resources, reconciled.transitions, strict=True):
        subject, manifest = resource.placement.subject, resource.placement.subject.manifest
        is_imported = transition.is_imported and can_import
        if is_imported or transition.needs_sole_manager or subject in witnesses or "live" in resource.remembered:
            yield from (Placed(manifest, block, KUBERNETES) for block in _lookups(resource, transition))
        if is_imported:
            # Identities came with Terraform 1.12.
            needed = 12 if "identity" in resource.placement.draft.import_target() else 7
            yield Placed(manifest, _import(resource), terraform=needed)
        yield from _moves(manifest, transition.moves)
        for chain in transition.released:
            comments = _naming(chain, subject.identity, cluster=subject.settings.cluster, run=manifest.run)
            yield from _moves(manifest, chain.moves)
            yield _removed(manifest, chain.addresses[-1], comments, destroys=False)
    for departure in reconciled.departures:
        yield from _departure(anchor, departure)
    if can_import:
        for address in part.helm_addresses:
            yield from _helm_release(anchor, address)


def root_blocks(reconciled: Reconciled, anchor: Manifest, module: str) -> Iterator[Block]:
    """What only a root module can have, for an output in a child module."""
    for resource, transition in zip(reconciled.part.resources, reconciled.transitions, strict=True):
        if transition.is_imported and not resource.condition:
            yield from _lookups(resource, Transition())
            yield _import(resource, f"module.{module}.")
    for address in reconciled.part.helm_addresses:
        yield from (placed.block._replace(comments=()) for placed in _helm_release(anchor, address))


def _lookups(resource: Resource, transition: Transition) -> Iterator[Block]:
    placement, subject = resource.placement, resource.placement.subject
    body = _lookup_body(subject, subject.manifest.api_version, subject.identity)
    # The data source fails for a kind that is not served. So does a type that plans online, which takes two applies.
    if not subject.facts.built_in and not placement.type.plans_online:
        name, crd = f"{subject.name}_served", subject.facts.crd
        group, _, version = subject.manifest.api_version.rpartition("/")
        server = Identity("", "APIService", "", f"{version}.{group}")
        served = (crd.api_version, crd.identity) if crd else ("apiregistration.k8s.io/v1", server)
        yield Block("data", (LOOKUP_TYPE, name), _lookup_body(subject, *served))
        body.insert(0, {"count": Expression.of(f"length({live_objects(name)})")})
    if transition.needs_sole_manager:
        body.append(_sole_manager(resource))
    yield Block("data", (LOOKUP_TYPE, subject.name), body)


def _lookup_body(subject: Subject, api_version: str, identity: Identity) -> Body:
    name = re.sub(r"[\\,=]", r"\\\g<0>", identity.name) if type(identity.name) is str else identity.name
    where = {"namespace": identity.namespace} if identity.namespace else {}
    query = {
        "api_version": api_version,
        "kind": identity.kind,
        **where,
        "field_selector": joined("metadata.name=", name),
    }
    return [provider_attribute(subject.settings.provider), query]


def _sole_manager(resource: Resource) -> Block:
    """An object that Terraform has not written yet passes, since `adopt` needs it in the state."""
    own = resource.field_manager
    others = "|".join([*(name for name in OWNING_TOOLS if name != own), f"{HELM_PROVIDER_PREFIX}.*"])
    entries = "self.objects[0].metadata.managedFields"
    is_earlier = f'can(regex("^({others})$", entry.manager)) && entry.subresource == null'
    is_shared = f"anytrue([for entry in {entries} : {is_earlier}])"
    # The provider shows only what a CRD declares. Where that hides the managers, the answer has to be no.
    condition = f"!try(contains({entries}[*].manager, {one_line(own)}) && {is_shared}, length(self.objects) > 0)"
    message = (
        f"An earlier manager still owns fields of this {resource.placement.subject.identity.kind}, so a removal would "
        "be lost. Run: terraform show -json | manifest2hcl adopt - --context NAME"
    )
    if not resource.placement.subject.facts.built_in:
        message += f". If this stays, its CRD hides the managers: convert with --ignore {rules.SHARED_FIELDS.id}."
    return lifecycle(postcondition(condition, message))


def _import(resource: Resource, prefix: str = "") -> Block:
    placement = resource.placement
    found, address = live_objects(placement.subject.name), prefix + placement.address
    if resource.condition:
        found, address = f"[for object in {found} : object if {resource.condition}]", f"{address}[0]"
    target = {"to": Expression.of(address), **placement.draft.import_target()}
    return Block("import", (), [{"for_each": Expression.of(found)}, target])


def _moves(manifest: Manifest, moves: Sequence[tuple[str, str]], comments: Sequence[str] = ()) -> Iterator[Placed]:
    for old, new in moves:
        body: Body = [{"from": Expression.of(old), "to": Expression.of(new)}]
        yield Placed(manifest, Block("moved", (), body, comments if (old, new) == moves[-1] else ()))


def _removed(manifest: Manifest, address: str, comments: Sequence[str], *, destroys: bool) -> Placed:
    body: Body = [{"from": Expression.of(address)}, lifecycle({"destroy": destroys})]
    return Placed(manifest, Block("removed", (), body, comments), terraform=7)


def _departure(anchor: Manifest, departure: Departure) -> Iterator[Placed]:
    old = departure.old
    for chain in departure.chains:
        owners = _owners(old) if departure.is_released else []
        comments = _naming(chain, old.identity, cluster=old.cluster, run=old.remembered.get("run"), owners=owners)
        # An object that has only been renamed needs no block that older releases of Terraform lack.
        if chain.moves and len(departure.chains) == 1 and not departure.is_released:
            yield from _moves(anchor, chain.moves, comments)
        else:
            yield from _moves(anchor, chain.moves)
            yield _removed(anchor, chain.addresses[-1], comments, destroys=not departure.is_released)


def _helm_release(anchor: Manifest, address: str) -> Iterator[Placed]:
    chain = Chain(removable([address]), "")
    yield from _moves(anchor, chain.moves)
    yield _removed(anchor, chain.addresses[-1], as_comments({"helm": True}), destroys=False)


def _naming(chain: Chain, identity: Identity, **more: Any) -> tuple[str, ...]:
    """Says whose addresses these are, so that they are kept with the object, or wait for its return."""
    remembered: dict[str, Any] = {"object": [chain.api_version, identity.kind, *map(template_of, identity[2:])]}
    return as_comments(remembered | {key: value for key, value in more.items() if value})


def _owners(old: OldResource) -> list[str]:
    """The API version, kind and name of each, in a row."""
    references = mappings_in(dig(old.body, "metadata", "ownerReferences"))
    return [template_of(reference.get(key) or "") for reference in references for key in OWNER_KEYS]
