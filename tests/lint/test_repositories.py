"""lint and clean on a whole repository, where most files are not theirs to judge."""

import pytest

from tests.support import UID, as_written, deployment, doc, run, write

HERE = "namespace: shop"
PATCH = doc("Deployment", "spec: {template: {spec: {hostNetwork: false, affinity: null}}}")
BASE = deployment(container="args: []")


def left_alone(folder, files, *names, flags=("--all",)):
    write(folder, files)
    linted, cleaned = (run(*command, *names or ".", cwd=folder) for command in (["lint"], ["clean", "--diff", *flags]))
    assert (linted.returncode, cleaned.returncode) == (0, 0), linted.stdout + cleaned.stdout + cleaned.stderr
    return linted.stdout


@pytest.mark.parametrize(
    "text",
    [
        "kind: adr\nmetadata: {name: use-postgres}",
        "apiVersion: tool.example/v1\nkind: Config\nverbose: true",
        '{"apiVersion": "2023-01-01", // a comment\n"kind": "Storage"}',
        "# apiVersion, kind\na: [",
        "kind: caf\xe9\nmetadata: 1".encode("latin-1"),
        doc("ConfigMap", name="'${APP}'", metadata="namespace: $NAMESPACE, labels: {a: <your name>, $KEY: b}"),
        doc("Service", "spec: {ports: [{port: __PORT__}]}", metadata=HERE),
        doc("Secret", "data: {a: ...encoded data...}", metadata=HERE),
        doc("Secret", "stringData: {a: $PASSWORD}", metadata=HERE),
        doc("Secret", "stringData: {a: '<path:shop/db#password>'}\ndata: {b: '<path:a#b>'}", metadata=HERE),
    ],
)
def test_other_files_and_placeholders_pass_in_silence(tmp_path, text):
    assert left_alone(tmp_path, {"a.yaml": text}) == ""


@pytest.mark.parametrize(
    "line",
    ["{% if a %}", "{{- if .a }}", "%{ if a }", "data: {a: ${b}}", "a: @NAME@", "a: {PREFIX}.16", "a: [REGISTRY]/b"],
)
def test_a_template_is_named_as_unchecked(tmp_path, line):
    assert "note[unrendered-template]" in left_alone(tmp_path, {"a.yaml": doc("ConfigMap", f"{line}\nstatus: {{}}")})


@pytest.mark.parametrize(
    "text",
    [
        doc("Service", "spec: {ports: [{port: PORT}]}", "SERVICE_NAME"),
        "{apiVersion: v1, kind: ConfigMap, metadata: {generateName: a-}}",
    ],
)
def test_what_may_be_meant_is_only_a_warning(tmp_path, text):
    assert "warning[" in left_alone(tmp_path, {"a.yaml": text}, flags=())


def test_a_word_in_brackets_is_neither_an_error_nor_emptied(tmp_path):
    text = doc("Service", "spec: {ports: [{port: [YOUR PORT]}], clusterIP: {ADDRESS}}", metadata=HERE)
    assert left_alone(tmp_path, {"a.yaml": text}).count("warning[wrong-type]") == 2


@pytest.mark.parametrize("field", ["securityContext: {capabilities: [NET_ADMIN]}", "ports: [{protocol: [TCP]}]"])
def test_a_real_word_in_the_wrong_brackets_is_an_error(tmp_path, field):
    assert "error[wrong-type]" in run("lint", write(tmp_path, {"a.yaml": deployment(container=field)})).stdout


def test_the_path_of_a_probe_is_no_pointer(tmp_path):
    files = {
        "kustomization.yaml": "resources: [a.yaml]\npatches: [{patch: 'httpGet: {path: /status}'}]",
        "a.yaml": doc("Pod", "status: {}"),
    }
    run("clean", write(tmp_path, files))
    assert "status" not in (tmp_path / "a.yaml").read_text()


def test_the_data_of_tests_is_read_only_if_its_folder_is_named(tmp_path):
    assert left_alone(tmp_path, {"pkg/testdata/a.yaml": doc("ConfigMap", "status: {}")}) == ""
    assert run("clean", "pkg/testdata", cwd=tmp_path).returncode == 1


