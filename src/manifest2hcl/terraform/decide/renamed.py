"""Keep a renamed ConfigMap or Secret until the workloads that use it have moved on.

`depends_on` alone makes Terraform destroy the old object first. create_before_destroy turns that round, but spreads to
all that the resource depends on, a cluster behind the provider included. So only names that do change get it.
"""

import re
from collections.abc import Callable, Mapping, Sequence

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.model import Identity
from manifest2hcl.kube.references import used_by
from manifest2hcl.terraform.memory import OldResource
from manifest2hcl.terraform.resources import Placement
from manifest2hcl.terraform.subject import Subject

NOTE = "Its name changes, and the old object must stay until its workloads use the new one."
# What kustomize's generators append.
_CONTENT_HASH = r"-[2456789bcdfghkmt]{10}$"


def find_renamed(
    uses: Mapping[Subject, Sequence[Subject]],
    placements: Mapping[Subject, Placement],
    leaving: Sequence[OldResource],
    can_spread: Callable[[Subject], bool],
) -> dict[Subject, OldResource | None]:
    """Each object that is to be created before the last one goes, with the resource that it succeeds, if any."""
    gone = {(old.cluster, old.identity): old for old in leaving if old.address and not old.is_protected}
    renamed: dict[Subject, OldResource | None] = {}

    def can_come_first(subject: Subject) -> bool:
        """Not if it is ever replaced under the same name."""
        is_replaced = subject.manifest.get("immutable") and not re.search(_CONTENT_HASH, subject.identity.name)
        return not (is_replaced or placements[subject].draft.adopts_on_create) and can_spread(subject)

    for workload, used in uses.items():
        used_before = used_by(workload.edited.body) if gone and workload.edited else []
        for kind, name in used_before:
            key = (workload.settings.cluster, Identity("", kind, workload.identity.namespace, name))
            heirs = (item for item in used if key in gone and _can_succeed(placements[item], gone[key]))
            if heir := next((item for item in heirs if not renamed.get(item) and can_come_first(item)), None):
                # The move makes the rename a replacement of one resource, whose order Terraform can turn round.
                renamed[heir] = gone.pop(key)
        for subject in used:
            name = subject.identity.name
            is_generated = type(name) is Expression or re.search(_CONTENT_HASH, name)
            if (is_generated or subject.remembered.get("renamed")) and can_come_first(subject):
                renamed.setdefault(subject, None)
    return renamed


def _can_succeed(heir: Placement, old: OldResource) -> bool:
    subject = heir.subject
    if subject.old or subject.is_adopted or subject.identity.kind != old.identity.kind:
        return False
    # With create_before_destroy in the state, the order is right without a move, unless the name goes back.
    is_needed = not old.remembered.get("renamed") or any(item.address == heir.address for item in old.formers)
    return is_needed and all(item.block_type == heir.draft.block_type for item in old.lineage)
