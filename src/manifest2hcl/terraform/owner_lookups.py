"""Give each ownerReference an expression for its owner's real uid."""

from collections.abc import Collection
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import LIVE_UID, Expression
from manifest2hcl.core.findings import Failure, Finding
from manifest2hcl.core.model import Identity
from manifest2hcl.core.values import dig
from manifest2hcl.hcl.writer import Block
from manifest2hcl.kube.catalog import KindFacts
from manifest2hcl.terraform.blocks import KUBERNETES, Placed, provider_attribute, target_attributes
from manifest2hcl.terraform.resource_names import distinct, usual_name
from manifest2hcl.terraform.resources import Resource, Resources

LOOKUP_TYPE = "kubernetes_resource"


def look_up_owners(resources: Resources, declared: Collection[tuple[str, ...]]) -> list[Placed]:
    """kubernetes_manifest never exposes a uid, so it takes a data source to read one."""
    bundle = resources.bundle
    wanted: dict[Identity, list[tuple[Resource, dict[str, Any]]]] = {}
    for child in resources:
        for path, reference in child.manifest.elements("metadata", "ownerReferences"):
            if reference.get("uid") is not LIVE_UID:
                continue
            identity = bundle.owner_identity(child.manifest, reference)
            owner = resources.by_identity.get(identity)
            if owner and not child.follow(owner, as_owner=True):
                message = f"its owner {owner.manifest} cannot be created before it"
                raise Failure(Finding(rules.ILLEGAL_OWNER, message, child.manifest, path))
            if owner and (attribute := owner.type.uid_attribute()):
                reference["uid"] = Expression.of(f"{owner.address}.{attribute}")
            else:
                wanted.setdefault(identity, []).append((child, reference))

    names = distinct([usual_name(*identity[1:]) for identity in wanted], list(wanted).__getitem__)
    lookups = []
    for name, (identity, uses) in zip(names, wanted.items(), strict=True):
        # Another conversion may look up the same owner, in another cluster or after other resources.
        while ("data", LOOKUP_TYPE, name) in declared:
            name += "_again"
        for _, reference in uses:
            # Without tostring(), the plan fails on types while the owner is yet to be created.
            reference["uid"] = Expression.of(f"tostring(data.{LOOKUP_TYPE}.{name}.object.metadata.uid)")
        first_child, reference = uses[0]
        owner = resources.by_identity.get(identity)
        # An owner that is not in the input may come from whatever the settings make its child wait for.
        after = [owner.address] if owner else first_child.given_dependencies
        body = [
            provider_attribute(bundle.settings.provider),
            *target_attributes(reference["apiVersion"], identity),
            _guard(bundle.catalog.lookup(reference["apiVersion"], identity.kind), first_child),
            {"depends_on": list(map(Expression.of, after))} if after else {},
        ]
        lookups.append(Placed(first_child.manifest, Block("data", (LOOKUP_TYPE, name), body), KUBERNETES))
    return lookups


def _guard(owner_kind: KindFacts, child: Resource) -> Block | dict[str, Any]:
    """The data source shows only what a CRD's schema declares, and a hand-written one may leave metadata out."""
    remedy = "Declare `metadata: {type: object}` in the properties of the owner's CRD, or convert with --owner-uid."
    declared = dig(owner_kind.shape.schema, "properties")
    if declared and (dig(declared, "metadata") is None or dig(declared, "metadata", "properties")):
        message = "the provider cannot read the owner's uid, which the schema of its CRD hides"
        raise Failure(Finding(rules.INEXPRESSIBLE, message, child.manifest, advice=remedy))
    if not owner_kind.built_in and not owner_kind.crd:
        check = {"condition": Expression.of("can(self.object.metadata.uid)"), "error_message": remedy}
        return Block("lifecycle", (), [Block("postcondition", (), [check])])
    return {}
