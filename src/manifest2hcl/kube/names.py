"""What Kubernetes allows in names, labels and annotations."""

import re
from functools import lru_cache

_DNS_LABEL = r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_SUBDOMAIN = re.compile(rf"{_DNS_LABEL}(?:\.{_DNS_LABEL})*")
_WORD = re.compile(r"[A-Za-z0-9](?:[-\w.]{0,61}[A-Za-z0-9])?", re.ASCII)
# Names of these kinds need only be usable in a URL.
_FREE_GROUPS = ("rbac.authorization.k8s.io", "certificates.k8s.io", "apiregistration.k8s.io")
_FREE_KINDS = ("Event", "IPAddress", "PodDisruptionBudget", "CSIDriver", "LeaseCandidate", "StorageVersion")
_SHORT_NAMES = {("", "Namespace"): 63, ("", "Service"): 63, ("batch", "CronJob"): 52}


def name_problem(group: str, kind: str, name: str) -> str | None:
    if group in _FREE_GROUPS or kind in _FREE_KINDS:
        return "may not hold '/' or '%', or be '.' or '..'" if name in (".", "..") or {*name} & {"/", "%"} else None
    longest = _SHORT_NAMES.get((group, kind), 253)
    if len(name) > longest:
        return f"may have at most {longest} characters"
    if longest == 63 and "." in name:
        return "may not hold a '.'"
    if not _SUBDOMAIN.fullmatch(name):
        return "may hold only lower-case letters, digits, '-' and '.', with a letter or digit at each end"
    return None


@lru_cache(maxsize=4096)
def entry_problem(section: str, key: str, value: str | None) -> str | None:
    """`section` is labels or annotations. Give no value to check the key alone."""
    prefix, slash, word = (key.lower() if section == "annotations" else key).rpartition("/")
    if not _WORD.fullmatch(word) or (slash and not (len(prefix) <= 253 and _SUBDOMAIN.fullmatch(prefix))):
        return f'"{key}" is not a valid key for {section}'
    if section == "labels" and value and not _WORD.fullmatch(value):
        return f'the value of label "{key}" is not valid'
    return None
