"""The fields in which one object names another."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from manifest2hcl.core.model import Identity, group_kind_of, group_of
from manifest2hcl.core.values import Path, dig, elements_at, mapping_at
from manifest2hcl.kube.kinds import ADMISSION, BINDINGS, CLAIM, CONTAINER_LISTS, CRD, RBAC, VOLUME
from manifest2hcl.kube.pod_parts import pod_spec

OWNER_KEYS = ("apiVersion", "kind", "name")
# The key under which a struct of a pod names another object, and that object's kind.
_IN_PODS = {
    "configMap": "ConfigMap",
    "configMapKeyRef": "ConfigMap",
    "configMapRef": "ConfigMap",
    "nodePublishSecretRef": "Secret",
    "secret": "Secret",
    "secretKeyRef": "Secret",
    "secretRef": "Secret",
}
_HOLDERS = frozenset({*CONTAINER_LISTS, "env", "envFrom", "valueFrom", "sources"})
_WEBHOOKS = {"webhooks.*.clientConfig.service.name": "Service"}
# By kind: the path of each name, in which `*` is any element, and the kind that it names.
_OTHERS = {
    "APIService.apiregistration.k8s.io": {"spec.service.name": "Service"},
    CRD: {"spec.conversion.webhook.clientConfig.service.name": "Service"},
    "HTTPRoute.gateway.networking.k8s.io": {"spec.rules.*.backendRefs.*.name": "Service"},
    "Ingress.networking.k8s.io": {
        "spec.defaultBackend.service.name": "Service",
        "spec.rules.*.http.paths.*.backend.service.name": "Service",
        "spec.tls.*.secretName": "Secret",
    },
    f"MutatingWebhookConfiguration.{ADMISSION}": _WEBHOOKS,
    CLAIM: {"spec.volumeName": VOLUME},
    "ServiceAccount": {"imagePullSecrets.*.name": "Secret"},
    "StatefulSet.apps": {"spec.serviceName": "Service"},
    f"ValidatingWebhookConfiguration.{ADMISSION}": _WEBHOOKS,
    **{binding: {"subjects.*.name": "ServiceAccount"} for binding in BINDINGS},
}


class Reference(NamedTuple):
    path: Path
    target: Identity


def used_by(body: dict[str, Any]) -> list[tuple[str, str]]:
    """The kind and name of each ConfigMap, Secret and ServiceAccount that its pods use, once."""
    named = ((kind, dig(body, *path)) for path, kind in _in_pod(body) if kind != CLAIM)
    return list(dict.fromkeys((kind, name) for kind, name in named if isinstance(name, str)))


def references_in(body: dict[str, Any], namespace: str) -> list[Reference]:
    group_kind = group_kind_of(body["apiVersion"], body["kind"])
    found = [(path, "", kind, namespace) for path, kind in _in_pod(body)]
    found.append((("metadata", "namespace"), "", "Namespace", ""))
    for pattern, kind in _OTHERS.get(group_kind, {}).items():
        for path in _spread(body, (), pattern.split(".")):
            holder = mapping_at(body, *path[:-1])
            if holder.get("kind", kind) == kind:
                found.append((path, "", kind, "" if kind == VOLUME else holder.get("namespace") or namespace))
                found.append(((*path[:-1], "namespace"), "", "Namespace", ""))
    if group_kind in BINDINGS:
        kind = str(dig(body, "roleRef", "kind"))
        found.append((("roleRef", "name"), RBAC, kind, namespace if kind == "Role" else ""))
    named = ((path, Identity(group, kind, space, dig(body, *path))) for path, group, kind, space in found)
    return [Reference(path, target) for path, target in named if all(isinstance(part, str) for part in target)]


def _in_pod(body: dict[str, Any]) -> Iterator[tuple[Path, str]]:
    path, spec = pod_spec(body)
    yield from (((*path, key), "ServiceAccount") for key in ("serviceAccountName", "serviceAccount") if key in spec)
    yield from _in_struct(spec, path)
    yield from (((*path, *step, "name"), "Secret") for step, _ in elements_at(spec, "imagePullSecrets"))
    for step, volume in elements_at(spec, "volumes"):
        yield from _in_struct(volume, (*path, *step))
        # Each type of volume has a struct of its own.
        for key, source in volume.items():
            if isinstance(source, dict):
                here = (*path, *step, key)
                yield from (((*here, "secretName"), "Secret"), ((*here, "claimName"), CLAIM), *_in_struct(source, here))


def _in_struct(struct: dict[str, Any], path: Path) -> Iterator[tuple[Path, str]]:
    for key, value in struct.items():
        if key in _IN_PODS:
            yield (*path, key, "name"), _IN_PODS[key]
        elif key in _HOLDERS:
            for step, inner in [((key,), value)] if type(value) is dict else elements_at(struct, key):
                yield from _in_struct(inner, (*path, *step))


def _spread(body: dict[str, Any], path: Path, steps: list[str]) -> Iterator[Path]:
    if not steps:
        yield path
    elif steps[0] != "*":
        yield from _spread(body, (*path, steps[0]), steps[1:])
    else:
        for inner, _ in elements_at(body, *path):
            yield from _spread(body, inner, steps[1:])


def last_owner(body: dict[str, Any], namespace: str, gone: Collection[Identity]) -> Identity | None:
    """One of its owners, if all of them are `gone`. An owner is in the object's namespace, or in none."""
    found = None
    for _, reference in elements_at(body, "metadata", "ownerReferences"):
        group, kind, name = group_of(str(reference.get("apiVersion"))), reference.get("kind"), reference.get("name")
        if not (isinstance(kind, str) and isinstance(name, str)):
            return None
        candidates = [Identity(group, kind, where, name) for where in (namespace, "")]
        if not (found := next(filter(gone.__contains__, candidates), None)):
            return None
    return found
