"""Configuration, storage, access control and the kinds that extend the API."""

from collections.abc import Iterator

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.values import Members, dig, elements_at, mapping_at
from manifest2hcl.kube.formats import FORMATS
from manifest2hcl.kube.kinds import CLAIM_SIZE
from manifest2hcl.kube.names import is_data_key, is_subdomain
from manifest2hcl.kube.quantity import amount
from manifest2hcl.kube.refusals.checks import (
    CONFLICT,
    INVALID,
    MISSING,
    Checks,
    Refusal,
    exceeding,
    is_known,
    lacks,
    repeated,
    text,
)

_SECRET_KEYS = {
    "kubernetes.io/dockercfg": (".dockercfg",),
    "kubernetes.io/dockerconfigjson": (".dockerconfigjson",),
    "kubernetes.io/ssh-auth": ("ssh-privatekey",),
    "kubernetes.io/tls": ("tls.crt", "tls.key"),
}


def _config_map(config: Members) -> Iterator[Refusal]:
    for section in ("data", "binaryData"):
        for key in mapping_at(config, section):
            if type(key) is str and not is_data_key(key):
                yield Refusal(INVALID, (section, key), f"has a key that is not made of {FORMATS['data-key'].wording}")
    for key in mapping_at(config, "binaryData").keys() & mapping_at(config, "data").keys():
        yield Refusal(CONFLICT, ("binaryData", key), "is in data too")


def _secret(secret: Members) -> Iterator[Refusal]:
    keys = [*mapping_at(secret, "data"), *mapping_at(secret, "stringData")]
    # A key that is not valid is often the tail of a value that lacks its quotes, so it is not named.
    for section in ("data", "stringData"):
        if any(type(key) is str and not is_data_key(key) for key in mapping_at(secret, section)):
            yield Refusal(INVALID, (section,), f"has a key that is not made of {FORMATS['data-key'].wording}")
    if is_known(secret, "data") and is_known(secret, "stringData") and Expression not in map(type, keys):
        for key in _SECRET_KEYS.get(text(secret, "type") or "", ()):
            if key not in keys:
                yield Refusal(MISSING, ("type",), f"asks for the key {key}")


def _claim(claim: Members) -> Iterator[Refusal]:
    if mapping_at(claim, *CLAIM_SIZE[:-1]) and lacks(claim, *CLAIM_SIZE):
        yield Refusal(MISSING, CLAIM_SIZE, "is required")
    if (size := amount(dig(claim, *CLAIM_SIZE))) is not None and size <= 0:
        yield Refusal(INVALID, CLAIM_SIZE, "must be more than 0")


def _limit(limit: Members) -> Iterator[Refusal]:
    for lower, upper in (("min", "max"), ("defaultRequest", "default"), ("default", "max"), ("min", "defaultRequest")):
        yield from exceeding(limit, lower, upper)


def _role(role: Members) -> Iterator[Refusal]:
    for path, rule in elements_at(role, "rules"):
        if type(rule.get("nonResourceURLs")) is list:
            yield Refusal(CONFLICT, (*path, "nonResourceURLs"), "is allowed only in a ClusterRole")


def _rule(rule: Members) -> Iterator[Refusal]:
    for key in ("apiGroups", "resources"):
        if lacks(rule, "nonResourceURLs") and lacks(rule, key):
            yield Refusal(MISSING, (key,), "is required in a rule for resources")
        if type(rule.get("nonResourceURLs")) is list and type(rule.get(key)) is list:
            yield Refusal(CONFLICT, (key,), "cannot be set together with nonResourceURLs")


def _cluster_binding(binding: Members) -> Iterator[Refusal]:
    if dig(binding, "roleRef", "kind") == "Role":
        yield Refusal(CONFLICT, ("roleRef", "kind"), "must be ClusterRole in a ClusterRoleBinding")
    for path, subject in elements_at(binding, "subjects"):
        if subject.get("kind") == "ServiceAccount" and lacks(subject, "namespace"):
            yield Refusal(MISSING, (*path, "namespace"), "is required for a ServiceAccount in a ClusterRoleBinding")


def _subject(subject: Members) -> Iterator[Refusal]:
    if subject.get("kind") != "ServiceAccount":
        return
    if text(subject, "apiGroup"):
        yield Refusal(CONFLICT, ("apiGroup",), "must be empty for a ServiceAccount")
    if (name := text(subject, "name")) and not is_subdomain(name):
        yield Refusal(INVALID, ("name",), f"should be {FORMATS['subdomain'].wording}")


def _webhook(webhook: Members) -> Iterator[Refusal]:
    if (name := text(webhook, "name")) and not (is_subdomain(name) and name.count(".") > 1):
        yield Refusal(INVALID, ("name",), "should be a domain of at least three parts")
    if webhook.get("sideEffects") in ("Some", "Unknown"):
        yield Refusal(INVALID, ("sideEffects",), "should be one of: None, NoneOnDryRun")
    if (url := text(webhook, "clientConfig", "url")) and not url.lower().startswith("https://"):
        yield Refusal(INVALID, ("clientConfig", "url"), "must start with https://")


def _named_after(definition: Members, *keys: tuple[str, ...]) -> Iterator[Refusal]:
    name, parts = text(definition, "metadata", "name"), [text(definition, "spec", *key) for key in keys]
    if name and all(parts) and name != (wanted := ".".join(map(str, parts))):
        yield Refusal(CONFLICT, ("metadata", "name"), f"must be {wanted}")


def _definition(definition: Members) -> Iterator[Refusal]:
    yield from _named_after(definition, ("names", "plural"), ("group",))
    versions = dig(definition, "spec", "versions")
    if type(versions) is list and all(is_known(version, "storage") for version in versions):
        stored = [version for version in versions if dig(version, "storage") is True]
        if versions and len(stored) != 1:
            yield Refusal(CONFLICT, ("spec", "versions"), "needs exactly one version with storage true")
    yield from repeated(elements_at(definition, "spec", "versions"))


CHECKS: Checks = {
    "APIService": lambda service: _named_after(service, ("version",), ("group",)),
    "ClusterRoleBinding": _cluster_binding,
    "ConfigMap": _config_map,
    "CustomResourceDefinition": _definition,
    "LimitRangeItem": _limit,
    "MutatingWebhook": _webhook,
    "PersistentVolumeClaim": _claim,
    "PolicyRule": _rule,
    "Role": _role,
    "Secret": _secret,
    "Subject": _subject,
    "ValidatingWebhook": _webhook,
}
