"""Warn of objects that go away by themselves, which Terraform would create again for ever."""

from collections.abc import Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.kube.helm import HOOK

_TTL = ("spec", "ttlSecondsAfterFinished")


def check_lifecycles(bundle: Bundle) -> Iterator[Finding]:
    for manifest in bundle:
        if manifest.group_kind == "Job.batch" and type(manifest.get(*_TTL)) is int:
            message = "this Job deletes itself when it is done, so each later apply runs it again"
            yield Finding(rules.SELF_DELETING_JOB, message, manifest, _TTL)
        if type(manifest.get(*HOOK)) is str:
            message = "this is a Helm hook, which Terraform creates like any other object"
            yield Finding(rules.HELM_HOOK, message, manifest, HOOK)
