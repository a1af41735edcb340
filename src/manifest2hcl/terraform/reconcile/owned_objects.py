"""Kubernetes deletes an object once all its owners are gone, whatever Terraform means to do with it."""

from collections.abc import Iterator

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.values import grouped
from manifest2hcl.kube.kinds import is_disposable
from manifest2hcl.kube.references import last_owner
from manifest2hcl.terraform.resources import Module

_ADVICE = "Take its ownerReference out first, and apply that in each environment. To lose it, write with --force."


def check_owners(module: Module) -> Iterator[Finding]:
    """An owner goes before the update that would take the reference out, so the old references count."""
    resources = [resource for part in module.parts for resource in part.resources]
    leaving = [old for part in module.parts for old in part.leaving if old.address]
    going = [old for old in leaving if old not in module.released]
    going += [item.succeeds for item in resources if item.succeeds]
    going += [old for item in resources if item.is_triggered and (old := item.placement.subject.old)]
    if not going:
        return
    subjects = [resource.placement.subject for resource in resources]
    staying = [subject.old for subject in subjects if subject.old and not is_disposable(subject.manifest)]
    for cluster, own in grouped(going, lambda old: old.cluster).items():
        gone = {old.identity for old in own}
        for old in [*staying, *(old for old in leaving if old in module.released)]:
            if old.cluster == cluster and (owner := last_owner(old.body, old.identity.namespace, gone)):
                message = f"Terraform would delete {owner.kind}/{owner.name}, and so Kubernetes {old}, which that owns"
                yield Finding(rules.DESTROYS_DATA, message, advice=_ADVICE)
