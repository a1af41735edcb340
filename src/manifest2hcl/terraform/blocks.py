"""The blocks that declare one resource."""

from collections.abc import Callable, Iterator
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
    block = Block("resource", labels, _BodyToCome(_body, resource), resource.notes)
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
        blocks.append(Placed(manifest, Block("import", (), _BodyToCome(_import_body, resource)), terraform=needed))
    for old, new in resource.moves:
        blocks.append(Placed(manifest, Block("moved", (), [{"from": Expression.of(old), "to": Expression.of(new)}])))
    return blocks


class _BodyToCome:
    """Made as it is written, so that the processes share the work and hold one body at a time."""

    __slots__ = ("make", "resource")

    def __init__(self, make: Callable[[Resource], Body], resource: Resource) -> None:
        self.make = make
        self.resource = resource

    def __iter__(self) -> Iterator[dict[str, Any] | Block]:
        return iter(self.make(self.resource))


def _import_body(resource: Resource) -> Body:
    return [{"to": Expression.of(resource.address), **(resource.type.import_target(resource) or {})}]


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
