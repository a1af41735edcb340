"""What Kubernetes allows in names, labels and annotations."""

import re
from functools import lru_cache

from manifest2hcl.kube.kinds import RBAC

_DNS_LABEL = r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_SUBDOMAIN = re.compile(rf"{_DNS_LABEL}(?:\.{_DNS_LABEL})*")
_WORD = re.compile(r"[A-Za-z0-9](?:[-\w.]{0,61}[A-Za-z0-9])?", re.ASCII)
# Names of these kinds need only be usable in a URL, or follow from the object's own fields.
_FREE_GROUPS = (RBAC, "certificates.k8s.io", "apiregistration.k8s.io")
_FREE_KINDS = (
    ("", "Event"),
    ("coordination.k8s.io", "LeaseCandidate"),
    ("internal.apiserver.k8s.io", "StorageVersion"),
    ("networking.k8s.io", "IPAddress"),
    ("policy", "PodDisruptionBudget"),
    ("storage.k8s.io", "CSIDriver"),
)
# These names become part of a host name.
_WITHOUT_DOTS = (("", "Namespace"), ("", "Service"), ("apps", "StatefulSet"))
# A Job's name becomes a label's value, and a CronJob adds 11 characters to name its Jobs.
_LONGEST = {("batch", "CronJob"): 52, ("batch", "Job"): 63, **dict.fromkeys(_WITHOUT_DOTS, 63)}


def is_subdomain(text: str) -> bool:
    return len(text) <= 253 and bool(_SUBDOMAIN.fullmatch(text))


@lru_cache(maxsize=4096)
def is_dns_label(text: str) -> bool:
    return len(text) <= 63 and "." not in text and bool(_SUBDOMAIN.fullmatch(text))


def is_data_key(text: str) -> bool:
    """A key of a ConfigMap or Secret."""
    return bool(re.fullmatch(r"[-\w.]{1,253}", text, re.ASCII)) and text != "." and not text.startswith("..")


def name_problem(group: str, kind: str, name: str) -> str | None:
    # OpenShift's own server has other rules than the one that serves CRDs.
    if group in _FREE_GROUPS or (group, kind) in _FREE_KINDS or group.endswith(".openshift.io"):
        return url_problem(name)
    longest = _LONGEST.get((group, kind), 253)
    if len(name) > longest:
        return f"may have at most {longest} characters"
    if not _SUBDOMAIN.fullmatch(name):
        return "may hold only lower-case letters, digits, '-' and '.', with a letter or digit at each end"
    if "." in name and (group, kind) in _WITHOUT_DOTS:
        return "may not hold a '.'"
    if name[0].isdigit() and (group, kind) == ("", "Service"):
        return "must start with a letter"
    return None


def url_problem(name: str) -> str | None:
    """What no server takes, whatever the kind."""
    return "may not hold '/' or '%', or be '.' or '..'" if name in (".", "..") or {*name} & {"/", "%"} else None


@lru_cache(maxsize=4096)
def entry_problem(section: str, key: str, value: str | None) -> str | None:
    """`section` is labels or annotations. Give no value to check the key alone."""
    prefix, slash, word = (key.lower() if section == "annotations" else key).rpartition("/")
    if not _WORD.fullmatch(word) or (slash and not is_subdomain(prefix)):
        return f'"{key}" is not a valid key for {section}'
    if section == "labels" and value and not _WORD.fullmatch(value):
        return f'the value of label "{key}" is not valid'
    return None
