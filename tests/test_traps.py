"""lint and clean --all on the traps of hand-written resources."""

import re

import pytest

from manifest2hcl import api
from manifest2hcl.hcl.reader import read_blocks
from tests.support import ROOT, as_written, crd, doc, fixture, found_rules, pod_spec
from tests.test_clean import cleaned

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


@pytest.mark.parametrize("text", [SERVICE, JOB, AGENT, as_written(fixture("upgrades/new.yaml"))])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_clean_all_mends_them_and_once_is_enough(text, newline):
    working = cleaned(text.replace("\n", newline), "a.tf", everything=False)
    assert traps(working) == traps(text) != set()
    mended = cleaned(working, "a.tf")
    assert api.lint(mended, name="a.tf", ignore=["crd-with-instance"]) == [] and cleaned(mended, "a.tf") == mended
    assert mended.count("\n") == mended.count(newline)


@pytest.mark.parametrize(
    ("text", "rule", "mark"), [(JOB, "immutable-trap", "input = "), (AGENT, "allocation-trap", "revision-")]
)
@pytest.mark.parametrize("image", ['"other:2"', "var.image"])
def test_a_digest_is_renewed_after_an_edit(text, rule, mark, image):
    before = cleaned(text, "a.tf")
    edited = before.replace('"press"', image)
    assert traps(edited) == {rule}
    after = cleaned(edited, "a.tf")
    [old], [new] = (re.findall(f"{mark}.*", version) for version in (before, after))
    assert old != new and ("var.image" in new) == (image == "var.image") and traps(after) == set()


@pytest.mark.parametrize(
    "lifecycle", ["{}", "{ create_before_destroy = false }", "{\n    # why\n    ignore_changes = []\n  }"]
)
def test_a_trigger_joins_the_lifecycle_that_is_there(lifecycle):
    text = beside(JOB, f"\n  lifecycle {lifecycle}")
    [old], [new, trigger] = read_blocks(text), read_blocks(cleaned(text, "a.tf"))
    [block] = new.blocks
    assert block.attributes.pop("replace_triggered_by")[0].code == ".".join(trigger.labels)
    assert block.attributes == old.blocks[0].attributes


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


def test_one_trigger_is_not_added_to_many_instances():
    text = beside(JOB, "  count = 2")
    assert traps(text) == {"immutable-trap"} and cleaned(text, "a.tf") == text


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
    text = re.sub(r"metadata = \{[^}]*\}", 'metadata = { name = "a", namespace = "shop" }', AGENT, count=1)
    assert re.search(r'= \{ name = "a", namespace = "shop", annotations = \{ .* = null \} \}\n', cleaned(text, "a.tf"))


@pytest.mark.parametrize("labels", ["", '"a" "b"'])
def test_a_resource_with_the_wrong_number_of_labels_is_left_to_terraform(labels):
    text = re.sub(r'(?<="kubernetes_manifest" )"\w+"', labels, JOB)
    assert text != JOB and cleaned(text, "a.tf") == text


def test_a_port_without_a_number_gets_no_target_port():
    assert "targetPort" not in cleaned(SERVICE.replace("port = 80", 'name = "web"'), "a.tf")