def test_broken_links_are_passed_over(tmp_path):
    (tmp_path / "a.yaml").symlink_to("gone")
    (tmp_path / "loop").symlink_to(".")
    assert left_alone(tmp_path, {}) == ""


@pytest.mark.parametrize(
    "text",
    [
        doc("Pod", "a: ["),
        doc("Pod", "a: b\n  drop: [ALL]"),
        "kind: Pod\nmetadata: {name: a}",
        doc("Pod", "a: caf\xe9").encode("latin-1"),
    ],
)
def test_a_broken_manifest_is_still_an_error(tmp_path, text):
    assert "error[" in run("lint", write(tmp_path, {"a.yaml": text})).stdout


@pytest.mark.parametrize("names", [["."], ["patches/p.yaml"]])
@pytest.mark.parametrize("use", ["patches: [{path: %s}]", "configMapGenerator: [{files: [key=%s]}]"])
def test_a_file_that_any_kustomization_uses_as_a_part_is_left_alone(tmp_path, use, names):
    files = {"patches/p.yaml": PATCH, "prod/kustomization.yaml": use % "../patches/p.yaml"}
    assert left_alone(tmp_path, files, *names) == ""


def test_a_base_gets_no_namespace_and_keeps_what_a_patch_may_need(tmp_path):
    files = {
        "base/kustomization.yaml": "resources: [a.yaml]",
        "base/a.yaml": BASE,
        "prod/kustomization.yaml": "resources: [../base]\npatches: [{patch: a}]",
    }
    assert "missing-namespace" not in left_alone(tmp_path, files)
    write(tmp_path, {"prod/kustomization.yaml": "resources: [../base]\nnamespace: prod"})
    run("clean", "--all", tmp_path)
    assert (tmp_path / "base/a.yaml").read_text() == deployment()


def test_a_mistake_in_a_base_is_still_an_error(tmp_path):
    files = {
        "kustomization.yaml": "resources: [a.yaml]\npatches: [{patch: a}]",
        "a.yaml": deployment(spec="replica: 1"),
    }
    assert "error[unknown-field]" in run("lint", write(tmp_path, files)).stdout


@pytest.mark.parametrize("name", ["driver-pod-template.yaml", "pod_template_file.yaml"])
def test_a_pod_template_need_not_be_complete(tmp_path, name):
    text = doc("Pod", "spec: {containers: [{name: driver}]}", metadata=HERE)
    assert left_alone(tmp_path, {name: text}) == ""
    assert "error[missing-field]" in run("lint", write(tmp_path, {"pod.yaml": text})).stdout


@pytest.mark.parametrize(
    "patch", ["patches: [{patch: '%s'}]", "patches: [{path: p.yaml}]", "patchesJson6902: [{path: p.yaml}]"]
)
@pytest.mark.parametrize(
    ("pointer", "kept"),
    [("/status", ["status"]), ("/status/a", ["status"]), ("/metadata/uid", ["uid"]), ("/statuses", []), ("/spec", [])],
)
def test_clean_keeps_what_a_json_patch_points_at(tmp_path, patch, pointer, kept):
    operations = f'[{{"op": "remove", "path": "{pointer}"}}]'
    files = {
        "base/kustomization.yaml": "resources: [a.yaml]",
        "base/a.yaml": doc("Pod", "status: {a: 0}", metadata="uid: a"),
        "prod/kustomization.yaml": f"resources: [../base]\n{patch.replace('%s', operations)}",
        "prod/p.yaml": operations,
    }
    run("clean", write(tmp_path, files))
    assert [key for key in ("status", "uid") if key in (tmp_path / "base/a.yaml").read_text()] == kept


def test_assertions_are_left_alone(tmp_path):
    partial = "apiVersion: v1\nkind: Pod\nmetadata: {labels: {a: b}}\nstatus: {}"
    test = "spec: {steps: [{try: [{assert: {file: ready-*.yaml}}]}]}"
    assert left_alone(tmp_path, {"01-errors.yaml": partial, "ready-1.yaml": partial, "chainsaw-test.yaml": test}) == ""


