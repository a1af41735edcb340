import json
import os
import pty
import subprocess
from xml.etree import ElementTree

import pytest

from manifest2hcl import api
from manifest2hcl.core.findings import Level
from manifest2hcl.core.rules import PARTS, RULES
from tests.lint_cases import BROKEN, HERE, WIDGET_CRD
from tests.support import FIXTURES, TOOL, as_written, crd, doc, fixture, found_rules, hcl, reported_as, run, write

ONE_RUN = "{spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}"
DIRTY = doc("ConfigMap", "status: {}", metadata=HERE)


def errors(text, **options):
    return [finding["rule"] for finding in api.lint(text, **options) if finding["severity"] == "error"]


def test_every_error_about_an_object_has_a_case():
    about_files = {"unreadable-input", "invalid-syntax", "unrendered-template", "over-limit", "incomplete-object"}
    about_files |= {"missing-file", "undecodable-file", "ambiguous-scalar"}
    about_files |= {"missing-separator", "colliding-keys", "invalid-setting", "unsafe-output", "unedited-file"}
    about_files |= {"unusable-cluster", "cluster-refusal", "cluster-rewrite"}  # Only --context finds these.
    about_files |= {"unsafe-regeneration", "destroys-data", "immutable-field", "edit-before-defaults"}  # In plans.
    errors = {name for name, rule in (RULES | PARTS).items() if rule.in_manifest_resource is Level.ERROR}
    # The last takes an older server than the tests have.
    assert errors - about_files - {"newer-api"} == set(BROKEN)


@pytest.mark.parametrize("rule", BROKEN)
def test_each_case_is_an_error_in_terraform(rule):
    assert errors(as_written(BROKEN[rule]), name="a.tf", crds=WIDGET_CRD) == [reported_as(rule)]
    assert errors(as_written(BROKEN[rule]), name="a.tf", crds=WIDGET_CRD, ignore=[rule]) == []


def test_the_id_of_a_part_leaves_the_rest_of_its_rule_on():
    assert errors(BROKEN["invalid-name"], ignore=["invalid-label"]) == ["invalid-value"]
    assert errors(BROKEN["invalid-name"], ignore=["invalid-value"]) == []


@pytest.mark.parametrize(
    "rule", [name for name, rule in (RULES | PARTS).items() if name in BROKEN and rule.fixable and rule.in_yaml]
)
def test_what_convert_mends_is_only_a_warning_in_yaml(rule):
    assert reported_as(rule) in found_rules(BROKEN[rule]) and errors(BROKEN[rule]) == []
    assert errors(hcl(BROKEN[rule], ignore=["meaningful-null"]), name="a.tf") == []


@pytest.mark.parametrize(
    ("text", "name", "rule"),
    [
        (crd() + doc("Widget", metadata=HERE), "a.yaml", "crd-with-instance"),
        (
            doc("Job", f"spec: {{ttlSecondsAfterFinished: 0, template: {ONE_RUN}}}", metadata=HERE),
            "a.yaml",
            "self-deleting-job",
        ),
        (doc("Secret", metadata=f"{HERE}, annotations: {{helm.sh/hook: test}}"), "a.yaml", "helm-hook"),
        (doc("Widget", "spec: 0644", metadata=HERE), "a.yaml", "ambiguous-scalar"),
        (doc("\uff30od", metadata=HERE), "a.yaml", "unknown-kind"),
        (doc("Configmap", metadata=HERE), "a.yaml", "unknown-kind"),
        (doc("Namespace", name="kube-system"), "a.yaml", "existing-object"),
        (doc("ConfigMap", "data:\n  a: !b c", metadata=HERE), "a.yaml", "ignored-tag"),
        (as_written(doc("Secret", "data: {a: YQ==}", metadata=HERE)), "a.tf", "exposed-secret"),
        (as_written(doc("ConfigMap", "data: {a: 80}", metadata=HERE)), "a.tf", "scalar-type"),
        (as_written(doc("ConfigMap", metadata=f"{HERE}, labels: {{}}")), "a.tf", "empty-value"),
    ],
)
def test_warnings(text, name, rule):
    assert [(finding["rule"], finding["severity"]) for finding in api.lint(text, name=name)] == [(rule, "warning")]


@pytest.mark.parametrize(
    ("api_version", "kind", "successor"),
    [
        ("extensions/v1beta1", "Ingress", "networking.k8s.io/v1"),
        ("autoscaling/v2beta2", "HorizontalPodAutoscaler", "autoscaling/v2"),
    ],
)
def test_a_removed_version_names_its_replacement(api_version, kind, successor):
    [finding] = api.lint(doc(kind, metadata=HERE, api_version=api_version))
    assert finding["remedy"].startswith(f"Use {successor};")


