"""The ConfigMaps, Secrets and ServiceAccount that an object's pods use."""

from collections.abc import Iterator
from typing import Any

from manifest2hcl.core.model import dig, group_of
from manifest2hcl.kube.workloads import POD_TEMPLATES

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
_WITH_PODS = frozenset({"Pod", *(kind.partition(".")[0] for kind in POD_TEMPLATES)})


def used_by(body: dict[str, Any]) -> list[tuple[str, str]]:
    """The kind and name of each, once. They are all in the object's own namespace."""
    if body["kind"] not in _WITH_PODS:
        return []
    group_kind = f"{body['kind']}.{group_of(body['apiVersion'])}".rstrip(".")
    template = () if group_kind == "Pod" else POD_TEMPLATES.get(group_kind)
    spec = None if template is None else dig(body, *template, "spec")
    if not isinstance(spec, dict):
        return []
    found = [("ServiceAccount", spec.get("serviceAccountName") or spec.get("serviceAccount")), *_references(spec)]
    found += [("Secret", dig(secret, "name")) for secret in _elements(spec.get("imagePullSecrets"))]
    for volume in _elements(spec.get("volumes")):
        found += _references(volume)
        # Each type of volume has a struct of its own, and some name their Secret with secretName.
        for source in _elements(list(volume.values())):
            found += [("Secret", source.get("secretName")), *_references(source)]
    return list(dict.fromkeys((kind, name) for kind, name in found if isinstance(name, str)))


def _references(struct: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in struct.items():
        if key in _REFERENCES:
            yield _REFERENCES[key], dig(value, "name")
        elif key in _HOLDERS:
            for inner in [value] if type(value) is dict else _elements(value):
                yield from _references(inner)


def _elements(value: Any) -> list[dict[str, Any]]:
    return [element for element in value if type(element) is dict] if type(value) is list else []
