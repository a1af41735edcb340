"""Terraform that people already have: its source, its plans and its states."""

import json
import re
from textwrap import indent

import pytest

from manifest2hcl import api
from tests.support import FIXTURES, deployment, doc, fixture, hcl, objects, run, write

QUOTA = "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: a, namespace: b}\nspec:\n  hard: {cpu: 0.5}\n"
OLD = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: a, namespace: b}\n"
FILE = '"${path.module}/k8s/a.yaml"'


def resource(body, kind="kubernetes_manifest"):
    return f'resource "{kind}" "a" {{\n{body}\n}}\n'


def lint(folder, files, *paths):
    result = run("lint", "--output-format=json", *(paths or ["main.tf"]), cwd=write(folder, files))
    assert "Traceback" not in result.stderr
    return [
        (item["rule"], item["file"], item["line"]) for item in json.loads(result.stdout) if item["severity"] == "error"
    ]


@pytest.mark.parametrize(
    "body",
    [
        f"manifest = yamldecode(file({FILE}))",
        f"manifest = yamldecode(templatefile({FILE}, {{ a = var.a }}))",
        f"manifest = provider::kubernetes::manifest_decode(file({FILE}))",
        'for_each = fileset(path.module, "**/*.{yml,yaml}")\n'
        'manifest = yamldecode(file("${path.module}/${each.value}"))',
        f"for_each = {{ for m in provider::kubernetes::manifest_decode_multi(file({FILE})) : m.kind => m }}\n"
        "manifest = each.value",
        f'count = 1\nmanifest = yamldecode(split("---", file({FILE}))[count.index])',
        f'count = var.on ? 1 : 0\nmanifest = merge(yamldecode(file({FILE})), {{ kind = "ResourceQuota" }})',
        "manifest = local.quota",
    ],
)
def test_yaml_is_judged_as_the_provider_gets_it_at_its_own_line(tmp_path, body):
    files = {"main.tf": resource(body), "k8s/a.yaml": QUOTA, "l.tf": f"locals {{ quota = yamldecode(file({FILE})) }}"}
    assert lint(tmp_path, files) == lint(tmp_path, files, ".") == [("quantity-form", "k8s/a.yaml", 5)]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (resource(f"yaml_body = <<Y\n{OLD}Y", "kubectl_manifest"), 3),
        (resource(f"yaml_body = <<Y\n%{{ if var.a }}\n{OLD}x: ${{var.b}}\n%{{ endif }}\nY", "kubectl_manifest"), 4),
        (resource(f"yaml_body = <<-Y\n{indent(OLD, '    ')}  Y", "kubectl_manifest"), 3),
        (resource(f"manifest = yamldecode(<<Y\n{OLD}Y\n)"), 3),
        (resource("yaml_body = local.text", "kubectl_manifest") + f"locals {{\ntext = <<Y\n{OLD}Y\n}}", 6),
        (
            resource(
                'yaml_body = yamlencode({\nkind = "CronJob"\napiVersion = "batch/v1beta1"\n})', "kubectl_manifest"
            ),
            4,
        ),
    ],
)
def test_a_finding_points_into_a_heredoc_or_an_argument(tmp_path, text, line):
    assert lint(tmp_path, {"main.tf": text}) == [("removed-api", "main.tf", line)]


def test_json_syntax_is_read(tmp_path):
    text = json.dumps({"resource": {"kubernetes_manifest": {"a": {"manifest": f"${{yamldecode(file({FILE}))}}"}}}})
    assert lint(tmp_path, {"a.tf.json": text, "k8s/a.yaml": OLD}, "a.tf.json") == [("removed-api", "k8s/a.yaml", 1)]


def test_kubectl_and_typed_resources_mind_only_what_the_server_refuses(tmp_path):
    typed = resource('metadata {\n name = "Bad_Name"\n}', "kubernetes_config_map_v1")
    text = resource(f"yaml_body = file({FILE})", "kubectl_manifest") + typed
    assert lint(tmp_path, {"main.tf": text, "k8s/a.yaml": QUOTA}) == [("invalid-value", "main.tf", 6)]


@pytest.mark.parametrize(
    ("files", "rule"),
    [({}, "missing-file"), ({"k8s/a.yaml": f"{QUOTA}---\n{QUOTA}"}, "undecodable-file")],
)
def test_a_file_that_terraform_cannot_take_is_an_error(tmp_path, files, rule):
    found = lint(tmp_path, {"main.tf": resource(f"manifest = yamldecode(file({FILE}))"), **files})
    assert [name for name, _, _ in found] == [rule]


