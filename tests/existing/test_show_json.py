"""Plans, and what only looks like one."""

import json
import zipfile

import pytest

from tests.support import doc, fixture, run

STREAM = '{"@level":"info","@message":"Terraform 1.15.5","@module":"terraform.ui","type":"version"}\n' * 2
RAW_STATE = '{"version": 4, "terraform_version": "1.15.5", "serial": 1, "lineage": "a", "resources": []}'


def plan_with(**keys):
    return json.dumps(json.loads(fixture("shown/plan.json")) | keys)


@pytest.mark.parametrize("command", [["lint", "-"], ["convert", "--to=yaml"]])
@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (STREAM, "the log of a run"),
        (RAW_STATE, "a raw state"),
        (plan_with(errored=True), "ended in an error"),
        (plan_with(complete=False), "is incomplete"),
    ],
    ids=["stream", "state", "errored", "targeted"],
)
def test_nothing_passes_unread(command, text, problem):
    result = run(*command, stdin=text)
    said = result.stdout + result.stderr
    assert result.returncode == 2 and problem in said and "terraform show -json" in said


def service_plan(unknown, written):
    after = {"metadata": [{"name": "a", "namespace": "b", "labels": None}], "spec": [{"type": "ClusterIP"}]}
    change = {"after": after, "after_unknown": {"id": True, "spec": [dict.fromkeys(unknown, True)]}}
    resource = {"mode": "managed", "type": "kubernetes_service_v1", "name": "a"}
    block = resource | {"address": "kubernetes_service_v1.a", "expressions": {"spec": [written]}}
    plan = {
        "format_version": "1.2",
        "terraform_version": "1.15.5",
        "planned_values": {},
        "resource_changes": [resource | {"address": 'module.m["x"].kubernetes_service_v1.a[0]', "change": change}],
        "configuration": {"root_module": {"module_calls": {"m": {"module": {"resources": [block]}}}}},
    }
    return run("convert", "--to=yaml", stdin=json.dumps(plan))


def test_what_the_server_will_choose_is_left_out():
    result = service_plan(["cluster_ip", "session_affinity_config"], {})
    assert "kind: Service" in result.stdout and "clusterIP" not in result.stdout


@pytest.mark.parametrize(
    ("unknown", "written", "field"),
    [("cluster_ip", {"cluster_ip": {"references": ["a.b"]}}, "clusterIP"), ("port", {}, "ports")],
    ids=["set", "dynamic"],
)
def test_what_the_configuration_will_give_is_not(unknown, written, field):
    assert f"spec.{field} is known only after the apply" in service_plan([unknown], written).stderr


def state_of(kind, values, sensitive):
    resource = {"mode": "managed", "type": kind, "name": "a", "address": f"{kind}.a", "values": values}
    module = {"resources": [resource | {"sensitive_values": sensitive}, resource | {"mode": "data", "values": {}}]}
    return json.dumps({"format_version": "1.0", "terraform_version": "1.15.5", "values": {"root_module": module}})


@pytest.mark.parametrize("is_sensitive", [True, False])
@pytest.mark.parametrize("kind", ["kubernetes_service_v1", "kubectl_manifest"])
def test_what_a_resource_marks_as_sensitive_stays_out_of_messages(kind, is_sensitive):
    if kind == "kubectl_manifest":
        text = doc("Service", "spec: {ports: [{port: 80}], type: hunter2}")
        values, marks = {"yaml_body": text, "sensitive_fields": ["spec.type"] * is_sensitive}, {"yaml_body": True}
    else:
        values = {"id": "a", "metadata": [{"name": "a"}], "spec": [{"type": "hunter2", "port": [{"port": 80}]}]}
        marks = {"spec": [{"type": is_sensitive}]}
    said = run("lint", "-", stdin=state_of(kind, values, marks)).stdout
    assert "spec.type" in said and ("which is sensitive" in said) == is_sensitive
    assert "could not be checked" not in said


def test_a_resource_whose_object_is_not_there_is_counted():
    said = run("lint", "-", stdin=state_of("kubectl_manifest", {"yaml_body": "a: ["}, {})).stdout
    assert "1 resource could not be checked" in said


@pytest.mark.parametrize("command", ["lint", "convert"])
def test_a_saved_plan_is_not_passed_over(tmp_path, command):
    with zipfile.ZipFile(tmp_path / "plan", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("tfplan", bytes(range(256)))
    result = run(command, tmp_path / "plan")
    assert result.returncode != 0 and "terraform show -json" in result.stdout + result.stderr
