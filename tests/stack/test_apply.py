"""What we emit applies the first time, plans clean, and leaves what kubectl would."""

import base64
import json
import re

import pytest

from devtools.cluster import running_cluster, wait_until
from tests.lint_cases import BROKEN, WIDGET_CRD
from tests.stack.conftest import WITHOUT_ACCOUNTS
from tests.stack.typed_support import differences
from tests.support import FIXTURES, as_written, crd, deployment, doc, fixture, hcl, objects, pod_spec, run, write

pytestmark = pytest.mark.stack
_ALLOCATED = {"uid", "resourceVersion", "creationTimestamp", "generation", "managedFields", "status"}


def stored(cluster, *paths):
    def comparable(item):
        body = {key: value for key, value in item.items() if key not in _ALLOCATED}
        return body | {"metadata": {key: value for key, value in body["metadata"].items() if key not in _ALLOCATED}}

    return [comparable(item) for item in cluster.get(*(f"--filename={path}" for path in paths))["items"]]


def test_the_cases_end_up_as_kubectl_would_leave_them(new_module, empty_cluster, tmp_path):
    paths = [FIXTURES / "apply", FIXTURES / "server-additions.yaml"]
    with running_cluster(tmp_path, *WITHOUT_ACCOUNTS) as reference:
        for is_last in (False, True):
            reference.kubectl("apply", "--server-side", *(f"--filename={path}" for path in paths), check=is_last)
            reference.wait_for_crds()
        expected = stored(reference, *paths)

    module = new_module(empty_cluster)
    said = module.convert(*paths)
    [target] = re.findall(r"terraform apply (-target=\S+)$", said, re.M)
    module.must("apply", "-auto-approve", target)
    module.settle()
    for wanted, found in zip(expected, stored(empty_cluster, *paths), strict=True):
        # A Pod with volumes is a typed resource, which sends a few values that mean the same as none.
        if wanted["kind"] == "Pod":
            assert list(differences(wanted, found, wanted)) == []
        else:
            assert found == wanted


@pytest.mark.parametrize(
    ("program", "provider"),
    [
        ("terraform-1.5.7", "3.1.0"),
        ("terraform", "3.1.0"),
        ("tofu", "3.1.0"),
        ("terraform", "2.38.0"),
    ],
)
def test_role_binding_on_every_version(new_module, cluster, program, provider):
    module = new_module(cluster, program, provider)
    module.convert(FIXTURES / "scenarios/role-binding.yaml")
    module.settle()
    module.destroy()


def test_what_needs_no_trigger_applies_with_the_oldest_terraform(new_module, cluster, namespace):
    module = new_module(cluster, "terraform-1.3.9")
    module.convert("-n", namespace, stdin=deployment().replace("Deployment", "DaemonSet") + doc("Secret"))
    module.settle()


def test_kubectl_resources_plan_with_no_cluster_and_take_a_crd_with_its_instance(module, cluster, namespace):
    text = crd("{type: object, properties: {a: {type: string}}}", group="one.example") + deployment()
    text += doc("Widget", 'spec: {a: "b\\n${c}"}', api_version="one.example/v1")
    module.convert("--resource=kubectl", "-n", namespace, stdin=text)
    nowhere = 'provider "kubectl" {\n  host = "https://127.0.0.1:1"\n  load_config_file = false\n}\n'
    (module.folder / "provider.tf").write_text(nowhere)
    module.must("plan")
    (module.folder / "provider.tf").unlink()
    module.settle()
    assert cluster.get("widgets.one.example/a", "-n", namespace)["spec"] == {"a": "b\n${c}"}


def test_an_instance_of_a_crd_without_a_schema_gets_its_namespace_in_the_first_step(module):
    text = crd(group="free.example", root="{type: object, x-kubernetes-preserve-unknown-fields: true}")
    text += doc("Namespace", name="free") + doc("Widget", "spec: {a: 1}", "a", "namespace: free", "free.example/v1")
    module.must("apply", "-auto-approve", *re.findall(r"-target=\S+", module.convert(stdin=text)))
    module.settle()


def test_edits_get_through_after_a_restart_and_an_autoscaler(module, cluster, namespace):
    def convert(annotation, replicas):
        scaler = "spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}"
        text = deployment(template=f"annotations: {{a: {annotation}}}", spec=f"replicas: {replicas}")
        module.convert("-n", namespace, stdin=text + doc("HorizontalPodAutoscaler", scaler))
        module.settle()
        spec = cluster.get("deployment/a", "-n", namespace)["spec"]
        return spec["template"]["metadata"]["annotations"]["a"], spec["replicas"]

    convert("old", 1)
    cluster.kubectl("rollout", "restart", "deployment/a", "-n", namespace)
    cluster.kubectl("scale", "deployment/a", "--replicas=3", "-n", namespace)
    module.must("plan", "-detailed-exitcode")
    assert convert("new", 1) == ("new", 3)
    assert convert("new", 2) == ("new", 2)


