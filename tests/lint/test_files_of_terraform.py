"""`clean` on files that Terraform reads, and whether `lint` promises what it does."""

import json

import pytest

from tests.support import as_written, deployment, run, write

QUOTA = "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: a, creationTimestamp: null}\nspec: {hard: {cpu: 0.5}}\n"
PATH = '"${path.module}/k8s/a.yaml"'
DECODED = f"yamldecode(file({PATH}))"


def resource(body, kind="kubernetes_manifest", name="a"):
    return f'resource "{kind}" "{name}" {{\n{body}\n}}\n'


def kubectl(body):
    return resource(body, "kubectl_manifest")


def is_cleaned(folder, *arguments):
    assert "Traceback" not in run("clean", *arguments, cwd=folder).stderr
    return (folder / "k8s/a.yaml").read_text() != QUOTA


def fixable(folder, path="."):
    findings = json.loads(run("lint", "--output-format=json", path, cwd=folder).stdout)
    return {item["rule"] for item in findings if item["fixable"]}


CHANGING = {
    "replace": kubectl(f'yaml_body = replace(file({PATH}), "a", "b")'),
    "template": kubectl(f"yaml_body = templatefile({PATH}, {{}})"),
    "joined": kubectl(f'yaml_body = "${{file({PATH})}}x: 1"'),
    "namespace": kubectl(f'yaml_body = file({PATH})\noverride_namespace = "b"'),
    "text as key": kubectl(f"for_each = toset([file({PATH})])\nyaml_body = each.value"),
    "merge": resource(f"manifest = merge({DECODED}, {{ x = 1 }})"),
    "also changed": resource("manifest = local.a")
    + resource("manifest = merge(local.a, var.b)", name="b")
    + f"locals {{ a = {DECODED} }}",
    "other block": resource(f"manifest = {DECODED}") + f'output "a" {{ value = filesha256({PATH}) }}',
    "unknown name": kubectl('yaml_body = upper(file("${path.module}/k8s/${var.a}.yaml"))'),
    "unknown loop": f'module "a" {{ values = [for a in var.a : file({PATH})] }}',
    "data source": 'data "kubectl_path_documents" "a" { pattern = "${path.module}/k8s/*.yaml" }',
}


@pytest.mark.parametrize("text", CHANGING.values(), ids=CHANGING)
def test_a_file_that_terraform_changes_is_left_alone(tmp_path, text):
    write(tmp_path, {"main.tf": text, "k8s/a.yaml": QUOTA})
    assert not fixable(tmp_path)
    assert not is_cleaned(tmp_path, "--all", ".")
    assert not is_cleaned(tmp_path, "--all", "k8s/a.yaml")


@pytest.mark.parametrize(
    ("text", "by_default"),
    [
        (resource(f"manifest = {DECODED}"), True),
        (resource(f'manifest = {DECODED}\ncomputed_fields = ["spec"]'), False),
        (kubectl(f"yaml_body = file({PATH})"), False),
        ('output "a" { value = file("${path.module}/other.yaml") }', True),
    ],
)
def test_a_file_of_whole_objects_is_mended_but_by_default_only_if_it_fails(tmp_path, text, by_default):
    write(tmp_path, {"main.tf": text, "k8s/a.yaml": QUOTA})
    assert is_cleaned(tmp_path, ".") == by_default
    assert is_cleaned(tmp_path, "--all", ".")


def test_plain_clean_keeps_the_numbers_that_yamldecode_gives(tmp_path):
    text = QUOTA.replace("name: a,", "name: a, labels: {a: 0644},").replace("0.5", "0.5, pods: 010")
    write(tmp_path, {"main.tf": resource(f"manifest = {DECODED}"), "k8s/a.yaml": text})
    run("clean", ".", cwd=tmp_path)
    cleaned = (tmp_path / "k8s/a.yaml").read_text()
    assert "500m" in cleaned and "{a: 0644}" in cleaned and "pods: 010" in cleaned


@pytest.mark.parametrize("is_in_local", [False, True])
def test_lint_calls_a_trap_fixable_if_clean_cures_it(tmp_path, is_in_local):
    text = as_written(deployment(metadata="namespace: NAMESPACE", container="ports: [{containerPort: 80}]"))
    text = text.replace('"NAMESPACE"', "local.namespace") + 'locals { namespace = "a" }\n'
    if is_in_local:
        text = text.replace('resource "kubernetes_manifest" "a0"', "locals") + resource("manifest = local.manifest")
    write(tmp_path, {"main.tf": text})
    assert "sticky-default" in run("lint", ".", cwd=tmp_path).stdout
    assert ("sticky-default" in fixable(tmp_path)) != is_in_local
    run("clean", "--all", ".", cwd=tmp_path)
    assert ("sticky-default" in run("lint", ".", cwd=tmp_path).stdout) == is_in_local


@pytest.mark.parametrize(("hard", "expected"), [("{ cpu = 0.5 }", {"quantity-form"}), ("merge({ cpu = 0.5 })", set())])
def test_a_value_is_fixable_only_where_it_is_written_in_the_resource(tmp_path, hard, expected):
    metadata = '{ name = "a", namespace = local.namespace }'
    manifest = f'{{ apiVersion = "v1", kind = "ResourceQuota", metadata = {metadata}, spec = {{ hard = {hard} }} }}'
    write(tmp_path, {"main.tf": resource(f"manifest = {manifest}") + 'locals { namespace = "a" }'})
    assert fixable(tmp_path) == expected
    assert run("clean", ".", cwd=tmp_path).returncode == len(expected)
