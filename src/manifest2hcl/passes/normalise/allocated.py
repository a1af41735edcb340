"""Drop from an export what its cluster chose, so that it can be created anew."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import REMOVE, Finding
from manifest2hcl.core.model import Manifest, Path, dig, show_path
from manifest2hcl.kube.workloads import POD_TEMPLATES
from manifest2hcl.passes.normalise.server_fields import LAST_APPLIED
from manifest2hcl.passes.removal import remove_members

_REASON = "was set by the cluster, and is dropped"
_ANNOTATIONS = ("metadata", "annotations")
_CONTROLLER_ANNOTATIONS = (
    "batch.kubernetes.io/job-tracking",
    "deployment.kubernetes.io/revision",
    "deprecated.daemonset.template.generation",
    "kubernetes.io/service-account.uid",
    "pv.kubernetes.io/bind-completed",
    "pv.kubernetes.io/bound-by-controller",
    "volume.beta.kubernetes.io/storage-provisioner",
    "volume.kubernetes.io/selected-node",
    "volume.kubernetes.io/storage-provisioner",
)
_CONTROLLER_FINALIZERS = (
    "customresourcecleanup.apiextensions.k8s.io",
    "kubernetes.io/pv-protection",
    "kubernetes.io/pvc-protection",
    "service.kubernetes.io/load-balancer-cleanup",
)
_JOB_LABELS = [prefix + name for prefix in ("", "batch.kubernetes.io/") for name in ("controller-uid", "job-name")]


def drop_allocated_values(bundle: Bundle) -> Iterator[Finding]:
    if bundle.settings.adopt:
        return  # The live object has these values, and most cannot change.
    for manifest in bundle:
        if not manifest.is_export:
            continue
        yield from _keys(manifest, _ANNOTATIONS, *_CONTROLLER_ANNOTATIONS)
        yield from _elements(manifest, ("metadata", "finalizers"), lambda name: name in _CONTROLLER_FINALIZERS)
        if template := POD_TEMPLATES.get(manifest.group_kind):
            yield from _keys(manifest, (*template, *_ANNOTATIONS), "kubectl.kubernetes.io/restartedAt")
        if manifest.group_kind in _BY_KIND:
            yield from _BY_KIND[manifest.group_kind](manifest)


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
        yield from _keys(job, ("metadata", "labels"), *_JOB_LABELS)
        yield from _keys(job, ("spec", "template", "metadata", "labels"), *_JOB_LABELS)


def _claim(claim: Manifest) -> Iterator[Finding]:
    if claim.get(*_ANNOTATIONS, "pv.kubernetes.io/bound-by-controller"):
        yield from _fields(claim, ("spec",), "volumeName")


def _volume(volume: Manifest) -> Iterator[Finding]:
    # The rest of claimRef stays, or any claim could take the data.
    return _fields(volume, ("spec", "claimRef"), "uid", "resourceVersion")


def _pod(pod: Manifest) -> Iterator[Finding]:
    # The token volume stays: the server then adds no other, which the provider could not accept.
    yield from _unless_chosen(pod, "nodeName")
    yield from _fields(pod, ("spec",), "ephemeralContainers")


def _service_account(account: Manifest) -> Iterator[Finding]:
    return _elements(account, ("secrets",), lambda item: str(dig(item, "name")).startswith(f"{account.name}-token-"))


def _secret(secret: Manifest) -> Iterator[Finding]:
    if secret.get("type") == "kubernetes.io/service-account-token":
        yield from _keys(secret, ("data",), "ca.crt", "namespace", "token")


def _namespace(namespace: Manifest) -> Iterator[Finding]:
    if namespace.get("spec") == {"finalizers": ["kubernetes"]}:
        yield from _fields(namespace, (), "spec")


_BY_KIND: dict[str, Callable[[Manifest], Iterator[Finding]]] = {
    "Job.batch": _job,
    "Namespace": _namespace,
    "PersistentVolume": _volume,
    "PersistentVolumeClaim": _claim,
    "Pod": _pod,
    "Secret": _secret,
    "Service": _service,
    "ServiceAccount": _service_account,
}


def _unless_chosen(manifest: Manifest, *names: str) -> Iterator[Finding]:
    applied = dig(_last_applied(manifest), "spec", names[0])
    if not applied and not any(dig(owned, f"f:{names[0]}") is not None for owned in _owned_specs(manifest)):
        yield from _fields(manifest, ("spec",), *names)


def _node_port_is_chosen(service: Manifest, port: dict[str, Any]) -> bool:
    applied = dig(_last_applied(service), "spec", "ports")
    if isinstance(applied, list) and any(dig(item, "nodePort") == port.get("nodePort") for item in applied):
        return True
    key = f'k:{{"port":{port.get("port")},"protocol":"{port.get("protocol", "TCP")}"}}'
    return any(dig(owned, "f:ports", key, "f:nodePort") is not None for owned in _owned_specs(service))


def _last_applied(manifest: Manifest) -> Any:
    try:
        return json.loads(str(manifest.get(*_ANNOTATIONS, LAST_APPLIED)))
    except (ValueError, RecursionError):
        return None


def _owned_specs(manifest: Manifest) -> list[Any]:
    """What clients sent. A value that the server allocated has no manager."""
    return [dig(entry, "fieldsV1", "f:spec") for _, entry in manifest.elements("metadata", "managedFields")]


def _fields(manifest: Manifest, struct: Path, *names: str) -> Iterator[Finding]:
    for path in ((*struct, name) for name in names if name in manifest.mapping(*struct)):
        yield Finding(rules.ALLOCATED_VALUE, f"{show_path(path)} {_REASON}", manifest, path, REMOVE)


def _keys(manifest: Manifest, path: Path, *keys: str) -> Iterator[Finding]:
    return remove_members(rules.ALLOCATED_VALUE, manifest, path, keys if manifest.mapping(*path) else (), _REASON)


def _elements(manifest: Manifest, path: Path, is_allocated: Callable[[Any], bool]) -> Iterator[Finding]:
    elements = manifest.get(*path)
    indexes = [i for i, element in enumerate(elements) if is_allocated(element)] if isinstance(elements, list) else []
    return remove_members(rules.ALLOCATED_VALUE, manifest, path, indexes, _REASON)
