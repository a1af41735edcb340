"""A Secret's values are hidden by where they go."""

import pytest

from tests.support import run, write

LOCALS = 'locals {\n  data = { password = "hunter2!" }\n}\n'


def resource(kind, data):
    metadata = '{ name = "a", namespace = "a", creationTimestamp = null }'
    manifest = f'{{ apiVersion = "v1", kind = "{kind}", metadata = {metadata},\n{data} }}'
    return f'resource "kubernetes_manifest" "a" {{ manifest = {manifest} }}\n'


@pytest.mark.parametrize(
    "data", ["local.data", 'yamldecode(file("${path.module}/a.yaml"))', 'yamldecode(file("${path.module}/bad.yaml"))']
)
def test_lint_shows_a_line_unless_it_goes_into_a_secret(tmp_path, data):
    write(tmp_path, {"locals.tf": LOCALS, "a.yaml": "password: hunter2!\n", "bad.yaml": "password: !hunter2\n"})
    shown = run("lint", write(tmp_path, {"main.tf": resource("ConfigMap", f"binaryData = {data}")})).stdout
    hidden = run("lint", write(tmp_path, {"main.tf": resource("Secret", f"data = {data}")})).stdout
    assert "hunter2" in shown
    assert "hunter2" not in hidden and ("a.yaml:1:" in hidden or "bad.yaml:1:" in hidden or "locals.tf:2:" in hidden)


@pytest.mark.parametrize("template", [None, "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ndata: ${data}\n"])
def test_the_arguments_of_a_template_are_hidden(tmp_path, template):
    call = 'templatefile("${path.module}/a.tftpl", { data = "hunter2" })'
    write(tmp_path, {"main.tf": f'resource "kubectl_manifest" "a" {{\n  yaml_body = {call}\n}}\n'})
    result = run("lint", write(tmp_path, {"a.tftpl": template} if template else {}))
    assert result.returncode == 1 and "hunter2" not in result.stdout


def test_a_diff_shows_no_local_beside_an_edit(tmp_path):
    write(tmp_path, {"main.tf": LOCALS + resource("ConfigMap", "data = {}")})
    diff = run("clean", "--diff", tmp_path).stdout
    assert "creationTimestamp" in diff and "hunter2" not in diff