@pytest.mark.parametrize(
    "manifest",
    [
        "yamldecode(file(local.é))",
        '{ apiVersion = "v1", kind = var.kind, status = 1 }',
        '{ apiVersion = "v1", kind = "Pod", metadata = local.metadata, spec = { containers = [for c in var.c : c] } }',
        '{ apiVersion = "v1", kind = "Secret", metadata = { name = "A_${var.a}", namespace = var.n, (var.k) = 1 } }',
    ],
)
def test_expressions_are_never_findings(manifest):
    assert found_rules(f'resource "kubernetes_manifest" "a" {{\n  manifest = {manifest}\n}}\n', name="a.tf") == []


@pytest.mark.parametrize(
    "text",
    [
        DIRTY.replace("status: {}", "status: {} # manifest2hcl: ignore[null-value, server-field]"),
        DIRTY.replace("status: {}", "# manifest2hcl: ignore\nstatus: {}"),
        DIRTY.replace("---", "---\n# manifest2hcl: ignore-document[server-field]"),
        "# manifest2hcl: ignore-document[server-field]\n" + DIRTY,
    ],
)
def test_a_comment_turns_a_rule_off_there_and_nowhere_else(text):
    assert [finding["object"] for finding in api.lint(text + DIRTY.replace("name: a", "name: b"))] == [
        "ConfigMap/default/b"
    ]


def test_string_data_beside_unknown_data_is_an_error_that_clean_cannot_mend():
    text = as_written(doc("Secret", "data: a\nstringData: {a: b}", metadata=HERE)).replace('data = "a"', "data = var.a")
    assert [(item["rule"], item["fixable"]) for item in api.lint(text, name="a.tf")][-1] == ("string-data", False)


def test_flags_and_settings_turn_rules_off(tmp_path):
    write(tmp_path, {"a.yaml": DIRTY})
    codes = [
        run("lint", ".", *flags, cwd=tmp_path).returncode
        for flags in ([], ["--strict"], ["--strict", "--ignore=server-field"])
    ]
    assert codes == [0, 1, 0]
    for settings, code in [
        ("strict: true", 1),
        ("strict: true, ignore: [server-field]", 0),
        ("strict: true, exclude: [a.*]", 0),
    ]:
        write(tmp_path, {"manifest2hcl.yaml": f"lint: {{{settings}}}"})
        assert run("lint", "a.yaml", cwd=tmp_path).returncode == code


def test_files_that_hold_no_object_pass_silently(tmp_path):
    files = {
        "workflow.yml": "on: push\njobs: {a: {steps: [{run: '${{ x }}'}]}}",
        "values.yaml": "kind: Deployment\na: {{ broken",
        "kind.yaml": "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster",
        "main.tf": "not even HCL {",
        "base/kustomization.yaml": "patches: [{path: patches/a.yaml}]",
        "base/patches/a.yaml": DIRTY,
        "chart/Chart.yaml": "apiVersion: v2\nname: a",
        "chart/templates/a.yaml": doc("Pod", name="{{ .Release.Name }}"),
        "secret.yaml": doc("Secret", "data: {a: 'ENC[x]'}\nsops: {mac: x}"),
    }
    result = run("lint", "--strict", *files, cwd=write(tmp_path, files))
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_a_file_that_does_not_parse_exits_2_and_the_rest_is_still_checked(tmp_path):
    result = run("lint", write(tmp_path, {"a.yaml": DIRTY + "a: [", "b.yaml": DIRTY}))
    assert result.returncode == 2 and "invalid-syntax" in result.stdout and "server-field" in result.stdout


def test_generated_terraform_is_parsed_only_on_request(tmp_path):
    write(tmp_path, {"a.tf": hcl(BROKEN["invalid-name"])})
    assert [run("lint", tmp_path, *flags).returncode for flags in ([], ["--generated"])] == [0, 1]


def test_the_text_report():
    result = run("lint", "old-crds.tf", cwd=FIXTURES / "scenarios")
    assert result.returncode == 1
    assert result.stdout.startswith(
        "old-crds.tf:12:7: error[server-field] [*] ResourceQuota/default/quota: "
        "metadata.creationTimestamp is managed by the server\n"
        "   |\n"
        '12 |       "creationTimestamp" = null\n'
        "   |       ^^^^^^^^^^^^^^^^^^^\n"
        "   = help: Remove the field.\n"
    )
    assert "old-crds.tf:18:18: error[quantity-form]" in result.stdout


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal_honours_no_color(no_color, coloured):
    controller, terminal = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([TOOL, "lint", FIXTURES / "scenarios/old-crds.tf"], stdout=terminal, env=environment)
    assert (b"\x1b[" in os.read(controller, 1000)) == coloured
    os.close(controller), os.close(terminal)


