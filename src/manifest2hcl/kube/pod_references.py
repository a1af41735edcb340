"""The ConfigMaps, Secrets and ServiceAccount that an object's pods use."""

from collections.abc import Iterator
from typing import Any

from manifest2hcl.core.model import group_kind_of
from manifest2hcl.core.values import dig, mappings_in
from manifest2hcl.kube.kinds import pod_spec_path

# The key under which a struct names another object, and that object's kind.
_REFERENCES = {
    "configMap": "ConfigMap",
    "configMapKeyRef": "ConfigMap",
    "configMapRef": "ConfigMap",
    "nodePublishSecretRef": "Secret",
    "secret": "Secret",
    "secretKeyRef": "Secret",
    "secretRef": "Secret",
}
_HOLDERS = frozenset({"initContainers", "containers", "env", "envFrom", "valueFrom", "sources"})


def used_by(body: dict[str, Any]) -> list[tuple[str, str]]:
    """The kind and name of each, once. They are all in the object's own namespace."""
    path = pod_spec_path(group_kind_of(body["apiVersion"], body["kind"]))
    spec = dig(body, *path) if path else None
    if not isinstance(spec, dict):
        return []
    found = [("ServiceAccount", spec.get("serviceAccountName") or spec.get("serviceAccount")), *_references(spec)]
    found += [("Secret", dig(secret, "name")) for secret in mappings_in(spec.get("imagePullSecrets"))]
    for volume in mappings_in(spec.get("volumes")):
        found += _references(volume)
        # Each type of volume has a struct of its own, and some name their Secret with secretName.
        for source in mappings_in(list(volume.values())):
            found += [("Secret", source.get("secretName")), *_references(source)]
    return list(dict.fromkeys((kind, name) for kind, name in found if isinstance(name, str)))


def _references(struct: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in struct.items():
        if key in _REFERENCES:
            yield _REFERENCES[key], dig(value, "name")
        elif key in _HOLDERS:
            for inner in [value] if type(value) is dict else mappings_in(value):
                yield from _references(inner)
