"""Which resources and instances a folder has, by the rules of Terraform and OpenTofu."""

import json

import pytest

from manifest2hcl.core.model import Source
from manifest2hcl.existing.held_objects import TerraformObjects
from manifest2hcl.existing.plain import make_plain
from manifest2hcl.kube.catalog import Catalog
from tests.support import doc, run, write


def config_map(name="a", data="{}", more="", label="a"):
    metadata = f'{{ name = "{name}", namespace = "n" }}'
    manifest = f'apiVersion = "v1", kind = "ConfigMap", metadata = {metadata}, data = {data}'
    return f'resource "kubernetes_manifest" "{label}" {{\nmanifest = {{ {manifest} }}\n{more}\n}}\n'


def override(body):
    return f'resource "kubernetes_manifest" "a" {{\n{body}\n}}\n'


def converted(folder, files, *paths):
    """The objects, or None if the run stops."""
    result = run("convert", *(paths or ["."]), "--to=json", cwd=write(folder, files))
    assert "Traceback" not in result.stderr
    return json.loads(result.stdout)["items"] if result.stdout else None


def errors(folder, files):
    result = run("lint", "--output-format=json", ".", cwd=write(folder, files))
    return [(item["rule"], item["file"]) for item in json.loads(result.stdout) if item["severity"] == "error"]


@pytest.mark.parametrize(
    ("more", "name", "names"),
    [
        ("count = 2", "a${count.index}", ["a0", "a1"]),
        ("count = 0", "a", []),
        ('for_each = toset(["b", "a"])', "${each.key}${each.value}", ["aa", "bb"]),
        ('for_each = { a = "x" }', "${each.key}${each.value}", ["ax"]),
        ("lifecycle {\nenabled = false\n}", "a", []),
        ("lifecycle {\nenabled = true\n}", "a", ["a"]),
        ("lifecycle {\nenabled = var.on\n}", "a", None),
        ("count = var.on ? 1 : 0", "a", None),
        ('for_each = ["a"]', "a", None),
        ("for_each = { (var.a) = 1, b = 2 }", "a${each.value}", None),
    ],
)
def test_instances(tmp_path, more, name, names):
    found = converted(tmp_path, {"main.tofu": config_map(name, more=more) + config_map("z", label="z")})
    assert (found and [item["metadata"]["name"] for item in found[:-1]]) == names


@pytest.mark.parametrize("paths", [["."], ["main.tf"], ["a_override.tf"]])
def test_override_files_apply_in_the_order_of_their_names(tmp_path, paths):
    files = {
        "main.tf": config_map("base") + 'locals { v = "base" }',
        "a_override.tf": config_map("first", more="count = 2") + 'locals { v = "overridden" }',
        "override.tf": config_map("last${count.index}", "{ v = local.v }"),
    }
    found = [(item["metadata"]["name"], item["data"]) for item in converted(tmp_path, files, *paths)]
    assert found == [("last0", {"v": "overridden"}), ("last1", {"v": "overridden"})]


def test_an_override_replaces_nested_blocks_but_merges_lifecycle(tmp_path):
    service = 'resource "kubernetes_service_v1" "a" {\n%s\nspec {\nport {\nport = %d\n}\n}\n}\n'
    files = {
        "main.tofu": service % ('metadata {\nname = "a"\n}', 80) + config_map(more="lifecycle {\nenabled = false\n}"),
        "override.tofu": service % ("", 8080) + override("lifecycle {\nprevent_destroy = true\n}"),
    }
    [found] = converted(tmp_path, files)
    assert [port["port"] for port in found["spec"]["ports"]] == [8080]
    assert errors(tmp_path, {}) == []


def test_an_overridden_switch_is_unknown(tmp_path):
    files = {"main.tofu": config_map(), "override.tofu": override("lifecycle {\nenabled = true\n}")}
    assert converted(tmp_path, files) is None


def test_an_override_of_nothing_stops_the_run(tmp_path):
    assert converted(tmp_path, {"main.tf": config_map(label="b"), "override.tf": config_map("b")}) is None


