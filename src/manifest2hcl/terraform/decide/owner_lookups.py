"""Give each ownerReference an expression for its owner's real uid."""

from collections.abc import Mapping, Sequence
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import LIVE_UID, Expression
from manifest2hcl.core.findings import Failure, Finding
from manifest2hcl.core.model import Identity
from manifest2hcl.core.values import dig
from manifest2hcl.hcl.writer import Block
from manifest2hcl.kube.catalog import KindFacts
from manifest2hcl.terraform.blocks import (
    KUBERNETES,
    READ_TYPE,
    Placed,
    lifecycle,
    postcondition,
    provider_attribute,
    target_attributes,
)
from manifest2hcl.terraform.decide.resource_names import distinct, usual_name
from manifest2hcl.terraform.resources import Placement
from manifest2hcl.terraform.subject import Subject


def look_up_owners(
    children: Sequence[Subject], placements: Mapping[Subject, Placement], declared: set[tuple[str, ...]]
) -> list[Placed]:
    """kubernetes_manifest never exposes a uid, so it takes a data source to read one. Adds to `declared`."""
    children = [child for child in children if "ownerReferences" in child.manifest.metadata]
    if not children:
        return []
    bundle = children[0].bundle
    owners = {item.identity: placement for item, placement in placements.items() if item.peers is children[0].peers}
    wanted: dict[Identity, list[tuple[Subject, dict[str, Any]]]] = {}
    for child in children:
        for _, reference in child.manifest.elements("metadata", "ownerReferences"):
            if reference.get("uid") is not LIVE_UID:
                continue
            identity = bundle.owner_identity(child.manifest, reference)
            owner = owners.get(identity)
            if owner and owner.type.uid_attribute and not owner.subject.is_run:
                reference["uid"] = Expression.of(f"{owner.address}.{owner.type.uid_attribute}")
            else:
                wanted.setdefault(identity, []).append((child, reference))
    names = distinct([usual_name(*identity[1:]) for identity in wanted], list(wanted).__getitem__)
    lookups = []
    for name, (identity, uses) in zip(names, wanted.items(), strict=True):
        # Another conversion may look up the same owner, in another cluster or after other resources.
        while ("data", READ_TYPE, name) in declared:
            name += "_again"
        declared.add(("data", READ_TYPE, name))
        for _, reference in uses:
            # Without tostring(), the plan fails on types while the owner is yet to be created.
            reference["uid"] = Expression.of(f"tostring(data.{READ_TYPE}.{name}.object.metadata.uid)")
        first_child, reference = uses[0]
        owner = owners.get(identity)
        # An owner that is not in the input may come from whatever the settings make its child wait for.
        after = [owner.address] if owner else first_child.given_dependencies
        body = [
            provider_attribute(bundle.settings.provider),
            *target_attributes(reference["apiVersion"], identity),
            _guard(bundle.catalog.lookup(reference["apiVersion"], identity.kind), first_child),
            {"depends_on": list(map(Expression.of, after))} if after else {},
        ]
        lookups.append(Placed(first_child.manifest, Block("data", (READ_TYPE, name), body), KUBERNETES))
    return lookups


def _guard(owner_kind: KindFacts, child: Subject) -> Block | dict[str, Any]:
    """The data source shows only what a CRD's schema declares, and a hand-written one may leave metadata out."""
    remedy = "Declare `metadata: {type: object}` in the properties of the owner's CRD, or convert with --owner-uid."
    declared = dig(owner_kind.shape.schema, "properties")
    if declared and (dig(declared, "metadata") is None or dig(declared, "metadata", "properties")):
        message = "the provider cannot read the owner's uid, which the schema of its CRD hides"
        raise Failure(Finding(rules.INEXPRESSIBLE, message, child.manifest, advice=remedy))
    if not owner_kind.built_in and not owner_kind.crd:
        return lifecycle(postcondition("can(self.object.metadata.uid)", remedy))
    return {}
