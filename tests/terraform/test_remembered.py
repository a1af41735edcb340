"""What format 2 said in English still counts."""

import pytest

from manifest2hcl.terraform.remembered import remembered_in
from tests.support import FIXTURES, blocks, doc, fixture, write

INPUT = fixture("format-2/input.yml")


@pytest.mark.parametrize(
    ("file", "name", "expected"),
    [
        ("typed", "role_reader", {"asked": "typed"}),
        ("typed", "configmap_settings_5h7k9m2t4b", {"renamed": True}),
        ("typed", "deployment_web", {"inherited": ["token", "containers[0]"]}),
        ("typed", "job_once", {"inherited": ["containers"]}),
        ("handed-over", "new_service_web", {"shared": True}),
        ("adopted", "configmap_settings_5h7k9m2t4b", {"shared": True}),
        ("computed", "widget_a_a", {"computed": ["spec"]}),
    ],
)
def test_each_sentence_is_migrated(file, name, expected):
    found = blocks(fixture(f"format-2/{file}.tf"), "resource")
    assert remembered_in(next(block for block in found if block.labels[1] == name).comments) == expected


@pytest.mark.parametrize(
    ("file", "text", "flags"),
    [
        ("typed", INPUT, ["-n", "stored", "--resource=typed"]),
        ("handed-over", INPUT, ["-n", "stored", "--name-template=new_{{ default }}"]),
        ("adopted", INPUT, ["-n", "adopted", "--include=ConfigMap", "--import"]),
        ("computed", doc("Widget", "spec: {a: 1, b: {c: 1}}", metadata="namespace: a"), []),
    ],
)
def test_regenerating_keeps_every_address_and_workaround(convert, tmp_path, file, text, flags):
    def essence(output):
        resources = {block.labels: block.values() for block in blocks(output, "resource")}
        kept = ("computed_fields", "field_manager", "input", "spec")
        ends = [(block.type, block.attributes.get("from"), block.attributes.get("to")) for block in blocks(output)]
        return {labels: list(map(values.get, kept)) for labels, values in resources.items()}, set(ends)

    old = (FIXTURES / f"format-2/{file}.tf").read_text()
    write(tmp_path, {"out.tf": old})
    result = convert(text, *flags)
    assert result.returncode == 0 and "warning" not in result.stderr
    (before, old_ends), (after, new_ends) = essence(old), essence(result.output)
    assert before == after and old_ends <= new_ends and convert(text, *flags, "--check").returncode == 0
