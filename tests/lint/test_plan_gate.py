"""What lint makes of the changes in a plan. The real stack makes such plans in stack/test_upgrades.py."""

import json

import pytest

from tests.support import run


def values(kind, spec=None, planned=None):
    manifest = {"apiVersion": "v1", "kind": kind, "metadata": {"name": "a", "namespace": "shop"}, "spec": spec or {}}
    if kind == "Namespace":
        del manifest["metadata"]["namespace"]
    return {"manifest": manifest, "object": manifest | {"spec": planned or spec}}


def errors(*changes):
    entries = [
        {
            "address": f"kubernetes_manifest.r{index}",
            "mode": "managed",
            "type": "kubernetes_manifest",
            "name": f"r{index}",
            "change": {"actions": actions, "before": before, "after": after},
        }
        for index, (actions, before, after) in enumerate(changes)
    ]
    plan = {"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {}, "resource_changes": entries}
    result = run("lint", "--isolated", "--output-format=json", "-", stdin=json.dumps(plan))
    return [item["rule"] for item in json.loads(result.stdout) if item["severity"] == "error"]


def service(port, planned_target=None, **others):
    planned = {"ports": [{"port": port, "targetPort": planned_target}]}
    return values("Service", {"ports": [{"port": port}], **others}, planned)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([(["delete"], service(80), None)], []),
        ([(["delete"], service(80), None), (["create"], None, service(80))], ["unsafe-regeneration"]),
        ([(["forget"], service(80), None), (["create"], None, service(80))], []),
        ([(["delete", "create"], service(80), service(80))], ["unsafe-regeneration"]),
        ([(["delete"], values("Namespace"), None)], ["destroys-data"]),
        ([(["update"], service(80, "80"), service(81, "80"))], ["edit-before-defaults"]),
        ([(["update"], service(80, "80"), service(81, "81"))], []),
    ],
)
def test_changes(changes, expected):
    assert errors(*changes) == expected


def owned(item, *kinds):
    references = [{"apiVersion": "v1", "kind": kind, "name": "a", "uid": "u"} for kind in kinds]
    item["manifest"]["metadata"]["ownerReferences"] = references
    return item


@pytest.mark.parametrize(
    ("action", "owners", "expected"),
    [
        ("no-op", ["ConfigMap"], ["destroys-data"]),
        ("forget", ["ConfigMap"], ["destroys-data"]),
        ("delete", ["ConfigMap"], []),
        ("no-op", ["ConfigMap", "Secret"], []),
    ],
)
def test_what_goes_with_its_owner(action, owners, expected):
    child = owned(service(80), *owners)
    changes = [(["delete"], values("ConfigMap"), None), ([action], child, child if action == "no-op" else None)]
    assert errors(*changes) == expected


def test_a_claim_that_is_a_hook_is_judged_like_any_other():
    claim = values("PersistentVolumeClaim")
    claim["manifest"]["metadata"]["annotations"] = {"helm.sh/hook": "pre-install"}
    assert errors((["delete"], claim, None)) == ["destroys-data"]


def test_an_owner_that_stays_in_another_cluster_takes_nothing_along():
    owner, child = service(81), owned(values("ResourceQuota"), "Service")
    assert errors((["delete"], owner, None), (["no-op"], owner, owner), (["no-op"], child, child)) == []
