"""What may be shown of the server's refusal of an object."""

import re

from manifest2hcl.cluster.client import Answer
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import elements_at, walk
from manifest2hcl.kube.secrecy import is_secret

_WHO_REFUSES = r"""admission webhook "[\w.-]+"|ValidatingAdmissionPolicy '[\w.-]+'|exceeded quota: [\w.-]+"""


def reason_for(refusal: Answer, manifest: Manifest) -> str:
    """A policy can quote any part of a value in any spelling, so searching its words for the values would not do."""
    if not is_confidential(manifest):
        return " ".join(refusal.message.split())
    fields = [str(cause["field"]) for _, cause in elements_at(refusal.body, "details", "causes") if "field" in cause]
    clues = re.findall(_WHO_REFUSES, refusal.message)[:1] or fields or [f"status {refusal.code}"]
    return f"{', '.join(clues)} (the server's words are left out, since they may quote a secret)"


def is_confidential(manifest: Manifest) -> bool:
    return bool(manifest.sensitive_paths) or any(is_secret(value) for _, value in walk(manifest.body))
