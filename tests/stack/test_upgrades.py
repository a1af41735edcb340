"""Edits and upgrades apply the first time, and leave what a fresh kubectl apply would."""

import json
import re

import pytest

from tests.stack.conftest import as_stored
from tests.support import FIXTURES, as_written, crd, deployment, doc, fixture, pod_spec, run, write

pytestmark = pytest.mark.stack
JOB = doc("Job", f"spec: {{suspend: true, template: {{spec: {pod_spec(more='restartPolicy: Never')}}}}}")


def assert_as_fresh(cluster, namespace, text):
    cluster.kubectl("apply", "-f", "-", stdin=doc("Namespace", name=f"{namespace}-fresh"))
    fresh = cluster.kubectl("create", "-n", f"{namespace}-fresh", "--dry-run=server", "-o=json", "-f", "-", stdin=text)
    held = cluster.kubectl("get", "-n", namespace, "-o=json", "-f", "-", stdin=text)
    wanted = json.loads("[" + fresh.replace("-fresh", "").replace("}\n{", "},{") + "]")
    assert as_stored(json.loads(held)["items"]) == as_stored(wanted)


def test_state_of_format_1_takes_the_new_output_and_then_every_edit(new_module, empty_cluster):
    def lives():
        items = empty_cluster.get("-f", str(FIXTURES / "upgrades/old.yaml"))["items"]
        return [(item["metadata"]["uid"], item.get("spec"), item["metadata"].get("generation")) for item in items]

    empty_cluster.start_controllers()
    module = new_module(empty_cluster)
    module.write(fixture("format-1/upgrades.tf"))
    module.must("apply", "-auto-approve", *re.findall(r"-target=\S+", fixture("format-1/upgrades.tf")))
    module.must("apply", "-auto-approve")
    before = lives()
    assert "warning" not in module.convert(FIXTURES / "upgrades/old.yaml")
    assert ", 0 destroyed" in module.must("apply", "-auto-approve") and lives() == before
    module.convert(FIXTURES / "upgrades/new.yaml")
    module.settle()
    assert empty_cluster.get("service/port-change")["spec"]["ports"][0]["targetPort"] == 8080


def test_outside_changes_still_show(module, cluster, namespace):
    module.convert("-n", namespace, stdin=deployment() + doc("ConfigMap", "data: {a: b}"))
    module.must("apply", "-auto-approve")
    cluster.kubectl("set", "image", "deployment/a", "main=other:1", "-n", namespace)
    cluster.kubectl("patch", "configmap/a", "-n", namespace, "-p", '{"data": {"a": "c"}}')
    assert "2 to change" in module.must("plan")


@pytest.mark.parametrize("resource", ["manifest", "kubectl"])
def test_variables_change_with_no_regenerating(module, cluster, namespace, resource):
    workload = deployment(spec="strategy: {type: '${strategy}'}")
    text = (workload + deployment().replace("Deployment", "DaemonSet") + JOB).replace("press", "'press:${tag}'")
    text += doc("Service", "spec: {ports: [{port: '${port}'}]}")
    text += doc("Service", "spec: {type: '${type}', ports: [{port: 80}]}", name="b")
    text += doc("ConfigMap", "immutable: true\ndata: {a: 'v${tag}'}")
    rounds = [("latest", 80, "ClusterIP", "RollingUpdate"), ("2", 81, "LoadBalancer", "Recreate")]
    names = ("tag", "port", "type", "strategy")
    module.convert("-n", namespace, f"--resource={resource}", *(f"--var={name}" for name in names), stdin=text)
    for values in [*rounds, rounds[0]]:
        module.settle(*(f"-var={name}={value}" for name, value in zip(names, values, strict=True)))
        literal = text.replace("'${port}'", "${port}")
        for name, value in zip(names, values, strict=True):
            literal = literal.replace(f"${{{name}}}", str(value))
        assert_as_fresh(cluster, namespace, literal)


def test_a_workload_that_is_waited_for_takes_a_new_image(module, namespace):
    conversion = {"inputs": ["in.yaml"], "output": "main.tf", "namespace": namespace, "wait": {"rollout": True}}
    for image in ("a:1", "a:2", "a:3"):
        text = deployment(spec="replicas: 0").replace("press", f"'{image}'")
        write(module.folder, {"in.yaml": text, "manifest2hcl.yaml": json.dumps({"conversions": {"a": conversion}})})
        run("sync", cwd=module.folder)
        module.must("init")
        module.settle()


def test_a_renamed_config_map_outlives_its_use(module, namespace):
    for name in ("first", "second", "third"):
        text = deployment(container=f"envFrom: [{{configMapRef: {{name: {name}}}}}]") + doc("ConfigMap", name=name)
        module.convert("-n", namespace, stdin=text)
        steps = re.findall(r"Creating|Modifications complete|Destroying", module.must("apply", "-auto-approve"))
        assert name == "first" or steps == ["Creating", "Modifications complete", "Destroying"]