def test_a_tofu_file_replaces_its_twin_and_lint_checks_both(tmp_path):
    files = {f"main.{tool}": config_map("A", f'{{ tool = "{tool}" }}') for tool in ("tf", "tofu")}
    assert "duplicate-object" not in run("lint", write(tmp_path, files)).stdout
    assert errors(tmp_path, files) == [("invalid-value", "main.tf"), ("invalid-value", "main.tofu")]
    files = {name: text.replace('"A"', '"a"') for name, text in files.items()}
    assert [item["data"]["tool"] for item in converted(tmp_path, files)] == ["tofu"]
    assert [item["data"]["tool"] for item in converted(tmp_path, files, "main.tf")] == ["tf"]


@pytest.mark.parametrize(("more", "expected"), [("lifecycle {\nenabled = var.on\n}", 0), ("", 1)])
def test_resources_that_may_be_off_are_no_duplicates(tmp_path, more, expected):
    text = "".join(config_map(data=f'{{ a = "{label}" }}', more=more, label=label) for label in "ab")
    assert run("lint", write(tmp_path, {"main.tf": text})).stdout.count("[duplicate-object]") == expected


@pytest.mark.parametrize("text", ["a: 1\n---\n", "---\n# a\n---\na: 1\n", "<<: [{a: b}]\n", "a: !Ref b\n", ""])
@pytest.mark.parametrize("function", ["file(%s)", "templatefile(%s, {})"])
def test_what_yamldecode_refuses_is_an_error(tmp_path, text, function):
    call = function % '"${path.module}/a.yaml"'
    files = {"main.tf": override(f"manifest = yamldecode({call})"), "a.yaml": text}
    assert errors(tmp_path, files) == [("undecodable-file", "a.yaml")]


@pytest.mark.parametrize("code", ['try(file("%s"), "")', 'true ? "" : file("%s")', 'can(file("%s"))'])
def test_a_missing_file_is_no_error_where_terraform_does_not_mind(tmp_path, code):
    assert errors(tmp_path, {"main.tf": config_map(data=f"{{ a = {code % '${path.module}/absent'} }}")}) == []


def test_fileset_follows_links_and_a_loop_is_unknown(tmp_path):
    text = config_map('${each.key == "link/a.txt" ? "yes" : "no"}', more='for_each = fileset("k", "**/*.txt")')
    write(tmp_path, {"main.tf": text, "shared/a.txt": "", "k/b.md": ""})
    (tmp_path / "k/link").symlink_to("../shared")
    assert [item["metadata"]["name"] for item in converted(tmp_path, {}, "main.tf")] == ["yes"]
    (tmp_path / "k/loop").symlink_to(".")
    assert converted(tmp_path, {}, "main.tf") is None


def test_a_large_file_is_split_once_for_all_instances(tmp_path):
    """Splitting it for each would exhaust the budget, and leave the resource unchecked."""
    text = "---".join(f"\napiVersion: v1\nkind: Namespace\nmetadata: {{name: n{number}}}\n" for number in range(1500))
    body = 'count = 1500\nmanifest = yamldecode(split("---", file("${path.module}/a.txt"))[count.index])'
    assert len(converted(tmp_path, {"main.tf": override(body), "a.txt": text})) == 1500


def test_an_unknown_key_is_not_judged_but_its_object_is(tmp_path):
    text = config_map("${each.key}", "{ (each.value) = each.value }", 'for_each = { for v in ["!"] : md5(v) => v }')
    [finding] = json.loads(run("lint", "--output-format=json", write(tmp_path, {"main.tf": text})).stdout)
    assert 'data["!"]' in finding["message"]


@pytest.mark.parametrize("path", ["${path.root}/", ""])
@pytest.mark.parametrize("is_root", [True, False])
def test_only_a_root_module_knows_where_its_root_is(tmp_path, path, is_root):
    text = config_map(data=f'{{ a = file("{path}absent") }}') + ('provider "kubernetes" {}' if is_root else "")
    assert errors(tmp_path, {"main.tf": text}) == [("missing-file", "main.tf")] * is_root
    text = text.replace('file("', 'length(fileset(".", "').replace('absent")', 'absent"))')
    assert bool(converted(tmp_path, {"main.tf": text})) == (is_root and not path)


