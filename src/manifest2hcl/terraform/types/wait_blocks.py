"""What the two types that hold whole objects wait for."""

from collections.abc import Mapping
from typing import Any

from manifest2hcl.hcl.writer import Block
from manifest2hcl.kube.kinds import JOB
from manifest2hcl.terraform.subject import Subject

# By kind: the field that tells how a run has ended, its values after success, and those after failure.
ENDINGS = {
    JOB: ("status.conditions[0].type", "Complete|SuccessCriteriaMet", "Failed|FailureTarget"),
    "Pod": ("status.phase", "Succeeded", "Failed"),
}


def wait_of(subject: Subject) -> Mapping[str, Any]:
    """A hook is waited for until it ends either way, since a wait for success would sit out its whole time."""
    if not subject.is_run:
        return subject.wait
    path, success, failure = ENDINGS[subject.manifest.group_kind]
    return {"fields": {path: f"{success}|{failure}"}}


def condition_blocks(wait: Mapping[str, Any]) -> list[Block]:
    conditions = [{"type": item["type"], "status": item.get("status", "True")} for item in wait.get("conditions", ())]
    return [Block("condition", (), [condition]) for condition in conditions]
