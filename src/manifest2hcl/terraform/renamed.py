"""Keep a renamed ConfigMap or Secret until the workloads that use it have moved on.

`depends_on` alone makes Terraform destroy the old object first. create_before_destroy turns that round, but spreads to
all that the resource depends on, a cluster behind the provider included. So only names that do change get it.
"""

import re
from collections.abc import Iterator, Sequence

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.model import Identity
from manifest2hcl.kube.pod_references import used_by
from manifest2hcl.terraform.resources import OldResource, Resource, Resources

_NOTE = "Its name changes, and the old object must stay until its workloads use the new one."
# What kustomize's generators append.
_CONTENT_HASH = r"-[2456789bcdfghkmt]{10}$"


def keep_until_unused(resources: Resources, leaving: dict[OldResource, None]) -> None:
    gone = {old.identity: old for old in leaving}
    for workload in resources:
        used = workload.uses
        for successor, old in _successions(workload, used, gone) if gone and used else ():
            # The move makes the rename a replacement of one resource, whose order Terraform can turn round.
            successor.succeeds = gone.pop(old.identity)
        for resource in used:
            if _NOTE not in resource.notes and _changes_name(resource) and _can_be_created_first(resource):
                resource.lifecycle = {**resource.lifecycle, "create_before_destroy": True}
                resource.notes += (_NOTE,)


def _successions(
    workload: Resource, used: Sequence[Resource], gone: dict[Identity, OldResource]
) -> Iterator[tuple[Resource, OldResource]]:
    before = used_by(workload.previous.body) if workload.previous else []
    for kind, name in before:
        old = gone.get(Identity("", kind, workload.identity.namespace, name))
        if not old or old.note(_NOTE) or old.handed_over_from or old.block.attributes.get("apply_only"):
            continue
        for resource in used:
            is_new = not (resource.previous or resource.succeeds or resource.has_import)
            is_alike = resource.identity.kind == kind and resource.type.name_for(resource) == old.block.labels[0]
            if is_new and is_alike and _can_be_created_first(resource):
                yield resource, old
                break


def _changes_name(resource: Resource) -> bool:
    name, old = resource.identity.name, resource.previous
    is_generated = type(name) is Expression or re.search(_CONTENT_HASH, name) is not None
    return is_generated or resource.succeeds is not None or bool(old and old.note(_NOTE))


def _can_be_created_first(resource: Resource) -> bool:
    """Not if it, or anything before it, is ever replaced under the same name."""
    is_named_for_content = re.search(_CONTENT_HASH, resource.identity.name) is not None
    if resource.given_dependencies or (resource.manifest.get("immutable") and not is_named_for_content):
        return False
    return all(other.replace_trigger is None for other in resource.prerequisites())
