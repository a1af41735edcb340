"""Owners, patches, retained objects and variables, each as its fixture's comment says."""

import base64

import pytest

from devtools.cluster import wait_until
from tests.support import FIXTURES, crd, deployment, doc

pytestmark = [pytest.mark.stack, pytest.mark.parametrize("program", ["terraform", "tofu"])]
SCENARIOS = FIXTURES / "scenarios"


@pytest.fixture
def module(new_module, cluster, program):
    return new_module(cluster, program)


def owner_uids(item):
    return [reference["uid"] for reference in item["metadata"]["ownerReferences"]]


@pytest.mark.parametrize("flags", [[], ["--resource=kubectl"]])
def test_workspace_children(module, cluster, flags):
    module.convert(SCENARIOS / "workspace-children.yaml", "--owner=ConfigMap/workspace", *flags)
    module.settle()
    assert owner_uids(cluster.get("serviceaccount/runner")) == [cluster.get("configmap/workspace")["metadata"]["uid"]]
    cluster.kubectl("delete", "configmap/workspace")
    wait_until(lambda: not cluster.get("serviceaccount/runner"))


def test_operator_login(module, cluster, namespace):
    flags = ["--var=namespace", "--var=password", "--retain=Secret/search-admin"]
    module.convert(SCENARIOS / "operator-login.yaml", *flags)
    printed = ""
    for password in ("first-password", "second-password"):
        values = [f"-var=namespace={namespace}", f"-var=password={password}"]
        printed += module.settle(*values)
    script = cluster.get("configmap/search-start", "-n", namespace)["data"]["start.sh"]
    assert script == f'exec search --data "${{HOME}}/data" --peers search.{namespace}.svc\n'
    printed += module.destroy(*values)
    assert cluster.get("configmap/search-start", "-n", namespace) is None
    assert base64.b64decode(cluster.get("secret/search-admin", "-n", namespace)["data"]["admin"]) == b"second-password"
    encoded = [base64.b64encode(text).decode() for text in (b"first-password", b"second-password")]
    assert not any(text in printed for text in ("-password", *encoded))


def test_system_namespace(module, cluster):
    def entries():
        metadata = cluster.get("namespace/kube-system")["metadata"]
        return metadata["labels"] | metadata.get("annotations", {})

    before = entries()
    module.convert("--patch", SCENARIOS / "system-namespace.patch.yaml")
    module.settle()
    assert entries() == before | {"mesh.example/webhooks": "disabled", "mesh.example/inject": "disabled"}
    module.destroy()
    assert entries() == before


@pytest.mark.parametrize("way", ["--secrets=manifest", "--resource=kubectl"])
def test_a_secret_owned_by_an_existing_custom_resource(module, cluster, namespace, way):
    cluster.kubectl(
        "apply",
        "-f",
        "-",
        stdin=crd(group="owner.example", root="{type: object, properties: {metadata: {type: object}}}"),
    )
    cluster.wait_for_crds()
    cluster.kubectl(
        "apply", "-n", namespace, "-f", "-", stdin=doc("Widget", name="demo", api_version="owner.example/v1")
    )
    module.convert(
        "-n", namespace, "--owner=Widget.v1.owner.example/demo", way, stdin=doc("Secret", "stringData: {a: b}")
    )
    module.settle()
    owner = cluster.get("widgets.owner.example/demo", "-n", namespace)
    assert owner_uids(cluster.get("secret/a", "-n", namespace)) == [owner["metadata"]["uid"]]


def test_two_conversions_patch_one_object_that_a_third_manages(module, new_module, cluster, namespace, program):
    module.convert("-n", namespace, stdin=doc("ConfigMap", "data: {a: b}") + deployment())
    module.settle()
    patchers = {key: new_module(cluster, program) for key in ("first", "second")}
    for key, patcher in patchers.items():
        patch = doc("ConfigMap", metadata=f"labels: {{{key}: a}}, annotations: {{{key}: b}}")
        patch += doc("Deployment", f"spec: {{template: {{metadata: {{annotations: {{{key}: c}}}}}}}}")
        patcher.convert("-n", namespace, "--patch=-", stdin=patch)
        patcher.settle()
    for other in (module, patchers["first"]):
        other.must("plan", "-detailed-exitcode")
    patched = cluster.get("configmap/a", "-n", namespace)
    template = cluster.get("deployment/a", "-n", namespace)["spec"]["template"]
    assert patched["data"] == {"a": "b"} and template["spec"]["containers"][0]["image"] == "press"
    key_sets = [patched["metadata"]["labels"], patched["metadata"]["annotations"], template["metadata"]["annotations"]]
    assert [set(keys) for keys in key_sets] == [set(patchers)] * 3
