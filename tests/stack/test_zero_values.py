"""Set every reachable field to its zero value: what we keep must be echoed, and what we drop must change nothing."""

import json

import pytest

from devtools import probe
from manifest2hcl.core.values import same, show_path
from manifest2hcl.kube import table
from tests.support import objects

pytestmark = pytest.mark.stack
KINDS = {
    "": "Pod Service ConfigMap Secret ServiceAccount PersistentVolume PersistentVolumeClaim LimitRange ResourceQuota",
    "apps": "Deployment StatefulSet DaemonSet",
    "batch": "Job CronJob",
    "autoscaling": "HorizontalPodAutoscaler",
    "policy": "PodDisruptionBudget",
    "networking.k8s.io": "Ingress IngressClass NetworkPolicy",
    "storage.k8s.io": "StorageClass CSIDriver",
    "rbac.authorization.k8s.io": "Role ClusterRole RoleBinding ClusterRoleBinding",
    "admissionregistration.k8s.io": "ValidatingWebhookConfiguration",
    "apiextensions.k8s.io": "CustomResourceDefinition",
    "apiregistration.k8s.io": "APIService",
}
ZEROS = {"string": "", "bytes": "", "boolean": False, "integer": 0, "number": 0, "int-or-string": 0}
ZEROS |= {"list": [], "map": {}, "struct": {}, "quantity": "0", "milliquantity": "0"}
# Passes other than the one for zeros decide on these, whatever their value.
SKIPPED = {"apiVersion", "kind", "status", "managedFields", "ownerReferences", "stringData"}
# The server clears the first unless there is an affinity, so it is computed. An empty list of the second is invalid.
SKIPPED |= {"sessionAffinityConfig", "policies"}
SKIPPED_IN_METADATA = {
    "name",
    "namespace",
    "uid",
    "resourceVersion",
    "generation",
    "selfLink",
    "deletionGracePeriodSeconds",
}


def fields(shape, path=(), above=()):
    """Each field's path, its zero, and non-zero numbers beside it, from which some defaults are taken."""
    if shape.kind in ("list", "map"):
        yield from fields(shape.member, (*path, 0 if shape.kind == "list" else probe.MAP_KEY), above)
    if shape.kind != "struct" or above.count(shape) > 1:
        return
    numbers = {name: 1 for name, field in shape.fields.items() if field.kind == "integer" and path != ("metadata",)}
    for name, field in shape.fields.items():
        if name not in SKIPPED and not (path == ("metadata",) and name in SKIPPED_IN_METADATA):
            if field.kind in ZEROS and (*path, name) != ("metadata",):
                yield (*path, name), ZEROS[field.kind], numbers
            yield from fields(field, (*path, name), (*above, shape))


@pytest.mark.parametrize(("group", "kind"), [(group, kind) for group in KINDS for kind in KINDS[group].split()])
def test_zero_values(cluster, group, kind):
    newest = table.of(table.NEWEST)
    known = newest.preferred(group, kind)
    cases = list(fields(newest.shape(known.struct)))
    given = [probe.sample(known.api_version, kind, *case) for case in cases]
    kept = [objects(json.dumps(body))[0] for body in given]
    answers = zip(cases, kept, probe.echoes(cluster, given), probe.echoes(cluster, kept), strict=True)
    faults, accepted = [], 0
    for (path, zero, _), ours, echo, echo_of_ours in answers:
        if echo is None:
            continue
        accepted += 1
        if probe.dig(ours, path) is probe.ABSENT:
            if _stored(echo) != _stored(echo_of_ours):
                faults.append(f"dropping {show_path(path)} changes the object")
        elif not (isinstance(probe.dig(echo, path), dict) if zero == {} else same(probe.dig(echo, path), zero)):
            faults.append(f"{show_path(path)} is kept but not echoed")
    assert accepted and faults == []


def _stored(value):
    """Storage does not tell an empty list from none."""
    if isinstance(value, dict):
        return {key: _stored(member) for key, member in value.items() if member not in ([], None)}
    return [_stored(element) for element in value] if isinstance(value, list) else value
