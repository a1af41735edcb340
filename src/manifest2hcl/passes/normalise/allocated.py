"""Drop from an export what its cluster chose, so that it can be created anew."""

from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import REMOVE, Finding
from manifest2hcl.core.model import ANNOTATIONS, Manifest
from manifest2hcl.core.values import Path, dig, list_at, show_path
from manifest2hcl.kube import platforms
from manifest2hcl.kube.kinds import CLAIM, JOB, JOB_LABELS, VOLUME, traits_of
from manifest2hcl.passes.normalise.server_fields import last_applied
from manifest2hcl.passes.removal import remove_members

_REASON = "was set by the cluster, and is dropped"


def drop_allocated_values(bundle: Bundle) -> Iterator[Finding]:
    if bundle.settings.adopt:
        return  # The live object has these values, and most cannot change.
    for manifest in bundle:
        if not manifest.is_export:
            continue
        yield from _keys(manifest, ANNOTATIONS, *filter(_is_platform_annotation, manifest.mapping(*ANNOTATIONS)))
        labels = [key for key in manifest.mapping("metadata", "labels") if _is_in(platforms.KEPT_LABELS, key)]
        yield from _keys(manifest, ("metadata", "labels"), *labels)
        yield from _elements(
            manifest, ("metadata", "finalizers"), lambda name: _is_in(platforms.KEPT_FINALIZERS, str(name))
        )
        if template := traits_of(manifest.group_kind).pod:
            yield from _keys(manifest, (*template, *ANNOTATIONS), platforms.RESTARTED_AT)
        if manifest.group_kind in _BY_KIND:
            yield from _BY_KIND[manifest.group_kind](manifest)


@lru_cache(maxsize=4096)
def _is_platform_annotation(key: str) -> bool:
    return _is_in(platforms.KEPT_ANNOTATIONS, key)


def _is_in(table: tuple[platforms.KeptKeys, ...], key: str) -> bool:
    patterns = (pattern for row in table for pattern in row.patterns)
    # Each glob costs a compiled expression, which most keys have no need of.
    return any(fnmatchcase(key, pattern) for pattern in patterns if key.startswith(pattern.partition("*")[0]))


def _service(service: Manifest) -> Iterator[Finding]:
    if service.get("spec", "clusterIP") != "None":
        yield from _unless_chosen(service, "clusterIP", "clusterIPs")
    yield from _unless_chosen(service, "healthCheckNodePort")
    for path, port in service.elements("spec", "ports"):
        if not _node_port_is_chosen(service, port):
            yield from _fields(service, path, "nodePort")


def _job(job: Manifest) -> Iterator[Finding]:
    if not job.get("spec", "manualSelector"):
        yield from _fields(job, ("spec",), "selector")
        yield from _keys(job, ("metadata", "labels"), *JOB_LABELS)
        yield from _keys(job, ("spec", "template", "metadata", "labels"), *JOB_LABELS)


def _claim(claim: Manifest) -> Iterator[Finding]:
    if claim.get(*ANNOTATIONS, "pv.kubernetes.io/bound-by-controller"):
        yield from _fields(claim, ("spec",), "volumeName")


def _volume(volume: Manifest) -> Iterator[Finding]:
    # The rest of claimRef stays, or any claim could take the data.
    return _fields(volume, ("spec", "claimRef"), "uid", "resourceVersion")


def _pod(pod: Manifest) -> Iterator[Finding]:
    # The token volume stays: the server then adds no other, which the provider could not accept.
    yield from _unless_chosen(pod, "nodeName")
    yield from _fields(pod, ("spec",), "ephemeralContainers")


def _service_account(account: Manifest) -> Iterator[Finding]:
    generated = (f"{account.name}-token-", f"{account.name}-dockercfg-")
    yield from _elements(account, ("secrets",), lambda item: str(dig(item, "name")).startswith(generated))
    yield from _elements(account, ("imagePullSecrets",), lambda item: str(dig(item, "name")).startswith(generated[1]))


def _secret(secret: Manifest) -> Iterator[Finding]:
    if secret.get("type") == "kubernetes.io/service-account-token":
        yield from _keys(secret, ("data",), "ca.crt", "namespace", "token")


def _namespace(namespace: Manifest) -> Iterator[Finding]:
    if namespace.get("spec") == {"finalizers": ["kubernetes"]}:
        yield from _fields(namespace, (), "spec")


_BY_KIND: dict[str, Callable[[Manifest], Iterator[Finding]]] = {
    JOB: _job,
    "Namespace": _namespace,
    VOLUME: _volume,
    CLAIM: _claim,
    "Pod": _pod,
    "Secret": _secret,
    "Service": _service,
    "ServiceAccount": _service_account,
}


def _unless_chosen(manifest: Manifest, *names: str) -> Iterator[Finding]:
    applied = dig(last_applied(manifest), "spec", names[0])
    if not applied and not any(dig(owned, f"f:{names[0]}") is not None for owned in _owned_specs(manifest)):
        yield from _fields(manifest, ("spec",), *names)


def _node_port_is_chosen(service: Manifest, port: dict[str, Any]) -> bool:
    applied = dig(last_applied(service), "spec", "ports")
    if isinstance(applied, list) and any(dig(item, "nodePort") == port.get("nodePort") for item in applied):
        return True
    key = f'k:{{"port":{port.get("port")},"protocol":"{port.get("protocol", "TCP")}"}}'
    return any(dig(owned, "f:ports", key, "f:nodePort") is not None for owned in _owned_specs(service))


def _owned_specs(manifest: Manifest) -> list[Any]:
    """What clients sent. A value that the server allocated has no manager."""
    return [dig(entry, "fieldsV1", "f:spec") for _, entry in manifest.elements("metadata", "managedFields")]


def _fields(manifest: Manifest, struct: Path, *names: str) -> Iterator[Finding]:
    for name in filter(manifest.mapping(*struct).__contains__, names):
        path = (*struct, name)
        yield Finding(rules.ALLOCATED_VALUE, f"{show_path(path)} {_REASON}", manifest, path, REMOVE)


def _keys(manifest: Manifest, path: Path, *keys: str) -> Iterator[Finding]:
    return remove_members(rules.ALLOCATED_VALUE, manifest, path, keys if manifest.mapping(*path) else (), _REASON)


def _elements(manifest: Manifest, path: Path, is_allocated: Callable[[Any], bool]) -> Iterator[Finding]:
    indexes = [i for i, element in enumerate(list_at(manifest.body, *path)) if is_allocated(element)]
    return remove_members(rules.ALLOCATED_VALUE, manifest, path, indexes, _REASON)
