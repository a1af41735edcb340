"""What follows what, in one conversion and across a module."""

import json
from graphlib import TopologicalSorter

import pytest

from tests.support import blocks, crd, deployment, doc, hcl, pod_spec, run, write


def rbac(kind, body, name="a"):
    return doc(kind, body, name, api_version="rbac.authorization.k8s.io/v1")


def workload(more, name="a"):
    return deployment(name).replace("image: press}]", f"image: press}}], {more}")


def edges(output):
    return {
        block.labels[1]: [item.code.split(".")[-1] for item in block.attributes.get("depends_on", ())]
        for block in blocks(output, "resource")
        if block.labels[0] != "terraform_data"
    }


def operator(rule="apiGroups: [shop.example], resources: [widgets], verbs: [update]", kind="ClusterRole"):
    binding = f"roleRef: {{kind: {kind}, name: a}}\nsubjects: [{{kind: ServiceAccount, name: a, namespace: default}}]"
    text = rbac(kind, f"rules: [{{{rule}}}]") + rbac(f"{kind}Binding", binding) + doc("ServiceAccount")
    return text + workload("serviceAccountName: a")


def test_an_instance_follows_its_operator_and_that_its_rights():
    found = edges(hcl(crd() + doc("Widget") + operator()))
    assert found["widget_a"] == ["customresourcedefinition_widgets_shop_example", "deployment_a"]
    assert found["deployment_a"] == ["clusterrolebinding_a", "serviceaccount_a"]
    assert found["clusterrolebinding_a"] == ["clusterrole_a"]


@pytest.mark.parametrize(
    ("text", "follows"),
    [
        (operator("apiGroups: [shop.example], resources: [widgets/finalizers], verbs: [patch]"), True),
        (operator("apiGroups: ['*'], resources: ['*'], verbs: ['*']"), True),
        (operator("apiGroups: [shop.example], resources: [widgets], verbs: [get, list]"), False),
        (operator("apiGroups: [shop.example], resources: [gadgets], verbs: [update]"), False),
        (operator(kind="Role"), False),
    ],
)
def test_an_operator_is_a_workload_that_may_write_the_instance(text, follows):
    output = hcl(crd() + doc("Widget", metadata="namespace: other") + text)
    assert ("deployment_a" in edges(output)["widget_other_a"]) == follows


def test_no_edge_is_written_that_another_implies():
    text = (
        doc("Namespace", name="default")
        + doc("ConfigMap")
        + deployment(container="envFrom: [{configMapRef: {name: a}}]")
    )
    assert edges(hcl(text))["deployment_a"] == ["configmap_a"]


@pytest.mark.parametrize(
    ("volume", "claim"),
    [
        ("", "volumeName: a"),
        ("claimRef: {name: a, namespace: default}", ""),
        ("storageClassName: x", "storageClassName: x"),
    ],
)
def test_a_claim_follows_its_volume_and_a_workload_its_claim(volume, claim):
    text = doc("PersistentVolume", f"spec: {{{volume}}}") + doc("PersistentVolumeClaim", f"spec: {{{claim}}}")
    text += workload("volumes: [{name: a, persistentVolumeClaim: {claimName: a}}]")
    found = edges(hcl(text))
    assert (found["persistentvolumeclaim_a"], found["deployment_a"]) == (
        ["persistentvolume_a"],
        ["persistentvolumeclaim_a"],
    )
    waiting = [{"select": "PersistentVolumeClaim", "wait": {"fields": {"status.phase": "Bound"}}}]
    assert edges(hcl(text, rules=waiting))["deployment_a"] == []


def test_only_what_rolls_out_waits_for_a_rollout():
    output = hcl(deployment() + deployment("b", spec="paused: true") + doc("ConfigMap"), wait={"rollout": True})
    assert ["wait" in block.values() for block in blocks(output, "resource")] == [True, False, False]


def test_a_job_s_lifetime_is_left_out_unless_it_is_kept():
    job = doc("Job", f"spec: {{ttlSecondsAfterFinished: 0, template: {{spec: {pod_spec()}}}}}")
    assert "ttlSecondsAfterFinished =" not in hcl(job) and "ttlSecondsAfterFinished is left out" in hcl(job)
    assert "ttlSecondsAfterFinished = 0" in hcl(job, keep=["spec.ttlSecondsAfterFinished"])