@pytest.mark.parametrize("form", ["text", "json", "github", "gitlab", "junit", "sarif"])
def test_users_text_is_escaped_and_secret_values_never_appear(tmp_path, form):
    odd = doc("ConfigMap", '"a\\n::error::b\\e[2J": 1', metadata=HERE)
    secret = doc("Secret", "stringData: {a: hunter2, a: 4242424242, b: {hunter2}, c: d,hunter2}\ndata: {c: hunter2!}")
    write(tmp_path, {"a,\n::b.yaml": odd, "s.yaml": secret, "t.yaml": doc("Secret", "data: {a: *hunter2}")})
    report = run("lint", tmp_path, "--output-format", form).stdout
    assert "unknown-field" in report and "wrong-type" in report and "invalid-syntax" in report
    assert not any(text in report for text in ("\n::error::", "\n::b", "\x1b", "hunter2", "4242424242"))


def test_machine_formats_carry_the_place():
    def report(form):
        return run("lint", "-", "--stdin-filename=a b.yaml", f"--output-format={form}", stdin=DIRTY).stdout

    [finding] = json.loads(report("json"))
    assert (finding["file"], finding["line"], finding["column"], finding["fixable"]) == ("a b.yaml", 5, 1, True)
    assert report("github").startswith("::warning file=a b.yaml,line=5,col=1,title=server-field::a b.yaml:5:1: Conf")
    [result] = json.loads(report("sarif"))["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b.yaml"},
        "region": {"startLine": 5, "startColumn": 1},
    }


def test_gitlab_fingerprints_are_distinct_and_survive_new_lines():
    def report(text):
        return json.loads(run("lint", "-", "--stdin-filename=./a.yaml", "--output-format=gitlab", stdin=text).stdout)

    before, after = report(DIRTY * 2), report("# new\n" + DIRTY * 2)
    assert before[0]["location"] == {"path": "a.yaml", "lines": {"begin": 5}}
    assert (before[0]["check_name"], before[0]["severity"]) == ("server-field", "minor")
    assert [issue["fingerprint"] for issue in before] == [issue["fingerprint"] for issue in after]
    assert len({issue["fingerprint"] for issue in before}) == len(before) == 3


@pytest.mark.parametrize(("text", "failures"), [(DIRTY + '"<&\\0": 1', 2), (doc("ConfigMap", metadata=HERE), 0)])
def test_junit_is_xml_with_a_failure_for_each_finding(text, failures):
    root = ElementTree.fromstring(run("lint", "-", "--output-format=junit", stdin=text).stdout)
    assert len(root.findall("testsuite/testcase/failure")) == int(root.get("failures")) == failures
    assert len(root.findall("testsuite/testcase")) == int(root.get("tests")) > 0


def test_sarif_has_only_known_levels_and_whole_uris(tmp_path):
    report = run("lint", "-", write(tmp_path, {"a.yaml": DIRTY}), "--output-format=sarif").stdout
    empty_input, dirty = json.loads(report)["runs"][0]["results"]
    assert empty_input["level"] == "error" and "locations" not in empty_input
    assert dirty["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == f"file://{tmp_path}/a.yaml"


def test_a_template_is_linted_with_its_variables_unknown():
    text = fixture("scenarios/operator-login.yaml")
    assert errors(text) == [] and found_rules(text, vars=["namespace", "password"]) == []


def test_rules_lists_and_explains():
    assert len(run("rules").stdout.splitlines()) == len(RULES)
    assert "drifts" in run("rules", "empty-value").stdout
    assert "Did you mean empty-value?" in run("rules", "empty-valeu").stderr


RULE_TWICE = "{type: object, x-kubernetes-validations: [{rule: 'true'}, {rule: 'true'}]}"


@pytest.mark.parametrize(
    ("schema", "is_refused"),
    [
        (RULE_TWICE, True),
        (f"{{type: object, properties: {{items: {RULE_TWICE}}}}}", True),
        (f"{{type: array, items: {RULE_TWICE}}}", False),
        (f"{{type: object, additionalProperties: {RULE_TWICE}}}", False),
    ],
)
def test_a_repeated_rule_counts_only_where_server_side_apply_sees_it(schema, is_refused):
    assert [finding["rule"] for finding in api.lint(crd(schema))] == ["duplicate-merge-key"] * is_refused