def test_kubectl_manifest_gets_the_first_document_in_the_overriding_namespace(tmp_path):
    body = 'yaml_body = file("${path.module}/a.txt")\noverride_namespace = local.b'
    text = f'resource "kubectl_manifest" "a" {{\n{body}\n}}\nlocals {{ b = "b" }}'
    files = {"main.tf": text, "a.txt": doc("ConfigMap", metadata="namespace: a") + doc("ConfigMap", name="b")}
    assert [item["metadata"] for item in converted(tmp_path, files)] == [{"name": "a", "namespace": "b"}]


def test_each_resource_has_its_own_copy_of_a_local(tmp_path):
    text = "".join(config_map(name, "local.data", label=name) for name in "ab") + "locals { data = { a = 1 } }"
    findings = json.loads(run("lint", "--output-format=json", write(tmp_path, {"main.tf": text})).stdout)
    assert findings[0]["rule"] == "scalar-type"
    result = run("convert", "main.tf", "--to=json", "--set=ConfigMap/a:data.a=x", cwd=tmp_path)
    assert [item["data"] for item in json.loads(result.stdout)["items"]] == [{"a": "x"}, {"a": "1"}]


def test_a_null_is_left_out_and_a_default_that_someone_wrote_stays(tmp_path):
    [found] = converted(tmp_path, {"main.tf": config_map(data='{ a = null, b = "" }, immutable = false')})
    assert (found["data"], found["immutable"]) == ({"b": ""}, False)


def test_a_set_of_paths_in_the_module_is_known(tmp_path):
    text = override('for_each = toset(["${path.module}/a.json"])\nmanifest = jsondecode(file(each.key))')
    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a"}}
    assert converted(tmp_path, {"main.tf": text, "a.json": json.dumps(namespace)}, "main.tf") == [namespace]
    assert converted(tmp_path, {"a.json": "\ufeff" + json.dumps(namespace)}, "main.tf") is None


def test_one_unknown_instance_stops_the_run(tmp_path):
    text = override('for_each = { a = file("${path.module}/a.txt"), b = var.b }\nmanifest = yamldecode(each.value)')
    assert converted(tmp_path, {"main.tf": text, "a.txt": doc("Namespace")}) is None


def test_a_resource_that_may_be_on_is_checked_in_full(tmp_path):
    container = "{name: a, image: a, env: [{name: A}, {name: A}]}"
    pod = doc("Pod", f"spec: {{containers: [{container}]}}", metadata="namespace: a")
    text = override('count = var.on ? 1 : 0\nmanifest = yamldecode(file("${path.module}/a.txt"))')
    assert errors(tmp_path, {"main.tf": text, "a.txt": pod}) == [("duplicate-merge-key", "a.txt")]
    text = override('for_each = var.on ? fileset(path.module, "*.txt") : []\nmanifest = yamldecode(file(each.key))')
    assert errors(tmp_path, {"main.tf": text, "a.txt": pod + pod}) == [("undecodable-file", "a.txt")]


def test_kubectl_manifest_passes_a_null_on():
    text = f'resource "kubectl_manifest" "a" {{\nyaml_body = <<E\n{doc("Widget", "spec: {a: null, b: 1}")}E\n}}\n'
    [held] = TerraformObjects([Source("main.tf", text)], [], None, guesses=False).held
    assert make_plain(held, Catalog([], None)) == []
    assert held.manifest.body["spec"] == {"a": None, "b": 1}


def test_a_finding_points_at_the_line_of_a_repeated_block(tmp_path):
    text = 'resource "kubernetes_service_v1" "a" {\nmetadata { name = "a" }\nspec {\nport {\nport = 70000\n}\n}\n}\n'
    [finding] = json.loads(run("lint", "--output-format=json", write(tmp_path, {"main.tf": text})).stdout)
    assert finding["line"] == 5