def test_the_printed_command_makes_a_refused_edit(module, cluster, namespace):
    module.convert("-n", namespace, stdin=deployment())
    module.must("apply", "-auto-approve")
    [flag] = re.findall(
        r"-replace=\S+", module.convert("-n", namespace, stdin=deployment().replace("app: a", "app: b"))
    )
    assert "immutable" in module.attempt("apply", "-auto-approve").stdout
    module.must("apply", "-auto-approve", flag)
    assert cluster.get("deployment/a", "-n", namespace)["spec"]["selector"] == {"matchLabels": {"app": "b"}}


def test_a_bundle_changes_type_in_one_apply_and_takes_an_edit_after_each(module, cluster, namespace):
    def convert(resource, tag):
        text = deployment(container="env: [{name: A, value: a}]").replace("press", f"'press:{tag}'")
        text += doc("ConfigMap", f"data: {{a: v{tag}}}") + doc("Service", "spec: {ports: [{port: 80}]}") + JOB
        module.convert("-n", namespace, f"--resource={resource}", stdin=text)
        module.settle()
        items = cluster.get("-n", namespace, "deployment/a", "configmap/a", "service/a", "job/a")["items"]
        assert items[1]["data"] == {"a": f"v{tag}"} and f"press:{tag}" in str(items[0]["spec"])
        return [item["metadata"]["uid"] for item in items]

    uids = convert("manifest", 0)
    for tag, resource in enumerate(["typed", "kubectl", "manifest"]):
        assert convert(resource, tag) == convert(resource, tag + 1) == uids


def test_a_new_api_version_keeps_the_object(module, cluster, namespace):
    uids = set()
    for version, most in (("v1", 2), ("v2", 2), ("v2", 3)):
        spec = f"spec: {{maxReplicas: {most}, scaleTargetRef: {{apiVersion: apps/v1, kind: Deployment, name: a}}}}"
        module.convert(
            "-n", namespace, stdin=doc("HorizontalPodAutoscaler", spec, api_version=f"autoscaling/{version}")
        )
        module.settle()
        uids.add(cluster.get("hpa/a", "-n", namespace)["metadata"]["uid"])
    assert len(uids) == 1


@pytest.mark.parametrize(("kind", "field"), [("ConfigMap", "data"), ("Widget", "spec")])
def test_a_key_goes_from_an_imported_object_only_after_adopt(module, cluster, namespace, kind, field):
    def text(members):
        return doc(kind, f"{field}: {members}", metadata=f"namespace: {namespace}", api_version=version)

    version = "adopted.example/v1" if kind == "Widget" else "v1"
    cluster.kubectl(
        "apply", "-f", "-", stdin=crd("{type: object, additionalProperties: {type: string}}", group="adopted.example")
    )
    cluster.wait_for_crds()
    cluster.kubectl("apply", "-f", "-", stdin=text("{a: b, c: d}"))
    module.convert("--import", stdin=text("{a: b, c: d}"))
    module.settle()
    module.convert(stdin=text("{a: b}"))
    assert "manifest2hcl adopt" in " ".join(module.attempt("plan").stdout.split())
    module.adopt()
    if kind == "Widget":
        assert "--ignore shared-fields" in " ".join(module.attempt("plan").stdout.split())
        module.convert("--ignore=shared-fields", stdin=text("{a: b}"))
    module.settle()
    assert cluster.get("widgets.adopted.example/a" if kind == "Widget" else "cm/a", "-n", namespace)[field] == {
        "a": "b"
    }


def test_one_import_serves_a_cluster_that_lacks_the_crd(module, cluster, namespace):
    text = crd(group="lacking.example") + doc("Widget", api_version="lacking.example/v1")
    module.convert("-n", namespace, "--import", stdin=text)
    module.must("apply", "-auto-approve", *re.findall(r"-target=\S+", (module.folder / "main.tf").read_text()))
    module.settle()


def test_lint_judges_a_plan(module, namespace):
    def judged(text):
        module.write(text)
        return module.gate()

    service = doc("Service", "spec: {ports: [{port: 80}]}", metadata=f"namespace: {namespace}")
    workload = deployment(metadata=f"namespace: {namespace}")
    applied = as_written(doc("Namespace", name=f"{namespace}-more") + service + workload)
    assert judged(applied) == []
    module.must("apply", "plan")
    assert judged(applied.replace('"press"', '"press:latest"')) == []
    assert judged(applied.replace('"a1"', '"other"')) == ["unsafe-regeneration"]
    assert judged(applied.replace("-more", "-other")) == ["destroys-data"]
    assert judged(applied.replace('app = "a"', 'app = "b"')) == ["immutable-field"]
    assert judged(applied.replace("port = 80", "port = 81")) == ["edit-before-defaults"]


def test_kubectl_carries_a_null_and_text_outside_nfc(module, cluster, namespace):
    text = crd("{type: object, x-kubernetes-preserve-unknown-fields: true}", group="exact.example")
    text += doc("Widget", 'spec: {a: null, b: "e\\u0301\\n\\U0001F600"}', api_version="exact.example/v1")
    module.convert("-n", namespace, "--resource=manifest,kubectl", stdin=text)
    module.settle()
    assert cluster.get("widgets.exact.example/a", "-n", namespace)["spec"] == {"a": None, "b": "e\u0301\n\U0001f600"}