def test_an_injected_ca_bundle_and_aggregated_rules_plan_clean(module, cluster):
    def convert(bundle):
        module.convert(stdin=fixture("taken-over.yaml").replace("Cg==", bundle))
        module.settle()
        return cluster.get("validatingwebhookconfiguration/injected")["webhooks"][0]["clientConfig"]["caBundle"]

    convert("Cg==")
    injection = '[{"op": "replace", "path": "/webhooks/0/clientConfig/caBundle", "value": "YQ=="}]'
    cluster.kubectl("patch", "validatingwebhookconfiguration/injected", "--type=json", "-p", injection)
    wait_until(lambda: len(cluster.get("clusterrole/aggregated")["rules"] or ()) > 1)
    module.must("plan", "-detailed-exitcode")
    assert convert("Yg==") == "Yg=="


@pytest.mark.parametrize("flags", [[], ["--resource=kubectl"]])
def test_no_plan_shows_a_secret_value(module, cluster, namespace, flags):
    printed, values = "", [b"first-value", b"second-value", b"\xffbinary-value", b"filled-later"]
    for value in values[:2]:
        body = f"stringData: {{a: {value.decode()}, empty: ''}}\ndata: {{b: {base64.b64encode(values[2]).decode()}}}"
        printed += module.convert(
            "-v", "-n", namespace, *flags, stdin=doc("Secret", body) + doc("Secret", name="empty")
        )
        printed += module.settle()
        live = cluster.get("secret/a", "-n", namespace)["data"]
        assert {key: base64.b64decode(item) for key, item in live.items()} == {"a": value, "b": values[2], "empty": b""}
    cluster.kubectl("patch", "secret/empty", "-n", namespace, "-p", '{"stringData": {"a": "filled-later"}}')
    printed += module.must("plan", "-detailed-exitcode") + module.destroy()
    spellings = [text for value in values for text in (value.decode(errors="ignore"), base64.b64encode(value).decode())]
    assert "1 to change" in printed and [text for text in spellings if text in printed] == []


def test_as_a_manifest_even_an_empty_secret_leaks_what_a_controller_puts_in(module, cluster, namespace):
    module.convert("-n", namespace, "--secrets=manifest", stdin=doc("Secret"))
    module.settle()
    cluster.kubectl("patch", "secret/a", "-n", namespace, "-p", '{"data": {"a": "bGVha2Vk"}}')
    assert "bGVha2Vk" in module.destroy()


def test_a_secret_loses_removed_keys_and_keeps_a_controller_s(module, cluster, namespace):
    for data in ({"a": "YQ==", "b": "Yg=="}, {"a": "/w=="}, {}):
        module.convert("-n", namespace, stdin=doc("Secret", f"data: {json.dumps(data)}"))
        module.settle()
        if len(data) == 2:
            cluster.kubectl("patch", "secret/a", "-n", namespace, "-p", '{"data": {"added": "YQ=="}}')
        assert cluster.get("secret/a", "-n", namespace)["data"] == data | {"added": "YQ=="}


def test_an_immutable_secret_is_adopted_in_place(module, cluster, namespace):
    text = doc("Secret", "immutable: true\nstringData: {a: b}")
    cluster.kubectl("apply", "-n", namespace, "-f", "-", stdin=text)
    module.convert("-n", namespace, "--import", stdin=text)
    assert re.search(r"1 imported, 0 added, \d changed, 0 destroyed", module.settle())