@pytest.mark.parametrize(
    "text",
    [
        resource("manifest = var.it"),
        resource('manifest = yamldecode(file("relative/to/some/root.yaml"))'),
        resource("manifest = local.a") + "locals { a = local.a }",
        resource("manifest = local.a40")
        + "locals {\na0 = [1]\n"
        + "".join(f"a{n + 1} = concat(local.a{n}, local.a{n})\n" for n in range(40))
        + "}",
    ],
    ids=["variable", "relative", "cycle", "doubling"],
)
def test_what_cannot_be_followed_is_counted_and_no_error(tmp_path, text):
    result = run("lint", write(tmp_path, {"main.tf": text}))
    assert result.returncode == 0 and "1 resource could not be checked" in result.stdout
    assert "terraform show -json" in result.stdout


def test_an_octal_is_decimal_to_yamldecode_and_only_clean_all_changes_it(tmp_path):
    text = doc("Widget", "spec: {mode: 0644}", metadata="namespace: b")
    files = {"main.tf": resource(f"manifest = yamldecode(file({FILE}))"), "k8s/a.yaml": text}
    assert lint(tmp_path, files) == [("ambiguous-scalar", "k8s/a.yaml", 5)]
    assert "mode: 644" in run("convert", ".", "--to=yaml", cwd=tmp_path).stdout
    assert run("clean", "main.tf", cwd=tmp_path).returncode == 0
    assert run("clean", "--all", "main.tf", cwd=tmp_path).returncode == 1
    assert (tmp_path / "k8s/a.yaml").read_text() == text.replace("0644", "420")


@pytest.mark.parametrize("resource_type", ["manifest", "kubectl"])
def test_our_output_gives_its_input_back(resource_type):
    text = fixture("upgrades/old.yaml").split("---\napiVersion: apiextensions")[0]
    text += "---\n" + fixture("apply/multiline-endings.yaml")
    assert objects(hcl(text, resource=resource_type), name="a.tf") == objects(text, namespace="default")


def test_a_value_that_cannot_be_known_is_named():
    with pytest.raises(api.ConversionError, match=r"spec.replicas depends on var.n\n.*terraform show -json"):
        api.convert(hcl(deployment(spec="replicas: '${n}'"), vars=["n"]), name="a.tf", to="yaml")


def shown(name):
    return (FIXTURES / f"shown/{name}.json").read_text()


def test_a_plan_s_findings_name_the_address_and_hide_what_is_sensitive():
    result = run("lint", "-", stdin=shown("plan"))
    assert 'module.app.kubernetes_manifest.quota["a"]: spec.hard.cpu is 0.5' in result.stdout
    assert "spec.hard.memory, which is sensitive" in result.stdout and "4242" not in result.stdout
    assert "spec.hard.pods is known only after the apply" in run("convert", "--to=yaml", stdin=shown("plan")).stderr


def test_a_state_s_objects_are_moved_or_handed_over(convert, tmp_path):
    write(tmp_path, {"state.json": shown("state")})
    text = doc("ConfigMap", "data: {k: v}") + doc("ConfigMap", "data: {k: v}", name="b")
    result = convert(text, "--state=state.json")
    assert re.findall(r"(moved|removed) {\n  from = (\S+)", result.output) == [
        ("moved", 'module.app.kubernetes_manifest.all["a.yaml"]'),
        ("moved", "kubectl_manifest.some[0]"),
        ("removed", re.search(r"to   = (kubectl_manifest.released_\w+)", result.output)[1]),
    ]
    assert "delete these blocks: module.app.kubernetes_manifest.all\n" in result.stderr
    assert "only these: kubectl_manifest.some[0]\n" in result.stderr
    assert convert(text, "--check").returncode == convert(text, "--state=state.json", "--check").returncode == 0


def test_an_object_outside_the_module_stops_the_takeover(tmp_path):
    write(tmp_path, {"state.json": shown("state"), "main.tf": 'module "app" { source = "./app" }'})
    flags = ["convert", "--state=state.json", "-o", "app/main.tf"]
    assert "terraform state mv" in run(*flags, stdin=doc("ConfigMap", name="b"), cwd=tmp_path).stderr
    run(*flags, stdin=doc("ConfigMap"), cwd=tmp_path)
    assert 'from = kubernetes_manifest.all["a.yaml"]' in (tmp_path / "app/main.tf").read_text()


