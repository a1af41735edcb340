"""The blocks that declare one resource."""

from collections.abc import Iterator
from typing import Any

from manifest2hcl.core.expressions import Expression
from manifest2hcl.hcl.calls import one_line
from manifest2hcl.hcl.writer import Block, Body
from manifest2hcl.terraform.blocks import (
    KUBERNETES,
    READ_TYPE,
    Placed,
    lifecycle,
    postcondition,
    provider_attribute,
    target_attributes,
)
from manifest2hcl.terraform.reconcile.transitions import Transition
from manifest2hcl.terraform.remembered import as_comments
from manifest2hcl.terraform.resources import Resource
from manifest2hcl.terraform.types.wait_blocks import ENDINGS

# Helm gives a hook five minutes. A typed Job would get one.
_HOOK_TIMEOUTS = {"create": "10m"}


def resource_blocks(resource: Resource, transition: Transition) -> Iterator[Placed]:
    placement, manifest = resource.placement, resource.placement.subject.manifest
    pending = {"removal": transition.needs_sole_manager, "returned": transition.has_returned}
    remembered = {**resource.remembered, **{key: True for key, is_set in pending.items() if is_set}}
    comments = [*resource.notes, *as_comments(remembered)]
    block = Block("resource", (placement.draft.block_type, placement.name), _BodyToCome(resource), comments)
    yield Placed(manifest, block, resource.declaration.requirement)
    if resource.trigger is not None:
        why = f"Kubernetes cannot change this in a {manifest.kind}, so a new value replaces the object."
        trigger = Block("resource", tuple(placement.trigger_address.split(".")), [{"input": resource.trigger}], [why])
        yield Placed(manifest, trigger, terraform=4)
    if placement.is_checked:
        yield Placed(manifest, _success_check(resource), KUBERNETES)


class _BodyToCome:
    """Made as it is written, so that the processes share the work and hold one body at a time."""

    __slots__ = ("resource",)

    def __init__(self, resource: Resource) -> None:
        self.resource = resource

    def __iter__(self) -> Iterator[dict[str, Any] | Block]:
        return iter(_body(self.resource))


def _body(resource: Resource) -> Body:
    subject = resource.placement.subject
    alias = resource.placement.type.provider_alias(subject.settings)
    body: Body = [provider_attribute(alias) | _count(resource), *resource.declaration.body()]
    timeouts = dict(_HOOK_TIMEOUTS) if subject.is_run else {}
    timeouts |= {action: duration for entry in subject.rules for action, duration in entry.timeouts.items()}
    if timeouts := {key: value for key, value in timeouts.items() if key in resource.declaration.timed_actions}:
        body.append(Block("timeouts", (), [timeouts]))
    if resource.lifecycle:
        body.append(lifecycle(dict(resource.lifecycle), *resource.declaration.postconditions))
    if resource.depends_on:
        body.append({"depends_on": list(map(Expression.of, resource.depends_on))})
    return body


def _count(resource: Resource) -> dict[str, Any]:
    return {"count": Expression.of(f"{resource.condition} ? 1 : 0")} if resource.condition else {}


def _success_check(resource: Resource) -> Block:
    placement, subject = resource.placement, resource.placement.subject
    path, success, _ = ENDINGS[subject.manifest.group_kind]
    condition = f"contains({one_line(success.split('|'))}, self.object.{path})"
    message = f"This hook has failed. To run it again, delete its {subject.identity.kind} and apply."
    body = [
        provider_attribute(subject.settings.provider) | _count(resource),
        *target_attributes(subject.manifest.api_version, subject.identity),
        lifecycle(postcondition(condition, message)),
        {"depends_on": [Expression.of(placement.address)]},
    ]
    return Block("data", (READ_TYPE, placement.last_address.rpartition(".")[2]), body)