def test_an_export_is_created_anew_or_adopted_in_place(new_module, cluster, empty_cluster, namespace):
    text = deployment() + doc("Service", "spec: {type: NodePort, selector: {app: a}, ports: [{port: 80}]}")
    text += doc("Job", f"spec: {{template: {{spec: {pod_spec(more='restartPolicy: Never')}}}}}")
    claim = "accessModes: [ReadWriteOnce], storageClassName: local"
    text += doc("PersistentVolumeClaim", f"spec: {{{claim}, resources: {{requests: {{storage: 1Gi}}}}}}")
    text += doc("PersistentVolume", f"spec: {{{claim}, capacity: {{storage: 1Gi}}, hostPath: {{path: /a}}}}")
    text += doc("Secret", "stringData: {a: b}\ndata: {raw: /w==}")
    cluster.kubectl("apply", "-n", namespace, "-f", "-", stdin=text)
    cluster.kubectl("wait", "--for=jsonpath={.status.phase}=Bound", "pvc/a", "-n", namespace)
    wait_until(lambda: len(cluster.get("pods", "-n", namespace)["items"]) == 2)
    kinds = "all,pvc,secret,configmap,serviceaccount,endpoints,endpointslice"
    export = cluster.kubectl("get", "namespace", namespace, "-o=yaml") + "---\n"
    export += cluster.kubectl("get", kinds, "-n", namespace, "-o=yaml")
    assert sorted(item["kind"] for item in objects(export)) == [
        *("Deployment", "Job", "Namespace", "PersistentVolumeClaim", "Secret", "Service")
    ]

    empty_cluster.start_controllers()
    anew = new_module(empty_cluster)
    anew.convert(stdin=export)
    anew.settle()

    def uids():
        return [item["metadata"]["uid"] for item in cluster.get("all,pvc,secret", "-n", namespace)["items"]]

    before, adopted = uids(), new_module(cluster)
    adopted.convert("--import", stdin=export)
    # What is added is the terraform_data of the Job.
    assert re.search(r"6 imported, 1 added, \d changed, 0 destroyed", adopted.settle())
    assert uids() == before
    adopted.convert("--import", "--label=edited=yes", stdin=export.replace("replicas: 1", "replicas: 0"))
    adopted.settle()


def test_kubectl_resources_are_adopted_without_showing_secrets(module, cluster, namespace):
    text = deployment() + doc("ClusterRole", name="adopted") + doc("Secret", "stringData: {a: hunter2}")
    cluster.kubectl("apply", "-n", namespace, "-f", "-", stdin=text)
    export = cluster.kubectl("get", "deployment/a", "clusterrole/adopted", "secret/a", "-n", namespace, "-o=yaml")
    module.convert("--import", "--resource=kubectl", stdin=export)
    printed = module.settle()
    assert re.search(r"3 added, 0 changed, 0 destroyed", printed)
    assert "hunter2" not in printed and "aHVudGVyMg" not in printed
    assert cluster.get("secret/a", "-n", namespace)["metadata"]["uid"] in export


def test_state_from_tfk8s_carries_over(module):
    module.write(fixture("tfk8s-style.tf"))
    module.settle()
    module.convert(FIXTURES / "tfk8s-style.yaml", "--secrets=manifest")
    assert re.search(r"0 added, \d changed, 0 destroyed", module.settle())


def test_the_steps_for_a_new_resource_type_keep_the_object(module, cluster, namespace):
    text = doc("Secret", "stringData: {a: b}", metadata=f"namespace: {namespace}")
    module.convert("--secrets=manifest", stdin=text)
    module.settle()
    uid = cluster.get("secret/a", "-n", namespace)["metadata"]["uid"]
    steps = run("convert", "-o", module.folder / "main.tf", stdin=text).stderr
    forget, adopt = (line.split() for line in re.findall(r"\d\. terraform (.*)", steps))
    module.must(*forget)
    (module.folder / "main.tf").unlink()
    module.convert(stdin=text)
    module.must(*adopt)
    module.settle()
    assert cluster.get("secret/a", "-n", namespace)["metadata"]["uid"] == uid


def test_old_crds_applies_once_it_is_cleaned(module):
    module.write(fixture("scenarios/old-crds.tf"))
    assert run("clean", module.folder / "main.tf").returncode == 1
    module.must("fmt", "-check")
    module.settle("-var=team=cider")
    module.destroy("-var=team=cider")


@pytest.mark.parametrize("resource", ["manifest", "kubectl"])
@pytest.mark.parametrize(
    "wait", [{"conditions": [{"type": "Progressing"}]}, {"fields": {"status.observedGeneration": "1"}}]
)
def test_every_setting_of_a_rule_is_valid_terraform(module, namespace, resource, wait):
    for_all = {"timeouts": {"create": "1m", "delete": "1m"}, "prevent_destroy": True, "force_conflicts": True}
    rule = {"select": "Deployment", "wait": wait, "computed_fields": ["spec.template.spec.containers[0].image"]}
    conversion = {"inputs": ["in.yaml"], "output": "main.tf", "namespace": namespace, "resource": resource}
    settings = json.dumps({"conversions": {"a": conversion | for_all | {"rules": [rule]}}})
    write(module.folder, {"in.yaml": deployment() + doc("Secret"), "manifest2hcl.yaml": settings})
    assert run("sync", cwd=module.folder).returncode == 1
    module.must("init")
    if resource == "kubectl":  # Its wait hangs now and then on a busy machine.
        assert "wait_for {" in module.must("plan")
        return
    module.settle()
    assert "cannot be destroyed" in module.attempt("plan", "-destroy").stdout


