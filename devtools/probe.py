"""Ask the real Kubernetes types what becomes of a value."""

import json
import subprocess
from typing import Any

from devtools import stack
from devtools.cluster import Cluster

Path = tuple[str | int, ...]
ABSENT = object()
# Stands for any key of a free-keyed map.
MAP_KEY = "cpu"

_SERVICE = {"namespace": "default", "name": "probe", "port": 443}
_TEXT = {"type": "string"}
# kubectl-convert lacks these two kinds, so the server answers for them, and it validates: each sample is a valid
# object that holds every struct of its kind.
SERVER_SAMPLES: dict[str, Any] = {
    "CustomResourceDefinition": {
        "metadata": {"name": "probes.probe.example"},
        "spec": {
            "group": "probe.example",
            "scope": "Cluster",
            "names": {"kind": "Probe", "plural": "probes"},
            "conversion": {
                "strategy": "Webhook",
                "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": {"service": _SERVICE}},
            },
            "versions": [
                {
                    "name": "v1",
                    "served": True,
                    "storage": True,
                    "additionalPrinterColumns": [{"name": "Size", "type": "string", "jsonPath": ".size"}],
                    "selectableFields": [{"jsonPath": ".size"}],
                    "subresources": {"scale": {"specReplicasPath": ".spec.n", "statusReplicasPath": ".status.n"}},
                    "schema": {
                        "openAPIV3Schema": {
                            "type": "object",
                            "externalDocs": {"description": "probe", "url": "probe"},
                            "x-kubernetes-validations": [{"rule": "true"}],
                            "properties": {
                                "size": _TEXT,
                                MAP_KEY: _TEXT | {"x-kubernetes-preserve-unknown-fields": True},
                            },
                        }
                    },
                }
            ],
        },
    },
    "APIService": {
        "metadata": {"name": "v1.probe.example"},
        "spec": {
            "group": "probe.example",
            "version": "v1",
            "groupPriorityMinimum": 100,
            "versionPriority": 100,
            "service": _SERVICE,
        },
    },
}


def sample(api_version: str, kind: str, path: Path, value: Any, siblings: dict[str, Any]) -> dict[str, Any]:
    """An object of this kind with `value` at `path`. Siblings matter to defaults: targetPort takes its from port."""
    base = SERVER_SAMPLES.get(kind, {"metadata": {"name": "probe"}})
    if kind not in SERVER_SAMPLES:
        for name, sibling in siblings.items():
            base = _put(base, (*path[:-1], name), sibling)
    return _put({"apiVersion": api_version, "kind": kind, **base}, path, value)


def dig(value: Any, path: Path) -> Any:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return ABSENT
    return value


def echoes(cluster: Cluster, objects: list[dict[str, Any]], release: str = stack.KUBERNETES) -> list[Any]:
    """What each object, all of one kind, is after decoding and defaulting. None if the server refuses it."""
    if objects[0]["kind"] in SERVER_SAMPLES:
        return [_dry_run(cluster, body) for body in objects]
    return through_go_types(objects, release)


def through_go_types(objects: list[dict[str, Any]], release: str = stack.KUBERNETES) -> list[Any]:
    command = ["kubectl-convert", "--local", "-f", "-", "-o", "json", "--output-version", objects[0]["apiVersion"]]
    stream = "\n".join(map(json.dumps, objects))
    answer = json.loads(subprocess.check_output(command, input=stream, env=stack.environment(release), text=True))
    return answer["items"] if answer["kind"] == "List" else [answer]


def _dry_run(cluster: Cluster, body: dict[str, Any]) -> Any:
    try:
        status, answer = cluster.request(f"/apis/{body['apiVersion']}/{body['kind'].lower()}s?dryRun=All", body)
    except ConnectionError:
        return None  # For a few invalid objects the server hangs up instead of answering.
    if status != 201:
        return None
    for allocated in ("uid", "creationTimestamp", "managedFields"):
        answer["metadata"].pop(allocated, None)
    return {key: value for key, value in answer.items() if key != "status"}


def _put(container: Any, path: Path, value: Any) -> Any:
    if not path:
        return value
    step, rest = path[0], path[1:]
    if isinstance(step, int):
        element = _put(container[0] if container else None, rest, value)
        return [] if element is ABSENT else [element]
    members = dict(container or {})
    members[step] = _put(members.get(step), rest, value)
    return {key: member for key, member in members.items() if member is not ABSENT}
