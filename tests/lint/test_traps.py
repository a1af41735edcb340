"""lint and clean --all on the traps of hand-written resources."""

import re

import pytest

from manifest2hcl import api
from manifest2hcl.hcl.reader import read_blocks
from tests.edit.test_clean import cleaned
from tests.support import ROOT, as_written, crd, doc, fixture, found_rules, pod_spec

HERE = "namespace: shop"
TRAPS = {"sticky-default", "allocation-trap", "immutable-trap"}
_POD = pod_spec("imagePullPolicy: Always", "restartPolicy: Never")
SERVICE = as_written(doc("Service", "spec: {type: NodePort, ports: [{port: 80}]}", metadata=HERE))
JOB = as_written(doc("Job", f"spec: {{template: {{spec: {_POD}}}}}", metadata=HERE))
_TEMPLATE = f"{{metadata: {{labels: {{a: b}}}}, spec: {pod_spec()}}}"
_SPEC = f"spec: {{selector: {{matchLabels: {{a: b}}}}, template: {_TEMPLATE}}}"
AGENT = as_written(doc("DaemonSet", _SPEC, metadata=HERE, api_version="apps/v1"))


def traps(text):
    return TRAPS.intersection(found_rules(text, name="a.tf"))


def beside(text, lines):
    return text.removesuffix("}\n") + f"{lines}\n}}\n"


def test_a_service_gets_its_defaults_and_a_null_node_port():
    assert traps(SERVICE) == {"sticky-default", "allocation-trap"}
    [block] = read_blocks(cleaned(SERVICE, "a.tf"))
    assert block.attributes["manifest"]["spec"]["ports"] == [{"port": 80, "targetPort": 80, "nodePort": None}]
    assert block.attributes["computed_fields"] == ["metadata.annotations", "metadata.labels", "spec.ports"]


@pytest.mark.parametrize("text", [SERVICE, as_written(fixture("upgrades/new.yaml"))])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_clean_all_mends_them_and_once_is_enough(text, newline):
    working = cleaned(text.replace("\n", newline), "a.tf", everything=False)
    assert traps(working) == traps(text) != set()
    mended = cleaned(working, "a.tf")
    assert not any(item["fixable"] for item in api.lint(mended, name="a.tf")) and cleaned(mended, "a.tf") == mended
    assert mended.count("\n") == mended.count(newline)


@pytest.mark.parametrize(
    "text",
    [
        beside(SERVICE, '  computed_fields = ["spec"]'),
        beside(SERVICE, "  computed_fields = local.computed"),
        beside(JOB, "  lifecycle {\n    replace_triggered_by = [terraform_data.own]\n  }"),
        "# manifest2hcl: ignore-document[immutable-trap]\n" + JOB,
    ],
)
def test_what_its_author_has_seen_to_is_no_trap(text):
    assert traps(text) == set() and cleaned(text, "a.tf") == text


@pytest.mark.parametrize(("text", "rule"), [(JOB, "immutable-trap"), (AGENT, "allocation-trap")])
def test_clean_writes_no_digest_since_it_would_go_stale(text, rule):
    mended = cleaned(text, "a.tf")
    assert traps(mended) == {rule} and "revision-" not in mended and "terraform_data" not in mended


def test_our_own_output_has_no_trap():
    outputs = list(ROOT.glob("tests/golden/**/*.tf"))
    assert outputs and {path.name for path in outputs if traps(path.read_text())} == set()


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (fixture("custom/tekton-single-task.yaml"), ("cannot-carry", "warning")),
        (
            crd(root="{type: object, properties: {status: {type: string}}}")
            + doc("Widget", "status: a", metadata=HERE),
            ("server-field", "error"),
        ),
    ],
)
def test_what_the_provider_cannot_carry_is_reported(text, found):
    assert found in [(item["rule"], item["severity"]) for item in api.lint(as_written(text), name="a.tf")]


def test_a_member_added_to_a_mapping_on_one_line_stays_on_that_line():
    text = re.sub(r"ports = \[[^]]*\]", "ports = [{ port = 80 }]", SERVICE)
    assert "[{ port = 80, targetPort = 80, nodePort = null }]" in cleaned(text, "a.tf")


@pytest.mark.parametrize("labels", ["", '"a" "b"'])
def test_a_resource_with_the_wrong_number_of_labels_is_left_to_terraform(labels):
    text = re.sub(r'(?<="kubernetes_manifest" )"\w+"', labels, JOB)
    assert text != JOB and cleaned(text, "a.tf") == text


def test_a_port_without_a_number_gets_no_target_port():
    assert "targetPort" not in cleaned(SERVICE.replace("port = 80", 'name = "web"'), "a.tf")
