"""Compare what typed resources store with what the server makes of the same objects."""

import re

from devtools import specimens
from manifest2hcl.kube import table
from manifest2hcl.terraform.types.typed.mapping import GROUP

FACTS = table.of(table.NEWEST)
# No pods are needed, and nothing may remove one.
CONTROLLERS = ["replicationcontroller", "resourcequota", "persistentvolume-binder", "garbagecollector"]
_ALLOCATED = {"uid", "resourceVersion", "creationTimestamp", "generation", "managedFields", "status", "finalizers"}
_ALLOCATED |= {"controller-uid", "batch.kubernetes.io/controller-uid", "deprecated.daemonset.template.generation"}
_ALLOCATED_UNLESS_ASKED = ("clusterIP", "clusterIPs", "nodePort", "healthCheckNodePort")
# Typed resources always send these. Each means the same as no value.
_IMPLIED = {
    "allowPrivilegeEscalation": True,
    "allowVolumeExpansion": False,
    "automountServiceAccountToken": True,
    "backoffLimit": 6,
    "completions": 1,
    "divisor": "1",
    "enableServiceLinks": True,
    "immutable": False,
    "manualSelector": False,
    "mountPropagation": "None",
    "optional": False,
    "parallelism": 1,
    "privileged": False,
    "readOnlyRootFilesystem": False,
    "runAsNonRoot": False,
    "securityContext": {},
    "shareProcessNamespace": False,
}
_WINDOW = ("spec", "behavior", "scaleDown", "stabilizationWindowSeconds")


def smallest(cluster, known, number):
    """Each kind has a namespace of its own, so that a quota or a limit reaches nothing else."""
    body = specimens.plain(known, f"n{number}")
    if known.namespaced:
        body["metadata"]["namespace"] = known.kind.lower()
        cluster.request("/api/v1/namespaces", {"metadata": {"name": known.kind.lower()}})
    if known.kind == "APIService":
        body["metadata"], body["spec"]["group"] = {"name": f"v1.n{number}.example"}, f"n{number}.example"
    if known.api_version == "autoscaling/v2":
        return specimens.with_field(body, FACTS.shape(known.struct), _WINDOW)
    return body


def known_kind(body):
    return FACTS.kinds[body["apiVersion"].rpartition("/")[0], body["kind"]][body["apiVersion"]]


def arguments(block, path=()):
    """Each argument at any depth, with the path of its field."""
    for key, argument in block.by_key.items():
        here = path if key == GROUP else (*path, key)
        if key != GROUP and here not in (("metadata", "name"), ("metadata", "namespace")):
            yield here, argument
        if argument.form in "BL":
            yield from arguments(argument.block, (*here, 0) if argument.form == "L" else here)


def fresh(cluster, body):
    """What the server would store, or None if it refuses the object. Its name must be free."""
    is_valid, answer = specimens.dry_run(cluster, known_kind(body), body)
    return answer if is_valid else None


def live(cluster, body):
    known, metadata = known_kind(body), body["metadata"]
    scope = f"/namespaces/{metadata['namespace']}" if known.namespaced else ""
    root = "/api" if known.api_version == "v1" else "/apis"
    return cluster.request(f"{root}/{known.api_version}{scope}/{known.plural}/{metadata['name']}")[1]


def assert_alike(wanted, found, inputs):
    triples = zip(wanted, found, inputs, strict=True)
    faults = {
        f"{want['kind']} {want['metadata']['name']} {fault}"
        for want, got, body in triples
        for fault in differences(want, got, body)
    }
    assert not faults, "\n".join(sorted(faults))


def differences(wanted, stored, written, path=""):
    """Apart from what the server allocates, and what is implied. `written` is the input at the same place."""
    if isinstance(wanted, list) and isinstance(stored, list) and len(wanted) == len(stored):
        for index, pair in enumerate(zip(wanted, stored, strict=True)):
            own = written[index] if isinstance(written, list) and index < len(written) else None
            yield from differences(*pair, own, f"{path}[{index}]")
    elif isinstance(wanted, dict) and isinstance(stored, dict):
        for key in (wanted.keys() | stored.keys()) - _ALLOCATED:
            own = written.get(key) if isinstance(written, dict) else None
            if own in (None, {}) and (
                key in _ALLOCATED_UNLESS_ASKED or _is_implied(key, wanted.get(key), stored.get(key))
            ):
                continue
            yield from differences(wanted.get(key), stored.get(key), own, f"{path}.{key}")
    elif wanted != stored and not re.fullmatch(r"kube-api-access-\w{5}", str(stored)):
        yield f"{path}: {stored!r} in place of {wanted!r}"


def _is_implied(key, wanted, stored):
    if key in ("annotations", "labels") and not wanted:
        return not (stored or {}).keys() - _ALLOCATED
    return key in _IMPLIED and all(value in (None, "0", _IMPLIED[key]) for value in (wanted, stored))
