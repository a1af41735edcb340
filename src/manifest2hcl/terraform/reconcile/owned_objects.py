"""Kubernetes deletes an object once all its owners are gone, whatever Terraform means to do with it."""

from collections.abc import Iterator

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.values import dig, grouped
from manifest2hcl.kube.frozen_fields import frozen_changes
from manifest2hcl.kube.kinds import is_disposable
from manifest2hcl.kube.references import last_owner
from manifest2hcl.terraform.memory import OldResource
from manifest2hcl.terraform.replacement import is_refused
from manifest2hcl.terraform.resources import Module, Resource

_ADVICE = "Take its ownerReference out first, and apply that in each environment. To lose it, write with --force."


def check_owners(module: Module) -> Iterator[Finding]:
    """An owner goes before the update that would take the reference out, so the old references count."""
    resources = [resource for part in module.parts for resource in part.resources]
    leaving = [old for part in module.parts for old in part.leaving]
    subjects = [resource.placement.subject for resource in resources]
    staying = [subject.old for subject in subjects if subject.old and not is_disposable(subject.manifest)]
    staying += [old for old in leaving if old in module.released]
    if not (owned := [old for old in staying if dig(old.body, "metadata", "ownerReferences")]):
        return
    going = [old for old in leaving if old.address and old not in module.released]
    going += [old for resource in resources if (old := resource.succeeds or _replaced(resource))]
    gone = {cluster: {old.identity for old in own} for cluster, own in grouped(going, lambda old: old.cluster).items()}
    for old in owned:
        if owner := last_owner(old.body, old.identity.namespace, gone.get(old.cluster, ())):
            message = f"Terraform would delete {owner.kind}/{owner.name}, and with it {old}, which it owns"
            yield Finding(rules.DESTROYS_DATA, message, advice=_ADVICE)


def _replaced(resource: Resource) -> OldResource | None:
    """Its old resource, if the edit replaces the object."""
    subject, draft = resource.placement.subject, resource.placement.draft
    manifest, old = subject.manifest, subject.edited
    if old and draft.replaces_by_itself and not draft.needs_guard:
        frozen = frozen_changes(manifest.group_kind, old.body, manifest.body, subject.facts)
        return old if frozen or is_refused(old.body, manifest, subject.facts) else None
    return subject.old if resource.is_triggered else None
