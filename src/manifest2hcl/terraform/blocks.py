"""The blocks that declare one resource."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.model import Identity, Manifest
from manifest2hcl.hcl.writer import Block, Body
from manifest2hcl.terraform.resources import Resource

TRIGGER_TYPE = "terraform_data"
KUBERNETES = ("hashicorp/kubernetes", "2.38")
_HANDOVER = "Once every state has been applied, delete this block and any import below it: a new cluster has no object."


class Placed(NamedTuple):
    """A block, the object that it is there for, and what it needs."""

    manifest: Manifest
    block: Block
    # The provider's source and its least version.
    provider: tuple[str, str] | None = None
    # The least minor version of Terraform 1.
    terraform: int = 3


def provider_attribute(alias: str | None) -> dict[str, Any]:
    return {"provider": Expression.of(alias)} if alias else {}


def target_attributes(api_version: str, identity: Identity) -> Body:
    """How the provider's other blocks point at an existing object."""
    metadata = {"name": identity.name} | ({"namespace": identity.namespace} if identity.namespace else {})
    return [{"api_version": api_version, "kind": identity.kind}, Block("metadata", (), [metadata])]


def provider_alias(resource: Resource) -> str | None:
    return resource.settings.kubectl_provider if resource.type.provider == "kubectl" else resource.settings.provider


def resource_blocks(resource: Resource) -> list[Placed]:
    manifest = resource.manifest
    labels = (resource.type.name_for(resource), resource.name)
    block = Block("resource", labels, _ResourceBody(resource), resource.notes)
    blocks = [Placed(manifest, block, resource.type.requirement(resource))]
    if resource.replace_trigger is not None:
        why = f"Kubernetes cannot change this in a {manifest.kind}, so a new value replaces the object."
        trigger = Block("resource", (TRIGGER_TYPE, resource.name), [{"input": resource.replace_trigger}], [why])
        blocks.append(Placed(manifest, trigger, terraform=4))
    for address in resource.handed_over_from:
        body: Body = [{"from": Expression.of(address)}, Block("lifecycle", (), [{"destroy": False}])]
        blocks.append(Placed(manifest, Block("removed", (), body, [_HANDOVER]), terraform=7))
    if resource.has_import and (target := resource.type.import_target(resource)):
        # Import came with 1.5, expressions in its id with 1.6, and identities with 1.12.
        needed = 12 if "identity" in target else 6 if type(target["id"]) is Expression else 5
        attributes = {"to": Expression.of(resource.address), **target}
        blocks.append(Placed(manifest, Block("import", (), [attributes]), terraform=needed))
    for old, new in resource.moves:
        blocks.append(Placed(manifest, Block("moved", (), [{"from": Expression.of(old), "to": Expression.of(new)}])))
    return blocks


class _ResourceBody:
    """Made as it is written, so that the processes share the work and hold one body at a time."""

    __slots__ = ("resource",)

    def __init__(self, resource: Resource) -> None:
        self.resource = resource

    def __iter__(self) -> Iterator[dict[str, Any] | Block]:
        return iter(_body(self.resource))


def _body(resource: Resource) -> Body:
    body: Body = [provider_attribute(provider_alias(resource)), *resource.type.body(resource)]
    timeouts = {action: duration for entry in resource.per_object for action, duration in entry.timeouts.items()}
    if timeouts := {key: value for key, value in timeouts.items() if key in resource.type.timed_actions(resource)}:
        body.append(Block("timeouts", (), [timeouts]))
    if lifecycle := _lifecycle(resource):
        body.append(Block("lifecycle", (), [lifecycle]))
    if addresses := {*resource.given_dependencies, *(other.address for other in resource.depends_on)}:
        body.append({"depends_on": [Expression.of(address) for address in sorted(addresses)]})
    return body


def _lifecycle(resource: Resource) -> dict[str, Any]:
    lifecycle = dict(resource.lifecycle)
    if any(entry.prevent_destroy for entry in resource.per_object):
        lifecycle["prevent_destroy"] = True
    if resource.replace_trigger is not None:
        lifecycle["replace_triggered_by"] = [Expression.of(f"{TRIGGER_TYPE}.{resource.name}")]
    return lifecycle
