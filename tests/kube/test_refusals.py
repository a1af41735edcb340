"""lint finds what a server refuses, and nothing else."""

import json
import random

import pytest

from devtools.agreement import changed, paths
from manifest2hcl import api
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.values import dig
from manifest2hcl.hcl.writer import write_value
from tests.refused import ACCEPTED, REFUSED
from tests.support import doc, notices, objects, pod_spec, reported_as, run, write


def errors(text, **options):
    return [item for item in api.lint(text, **options) if item["severity"] == "error"]


@pytest.mark.parametrize(("rule", "path", "text"), REFUSED, ids=[f"{rule} {path}" for rule, path, _ in REFUSED])
def test_finds_the_one_fault(rule, path, text):
    [found] = errors(text)
    assert found["rule"] == reported_as(rule) and found["message"].startswith(f"{path} ")


@pytest.mark.parametrize("text", ACCEPTED, ids=range(len(ACCEPTED)))
def test_passes_what_is_valid(text):
    assert errors(text) == []


@pytest.mark.parametrize("text", ACCEPTED[:-1], ids=range(len(ACCEPTED) - 1))
def test_an_expression_may_stand_for_any_value(text):
    [body] = objects(text, namespace="default")
    for path in paths(body):
        live = json.loads(json.dumps(body))
        dig(live, *path[:-1])[path[-1]] = Expression.of("var.anything")
        resource = f'resource "kubernetes_manifest" "a" {{\n  manifest = {write_value(live, "  ")}\n}}\n'
        found = [item for item in errors(resource, name="main.tf") if item["rule"] != "missing-computed-field"]
        assert found == [], path


def test_no_shape_of_input_breaks_a_check():
    chance = random.Random(1)
    for body in [objects(text)[0] for text in [*ACCEPTED, *(text for _, _, text in REFUSED)]]:
        for _ in range(10):
            assert isinstance(api.lint(json.dumps(changed(body, chance)[1])), list)


def test_a_header_alone_may_be_a_patch():
    [found] = api.lint(doc("Deployment", metadata="namespace: a, labels: {team: web}"))
    assert (found["rule"], found["severity"]) == ("missing-field", "warning")


def test_a_name_of_an_unknown_kind_is_no_error():
    assert errors(doc("Widget", name="Platform_Admins")) == []


def test_convert_warns_of_a_wrong_value_with_the_nearest():
    assert "Did you mean LoadBalancer?" in notices(doc("Service", "spec: {type: Loadbalancer, ports: [{port: 80}]}"))


@pytest.mark.parametrize(
    ("text", "version", "rules"),
    [
        (doc("Pod", f"spec: {pod_spec(more='hostUsers: false')}"), "1.32", ["feature-gate"]),
        (doc("Pod", f"spec: {pod_spec(more='hostUsers: false')}"), "1.33", []),
        (doc("Service", "spec: {clusterIP: None, trafficDistribution: PreferClose}"), "1.29", ["unknown-field"]),
        (doc("ValidatingAdmissionPolicy"), "1.29", ["newer-api"]),
        (doc("ValidatingAdmissionPolicy"), "1.30", []),
        (doc("FlowSchema", api_version="flowcontrol.apiserver.k8s.io/v1beta3"), "1.31", []),
        (doc("FlowSchema", api_version="flowcontrol.apiserver.k8s.io/v1beta3"), "1.32", ["removed-api"]),
    ],
)
def test_the_named_version_decides(text, version, rules):
    found = api.lint(text, kubernetes_version=version, ignore=["missing-namespace"])
    assert [item["rule"] for item in found] == rules
    assert all(rule in notices(text, kubernetes_version=version) for rule in rules)


def test_a_kustomization_may_complete_an_object(tmp_path):
    base = doc("Deployment", f"spec: {{template: {{spec: {pod_spec('volumeMounts: [{name: a, mountPath: /a}]')}}}}}")
    assert run("lint", write(tmp_path, {"a.yaml": base})).returncode == 1
    write(tmp_path, {"kustomization.yaml": "resources: [a.yaml]\ncommonLabels: {app: a}\npatches: [{path: b.yaml}]"})
    assert run("lint", tmp_path).returncode == 0