@pytest.mark.parametrize(
    ("metadata", "status", "stays"),
    [
        ("", "{readyReplicas: 3}", True),
        ("generation: 2", "{readyReplicas: 0}", True),
        ("", "{loadBalancer: {}}", False),
        ("creationTimestamp: null", "{replicas: 0}", False),
        (f"uid: {UID}", "{readyReplicas: 3}", False),
    ],
)
def test_plain_clean_strips_only_a_status_that_a_program_wrote(tmp_path, metadata, status, stays):
    text = doc("Deployment", f"status: {status}", metadata=metadata)
    run("clean", write(tmp_path, {"a.yaml": text}))
    assert (tmp_path / "a.yaml").read_text() == (text if stays else doc("Deployment").removesuffix("\n"))


@pytest.mark.parametrize("exported", ["child", "owner"])
def test_cleaning_does_not_let_a_stale_owner_uid_through(tmp_path, exported):
    reference = "ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: stale}]"
    if exported == "child":
        text = doc("ConfigMap", metadata=f"uid: {UID}, generation: 1, {reference}")
    else:
        text = doc("ConfigMap", metadata=reference) + doc("ConfigMap", "", "owner", "uid: stale, generation: 1")
    run("clean", write(tmp_path, {"a.yaml": text}))
    assert "generation" not in (tmp_path / "a.yaml").read_text()
    result = run("convert", tmp_path, "--to", "yaml")
    assert "dropped-owner" in result.stderr and "stale" not in result.stdout


def test_working_terraform_keeps_its_meaning(tmp_path):
    text = as_written(
        doc("Secret", "stringData: {a: TOKEN}", metadata=HERE) + doc("ConfigMap", "data: A", metadata=HERE)
    )
    text = text.replace("  manifest", '  computed_fields = ["stringData"]\n  manifest', 1).replace('"TOKEN"', "var.a")
    left_alone(tmp_path, {"a.tf": text.replace('"A"', "{ a = 0.5, b = 80 }")}, flags=())


SECRET = "kind: Secret\n  metadata: {name: s}\n  stringData:\n    a: hunter2"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", doc("Widget", f"objects:\n- {SECRET}\nstatus: {{}}")),
        ("a.yaml", doc("Widget", "spec: {kind: secret, data: {a: hunter2, b: 0644, c: d,hunter2}}\nstatus: {}")),
        ("a.yaml", doc("ConfigMap", f"data:\n s.yaml: |\n  {SECRET}\nstatus: {{}}")),
        ("a.yaml", doc("secret", "data: {a: hunter2}\nstatus: {}", metadata="labels: {a: 1}")),
        ("a.yaml", "{apiVersion: v1, kind: SECRET, metadata: {name: a}, data: {a: hunter2}, status: {}}"),
        ("a.yaml", doc('"\\x53ecret"', "data: {a: hunter2}\nstatus: {}")),
        ("a.yaml", doc("Secret", "data:\n  a: hunter2\nstatus: {}").replace("\n", "\r")),
        ("a.yaml", "apiVersion: v1\nkind: SecretList\nitems:\n- metadata: {name: a, uid: a}\n  data: {a: hunter2}"),
        (
            "a.tf",
            as_written(doc("Secret", 'stringData: {a: "resource \\"a\\" \\"b\\" {\\nhunter2\\n"}')).replace(
                "  resource", "resource"
            ),
        ),
        ("a.tf", as_written(doc("ConfigMap")) + 'resource "kubernetes_secret_v1" "s" { data = { a = "hunter2" } }\n'),
    ],
)
def test_secret_values_stay_hidden_wherever_they_are_and_however_spelled(tmp_path, name, text):
    write(tmp_path, {name: text})
    linted, cleaned = run("lint", tmp_path), run("clean", "--diff", "-v", tmp_path)
    assert cleaned.returncode == 1 and "hunter2" not in linted.stdout + cleaned.stdout + cleaned.stderr


def test_the_sync_hook_passes_until_there_are_conversions(tmp_path):
    assert [run("sync", *flags, cwd=tmp_path).returncode for flags in (["--if-configured"], [])] == [0, 2]