@pytest.fixture
def sync(tmp_path):
    write(tmp_path, {"base.yaml": doc("Namespace", name="shop") + crd(), "app.yaml": doc("Widget")})

    def sync(*arguments, app=None, **defaults):
        conversions = {name: {"inputs": [f"{name}.yaml"], "output": f"{name}.tf"} for name in ("base", "app")}
        conversions["app"] |= app or {}
        settings = {"defaults": {"namespace": "shop"} | defaults, "conversions": conversions}
        return run("sync", *arguments, cwd=write(tmp_path, {"manifest2hcl.yaml": json.dumps(settings)}))

    return sync


def test_conversions_of_one_folder_share_crds_order_and_the_choice_of_type(sync, tmp_path):
    assert sync().stderr.count("-target=") == 1
    found = edges((tmp_path / "app.tf").read_text())
    assert found == {"widget_a": ["customresourcedefinition_widgets_shop_example", "namespace_shop"]}
    assert "-target" not in sync(resource="manifest,kubectl").stderr
    assert blocks((tmp_path / "app.tf").read_text(), "resource", "kubectl_manifest")


def test_conversions_for_other_clusters_share_no_order(sync, tmp_path):
    sync(app={"provider": "kubernetes.edge"})
    assert edges((tmp_path / "app.tf").read_text()) == {"widget_a": []}


def test_rules_and_labels_add_to_the_defaults(sync, tmp_path):
    rule = {"select": "Widget", "labels": {"b": "b"}}
    result = sync(labels={"a": "a"}, rules=[rule], app={"labels": {"c": "c"}})
    [widget] = blocks((tmp_path / "app.tf").read_text())
    assert sorted(widget.attributes["manifest"]["metadata"]["labels"]) == ["a", "b", "c"]
    assert "unused-setting" not in result.stderr


def test_sync_writes_only_what_is_named_and_never_half_a_change(sync, tmp_path):
    assert sync("app").returncode == 2 and "Did you mean app?" in sync("ap").stderr
    sync()
    base = (tmp_path / "base.tf").read_text()
    assert sync("app", labels={"a": "a"}).stderr.endswith("wrote app.tf\n")
    assert sync("base", name_template="x_{{ default }}").returncode == 2
    assert (tmp_path / "base.tf").read_text() == base


def test_crds_may_name_a_generated_file(tmp_path):
    run("convert", "-o", tmp_path / "crds.tf", stdin=crd(scope="Cluster"))
    result = run("convert", "--crds", tmp_path / "crds.tf", stdin=doc("Widget", metadata="namespace: a"))
    assert result.returncode == 0 and "namespace" not in result.stdout
    assert (
        "stray-namespace"
        in run("lint", "--crds", tmp_path / "crds.tf", "-", stdin=doc("Widget", metadata="namespace: a")).stdout
    )


def test_an_operator_that_needs_its_own_instance_makes_no_cycle():
    owner = "ownerReferences: [{apiVersion: shop.example/v1, kind: Widget, name: a, uid: a}]"
    settings = doc("ConfigMap", metadata=owner)
    reading = operator().replace("image: press}", "image: press, envFrom: [{configMapRef: {name: a}}]}")
    found = edges(hcl(doc("Widget", metadata="namespace: default") + settings + reading))
    order = list(TopologicalSorter(found).static_order())
    assert order.index("configmap_a") < order.index("deployment_a") and "deployment_a" not in found["widget_a"]


def test_a_guard_does_not_spread_to_a_resource_that_takes_objects_over(tmp_path):
    rules = "rules: [{select: Namespace, resource: kubectl}]"
    settings = f"conversions: {{a: {{inputs: [in.yaml], output: a.tf, namespace: a, resource: typed, {rules}}}}}"
    text = doc("Namespace") + doc("Service", "spec: {ports: [{port: 80}]}")
    run("sync", cwd=write(tmp_path, {"in.yaml": text, "manifest2hcl.yaml": settings}))
    output = (tmp_path / "a.tf").read_text()
    assert 'resource "kubernetes_manifest" "service_a"' in output and "create_before_destroy" not in output
    assert run("sync", "--check", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("body", "resource", "comes_first"),
    [("", "manifest", True), ("", "kubectl", False), ("immutable: true", "manifest", False)],
)
def test_a_renamed_config_map_comes_first_unless_that_could_delete_or_block_it(convert, body, resource, comes_first):
    for name in ("old", "new"):
        reading = deployment(container=f"envFrom: [{{configMapRef: {{name: {name}}}}}]")
        output = convert(reading + doc("ConfigMap", body, name), f"--resource={resource}").output
    assert ("create_before_destroy" in output) is comes_first