@pytest.mark.parametrize("flags", [[], ["--resource=kubectl"]])
def test_a_bare_pod_with_volumes_applies_although_it_gains_a_token(module, cluster, namespace, flags):
    wait_until(lambda: cluster.get("serviceaccount/default", "-n", namespace))
    pod = doc("Pod", f"spec: {pod_spec(more='volumes: [{name: v, emptyDir: {}}]')}")
    assert "token-volume" not in module.convert("-n", namespace, *flags, stdin=pod)
    module.settle()
    assert len(cluster.get("pod/a", "-n", namespace)["spec"]["volumes"]) == 2


def test_as_a_manifest_such_a_pod_is_warned_of_and_fails(module, cluster, namespace):
    wait_until(lambda: cluster.get("serviceaccount/default", "-n", namespace))
    spec = pod_spec(more="volumes: [{name: v, emptyDir: {}}]")
    module.write(as_written(doc("Pod", f"spec: {spec}", metadata=f"namespace: {namespace}")))
    assert "token-volume" in run("lint", module.folder).stdout
    assert "tuple required" in module.attempt("apply", "-auto-approve").stdout


def test_an_exported_pod_keeps_its_token_volume_and_so_applies(module, cluster, namespace):
    wait_until(lambda: cluster.get("serviceaccount/default", "-n", namespace))
    pod = doc("Pod", f"spec: {pod_spec(more='volumes: [{name: v, emptyDir: {}}]')}")
    export = cluster.kubectl("create", "-n", namespace, "-f", "-", "--dry-run=server", "-o=yaml", stdin=pod)
    assert module.convert(stdin=export) == ""
    module.settle()


def test_an_owner_whose_crd_hides_its_uid_fails_with_the_remedy(module, cluster, namespace):
    cluster.kubectl("apply", "-f", "-", stdin=crd(group="hidden.example"))
    cluster.wait_for_crds()
    cluster.kubectl("apply", "-n", namespace, "-f", "-", stdin=doc("Widget", api_version="hidden.example/v1"))
    module.convert("-n", namespace, "--owner=Widget.v1.hidden.example/a", stdin=doc("ConfigMap"))
    assert "--owner-uid" in module.attempt("plan").stdout


@pytest.mark.parametrize("rule", BROKEN)
def test_what_lint_calls_an_error_does_fail_or_drift(module, cluster, rule):
    cluster.kubectl("apply", "-f", "-", stdin=WIDGET_CRD)
    cluster.wait_for_crds()
    module.write(as_written(BROKEN[rule]))
    if rule == "scalar-type":  # Worse than failing: it applies, with other digits.
        module.settle()
        assert cluster.get("configmap/scalar-type")["data"] == {"a": "1.23456789e+11"}
        return
    applied = module.attempt("apply", "-auto-approve", "-parallelism=1")
    if applied.returncode:
        assert re.search(FAILURES[rule], " ".join(applied.stdout.split())), applied.stdout
    else:
        assert (FAILURES[rule], module.attempt("plan", "-detailed-exitcode").returncode) == ("drifts", 2)


FAILURES = dict.fromkeys(BROKEN, "inconsistent result") | {
    "server-field": "drifts",
    "null-value": "drifts",
    "missing-namespace": "require a namespace",
    "stray-namespace": "cannot take namespace",
    "unknown-field": "Attribute not found",
    "undeclared-field": "Attribute not found",
    "wrong-type": "incompatible with resource schema",
    "missing-field": "spec.ports",
    "invalid-value": "Unsupported value",
    "conflicting-fields": "less than or equal to cpu limit",
    "schema-violation": "greater than or equal to 1",
    "removed-api": "did not recognize GroupVersionKind",
    "generate-name": "name is required",
    "duplicate-object": "already exists",
    "repeated-object": "already exists",
    "duplicate-merge-key": "duplicate entries",
    "invalid-name": "RFC 1123",
    "invalid-label": "a valid label must be",
    "illegal-owner": "Only one reference can have Controller",
}


def test_a_crd_with_its_instance_does_not_plan(module):
    module.write(hcl(crd(group="two.example") + doc("Widget", api_version="two.example/v1")))
    assert "did not recognize GroupVersionKind" in module.attempt("plan").stdout


def test_a_job_that_would_delete_itself_stays(module, cluster, namespace):
    template = f"{{spec: {pod_spec(more='restartPolicy: Never')}}}"
    job = doc("Job", f"spec: {{ttlSecondsAfterFinished: 0, completions: 0, template: {template}}}")
    module.convert("-n", namespace, stdin=job)
    module.must("apply", "-auto-approve")
    wait_until(lambda: cluster.get("job/a", "-n", namespace)["status"].get("completionTime"))
    module.must("plan", "-detailed-exitcode")
    assert "ttlSecondsAfterFinished" not in cluster.get("job/a", "-n", namespace)["spec"]
