"""Plans, and what only looks like one."""

import json

import pytest

from tests.support import fixture, run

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
