"""Warn of objects that go away by themselves, which Terraform would create again for ever."""

from collections.abc import Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.kube.helm import HOOK
from manifest2hcl.kube.kinds import JOB, JOB_TTL


def check_lifecycles(bundle: Bundle) -> Iterator[Finding]:
    for manifest in bundle:
        if manifest.group_kind == JOB and type(manifest.get(*JOB_TTL)) is int:
            message = "this Job deletes itself when it is done, so each later apply runs it again"
            yield Finding(rules.SELF_DELETING_JOB, message, manifest, JOB_TTL)
        if type(manifest.get(*HOOK)) is str:
            message = "this is a Helm hook, which Terraform creates like any other object"
            yield Finding(rules.HELM_HOOK, message, manifest, HOOK)