@pytest.mark.parametrize(
    "text",
    [
        resource(f"for_each = var.on ? {{ a = file({FILE}) }} : {{}}\nyaml_body = each.value", "kubectl_manifest"),
        resource(f'yaml_body = var.off ? "" : file({FILE})', "kubectl_manifest"),
        resource(f"yaml_body = file(var.path == null ? {FILE} : var.path)", "kubectl_manifest"),
        resource("count = var.on ? length(local.all) : 0\nyaml_body = local.all[count.index]", "kubectl_manifest")
        + f"locals {{ all = [file({FILE})] }}",
        resource(
            f'for_each = toset(compact(flatten([split("---", templatefile({FILE}, {{}}))])))\nyaml_body = each.key',
            "kubectl_manifest",
        ),
        resource("yaml_body = data.local_file.a.content", "kubectl_manifest")
        + f'data "local_file" "a" {{ filename = {FILE} }}',
    ],
    ids=["for_each", "text", "path", "count", "compact", "local_file"],
)
def test_lint_follows_switches_and_blocks_that_pass_text_on(tmp_path, text):
    files = {"main.tf": text, "k8s/a.yaml": OLD + "x: ${a}\n"}
    assert lint(tmp_path, files) == [("removed-api", "k8s/a.yaml", 1)]


def test_a_branch_is_never_guessed_for_convert_nor_blamed_for_a_missing_file(tmp_path):
    text = resource(f'yaml_body = var.on ? file({FILE}) : file("${{path.module}}/own.yaml")', "kubectl_manifest")
    assert lint(tmp_path, {"main.tf": text, "k8s/a.yaml": QUOTA}) == []
    assert "unknown-value" in run("convert", "main.tf", "--to=yaml", cwd=tmp_path).stderr


@pytest.mark.parametrize(("start", "end", "count"), [("%{ if var.a }", "%{ endif }", 0), ("", "", 1)])
def test_parts_of_a_template_that_may_exclude_each_other_do_not_clash(tmp_path, start, end, count):
    variable = f"{start}\n    - {{name: A, value: b}}\n{end}\n"
    pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a, namespace: b}\nspec:\n  containers:\n"
    pod += "  - name: a\n    image: a\n    env:\n" + variable * 2
    files = {"main.tf": resource(f"manifest = yamldecode(templatefile({FILE}, {{}}))"), "k8s/a.yaml": pod}
    assert [rule for rule, _, _ in lint(tmp_path, files)] == ["duplicate-merge-key"] * count


@pytest.mark.parametrize("metadata", ["", "metadata = null", "metadata = { labels = {} }"])
def test_an_object_without_a_name_is_refused(metadata):
    text = resource(f'manifest = {{\napiVersion = "v1"\nkind = "ConfigMap"\n{metadata}\n}}')
    with pytest.raises(api.ConversionError, match=r"has no metadata\.name"):
        api.convert(text, name="a.tf", to="yaml")


def test_a_document_that_is_indented_as_a_whole_is_linted_and_cleaned(tmp_path):
    text = indent(OLD + "status: {}\n", "  ")
    assert ("removed-api", "a.yaml", 1) in lint(tmp_path, {"a.yaml": text}, "a.yaml")
    run("clean", tmp_path)
    assert (tmp_path / "a.yaml").read_text() == indent(OLD, "  ")


@pytest.mark.parametrize("own", ["runAsNonRoot: true", "runAsUser: 1"])
def test_only_an_inherited_run_as_non_root_is_left_out_when_reading_back(own):
    containers = f"[{{name: a, image: 'a:1', securityContext: {{{own}}}}}, "
    containers += "{name: b, image: 'b:1', securityContext: {runAsUser: 1}}]"
    text = doc("Pod", f"spec: {{securityContext: {{runAsNonRoot: true}}, containers: {containers}}}")
    written = hcl(text, resource="typed")
    assert "kubernetes_pod_v1" in written
    [pod] = objects(written, name="a.tf")
    found = [container["securityContext"].get("runAsNonRoot") for container in pod["spec"]["containers"]]
    assert found == [True if "NonRoot" in own else None, None]


def test_a_finding_in_a_template_is_not_offered_to_clean(tmp_path):
    text = resource('manifest = yamldecode(templatefile("${path.module}/a.tftpl", { name = var.name }))')
    write(tmp_path, {"main.tf": text, "a.tftpl": QUOTA.replace("name: a", "name: '${name}'")})
    [finding] = json.loads(run("lint", "--output-format=json", tmp_path).stdout)
    assert (finding["rule"], finding["fixable"]) == ("quantity-form", False)
