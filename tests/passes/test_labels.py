import json
import re

import pytest

from tests.support import deployment, doc, fixture, hcl, only, refusal, run, write

BOTTLER = fixture("apply/label-patch-selector.yaml")


@pytest.mark.parametrize("before", ["{}", "null", "{team: db}"])
def test_sets_the_label(before):
    item = only(doc("Pod", metadata=f"labels: {before}"), labels={"team": "web"})
    assert item["metadata"]["labels"] == {"team": "web"}


def test_flags_set_and_remove():
    text = doc("Pod", metadata="labels: {a: b}, annotations: {c: d}")
    result = run("convert", "--to=json", "--label", "a-", "--annotation", "e=f=g-", stdin=text)
    assert json.loads(result.stdout)["items"][0]["metadata"] == {"name": "a", "annotations": {"c": "d", "e": "f=g-"}}


@pytest.mark.parametrize("on_request", [False, True])
def test_pod_templates_change_only_on_request_and_selectors_never(on_request):
    item = only(BOTTLER, labels={"team": "cider"}, pod_templates=on_request)
    assert item["metadata"]["labels"] == {"app": "bottler", "team": "cider"}
    assert ("team" in item["spec"]["template"]["metadata"]["labels"]) == on_request
    assert item["spec"]["selector"] == {"matchLabels": {"app": "bottler"}}


@pytest.mark.parametrize("value", ["other", None])
def test_a_pod_label_that_the_selector_needs_cannot_change(value):
    assert "selector" in refusal(BOTTLER, labels={"app": value}, pod_templates=True)


@pytest.mark.parametrize("labels", [{"a b": "c"}, {"a": "b c"}, {"a": "b" * 64}, {"A/b": "c"}, {"a/b/c": "d"}])
def test_keys_and_values_are_checked(labels):
    assert "invalid-setting" in refusal(doc("Pod"), labels=labels)


def test_a_patch_merges_into_its_target_and_null_removes():
    patch = doc(
        "Deployment", "spec: {template: {metadata: {annotations: {t: u}}}}", metadata="labels: {a: null, v: 1.10}"
    )
    item = only(deployment(metadata="labels: {a: b}"), patches=patch)
    assert (item["metadata"]["labels"], item["spec"]["template"]["metadata"]["annotations"]) == (
        {"v": "1.10"},
        {"t": "u"},
    )


def test_each_outside_key_has_its_own_resource_and_manager():
    long_key = f"{'a' * 60}.{'b' * 60}.example/c"
    metadata = f"labels: {{a.b: c, a-b: c, {long_key}1: c, {long_key}2: c}}, annotations: {{a.b: c}}"
    text = hcl(
        "", patches=doc("Deployment", "spec: {template: {metadata: {annotations: {a.b: c}}}}", metadata=metadata)
    )
    managers = set(re.findall(r'field_manager = "(.*)"', text))
    assert len(managers) == len(set(re.findall(r"^resource .*", text, re.M))) == 6
    assert max(map(len, managers)) <= 128 and "template_annotations" in text


@pytest.mark.parametrize(
    ("patch", "options"),
    [
        (doc("Namespace", metadata="labels: {a: null}"), {}),
        (doc("Deployment", "spec: {template: {metadata: {labels: {a: b}}}}"), {}),
        (doc("Deployment", "spec: {replicas: 1}"), {}),
        (doc("Namespace", metadata="labels: {a: b}"), {"to": "yaml"}),
    ],
)
def test_a_patch_that_cannot_be_carried_out_is_refused(patch, options):
    assert "inexpressible" in refusal(doc("Pod"), patches=patch, **options)


def test_a_patch_keeps_its_address_when_a_similar_key_joins_it():
    alone = hcl("", patches=doc("Namespace", metadata="labels: {a.b: c}"))
    assert hcl("", patches=doc("Namespace", metadata="labels: {a.b: c, a-b: d}")).startswith(alone)


def test_with_a_patch_standard_input_is_read_only_for_a_dash(tmp_path):
    patch = write(tmp_path, {"p.yaml": fixture("scenarios/system-namespace.patch.yaml")}) / "p.yaml"
    assert "kubernetes_manifest" not in run("convert", "--patch", patch, stdin=doc("Pod")).stdout
    assert "kubernetes_manifest" in run("convert", "--patch", patch, "-", stdin=doc("Pod")).stdout
    assert [run("convert", "--patch", patch, "-", stdin=text).returncode for text in ("", "---\n")] == [2, 2]


def test_a_patch_in_the_input_folder_is_not_also_an_object(tmp_path):
    write(tmp_path, {"p.yaml": fixture("scenarios/system-namespace.patch.yaml"), "a.yaml": doc("Pod")})
    assert run("convert", ".", "--patch", "p.yaml", cwd=tmp_path).stdout.count('"kubernetes_manifest"') == 1
