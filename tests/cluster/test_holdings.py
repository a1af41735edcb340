"""Which objects adopt takes for those of the state, by what a stand-in for the cluster holds."""

import json

import pytest

from manifest2hcl.cluster.client import Answer, Located
from manifest2hcl.commands.adopt import plan_adoption
from manifest2hcl.core.findings import Failure
from manifest2hcl.core.model import Source
from manifest2hcl.read.objects import state_in

APPLIED = [("Terraform", "Apply"), ("helm", "Update")]


class Cluster:
    context = "a"

    def __init__(self, *objects):
        self.by_name = {item["metadata"]["name"]: item for item in objects}

    def locate(self, _, identity):
        return Located(identity, identity.name)

    def get(self, path):
        return self.by_name.get(path)

    def send(self, *_, **__):
        return Answer(200, {"items": []}, [])


def body(name, kind="ConfigMap", **content):
    metadata = {"name": name, "namespace": "a"}
    return {"apiVersion": "v1", "kind": kind, "metadata": metadata, **(content or {"data": {"a": "b"}})}


def live(name, uid="1", managers=APPLIED, **more):
    keys = ("manager", "operation", "subresource")
    entries = [dict(zip(keys, manager, strict=False), fieldsV1={}) for manager in managers]
    item = body(name, **more)
    return item | {"metadata": item["metadata"] | {"uid": uid, "managedFields": entries}}


def manifest(item, **values):
    return {"mode": "managed", "type": "kubernetes_manifest", "values": {"manifest": item, **values}}


def typed(name, uid):
    metadata = [{"name": name, "namespace": "a", "uid": uid}]
    return {"mode": "managed", "type": "kubernetes_config_map_v1", "values": {"metadata": metadata}}


def seen(item):
    return {"mode": "data", "type": "kubernetes_resources", "values": {"objects": [item]}}


def plan(cluster, *resources):
    module = {"resources": [item | {"address": f"r{index}"} for index, item in enumerate(resources)]}
    state = {"format_version": "1.0", "terraform_version": "1", "values": {"root_module": {"child_modules": [module]}}}
    return plan_adoption(cluster, state_in(Source("state.json", json.dumps(state)), ""))


def taken(adoption):
    return [transfer.holding.instance.address for transfer in adoption.transfers]


def service(address):
    return {"kind": "Service", "spec": {"clusterIP": address}}


@pytest.mark.parametrize(
    ("cluster", "resources"),
    [
        (Cluster(live("a", "2"), live("b")), [typed("a", "1"), typed("b", "1")]),
        (Cluster(live("a", "2")), [manifest(body("a")), seen(live("a", "1"))]),
        (Cluster(live("a", managers=APPLIED[1:])), [manifest(body("a"))]),
        (Cluster(), [manifest(body("a"))]),
        (Cluster(live("a", **service("10.0.0.2"))), [manifest(body("a", "Service"), object=service("10.0.0.1"))]),
    ],
)
def test_another_cluster_is_refused(cluster, resources):
    with pytest.raises(Failure, match="state"):
        plan(cluster, *resources)


def test_of_several_clusters_only_this_one_is_taken():
    adoption = plan(Cluster(live("a", "2")), typed("a", "1"), typed("a", "2"), typed("b", "3"))
    assert (taken(adoption), adoption.absent, adoption.findings) == (["r1"], ["r0", "r2"], [])


def test_an_object_that_terraform_never_wrote_is_left_alone():
    adoption = plan(Cluster(live("a"), live("b", managers=APPLIED[1:])), manifest(body("a")), manifest(body("b")))
    assert taken(adoption) == ["r0"] and "ConfigMap/a/b is left alone" in adoption.findings[0].message


def test_an_object_that_is_only_a_name_needs_no_entry():
    assert taken(plan(Cluster(live("a", managers=APPLIED[1:])), manifest(body("a", data={})))) == ["r0"]


def test_an_object_replaced_since_a_data_source_saw_it_is_taken():
    resources = [manifest(body("a")), manifest(body("b")), seen(live("a", "1")), seen(live("b", "old"))]
    assert taken(plan(Cluster(live("a", "1"), live("b", "new")), *resources)) == ["r0", "r1"]


def test_two_resources_do_not_take_each_others_fields():
    other = manifest(body("a"), field_manager=[{"name": "team"}])
    adoption = plan(Cluster(live("a", managers=[*APPLIED, ("team", "Apply")])), manifest(body("a")), other)
    assert not adoption.transfers and "r0 and r1" in adoption.findings[0].message


def test_only_tools_lose_their_entries():
    tools = ["HashiCorp", "Terraform", "helm.exe", "kubectl-edit", "terraform-provider-helm_v3.1.2"]
    kept = [("argocd-controller", "Update"), ("kubectl-rollout", "Update"), ("kubectl", "Update", "scale")]
    managers = [APPLIED[0], *((name, "Update") for name in tools), *kept]
    [transfer] = plan(Cluster(live("a", managers=managers)), manifest(body("a"))).transfers
    assert transfer.earlier_managers == tools
    assert [(entry["manager"], entry["operation"]) for entry in transfer.managed_fields] == [
        manager[:2] for manager in [APPLIED[0], *kept]
    ]
