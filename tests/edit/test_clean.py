import codecs

import pytest

from manifest2hcl.core.model import Source
from manifest2hcl.lint import mend
from manifest2hcl.read import yaml_events
from manifest2hcl.settings.model import Settings
from tests.support import UID, doc, fixture, objects, run, write

HEAD = "apiVersion: v1\nkind: Pod\nmetadata: {name: a, namespace: b}\n"
JSON_HEAD = '{\n  "apiVersion": "v1",\n  "kind": "Pod",\n'
RESOURCE = (
    'resource "kubernetes_manifest" "a" {\n  manifest = {\n    apiVersion = "v1"\n    kind = "Secret"\n%s  }\n}\n'
)
METADATA = '    metadata = { name = "a", namespace = "b" }\n'


def cleaned(text, name="a.yaml", everything=True):
    source = Source(name, text)
    result = mend.clean([source], [], Settings(), everything)
    assert result.problems == []
    return result.texts.get(source, text)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("status:\n  # why\n  phase: a # so\nspec: {}\n", "# why\n# so\nspec: {}\n"),
        ("spec:\n  hostPID: false\n", "spec: {}\n"),
        ("spec: # note\n  hostPID: false", "spec: {} # note\n"),
        ("spec: {hostPID: false, priority: 1, hostIPC: false}\n", "spec: {priority: 1}\n"),
        (
            "spec:\n  tolerations:\n  - key: ''\n    value: a\n  - key: ''\n",
            "spec:\n  tolerations:\n  - value: a\n  - {}\n",
        ),
        (
            "spec:\n  overhead: {cpu: '0.5', memory: \"1024Mi\"}\n",
            "spec:\n  overhead: {cpu: '500m', memory: \"1Gi\"}\n",
        ),
        (
            "spec:\n  overhead: &a {cpu: 0.5}\n  resources: {limits: *a}\n",
            "spec:\n  overhead: &a {cpu: 500m}\n  resources: {limits: *a}\n",
        ),
        (
            "spec:\n  overhead: &a {cpu: '0.5'}\n  nodeSelector: *a\n",
            "spec:\n  overhead: &a {cpu: '500m'}\n  nodeSelector: {cpu: \"0.5\"}\n",
        ),
        (
            "spec:\n  nodeSelector:\n    day: 2001-01-02\n    none:\n",
            'spec:\n  nodeSelector:\n    day: "2001-01-02"\n    none: ""\n',
        ),
        ("spec:\n  hostname: |\n    a\nstatus: {}", "spec:\n  hostname: |\n    a\n"),
        ("spec:\n  hostname: |\n    a\n  volumes: []\n    # - b\n", "spec:\n  hostname: |\n    a\n  # - b\n"),
        ("spec:\n  hostname: |+\n    a\n  volumes: []\n\n# b\n", "spec:\n  hostname: |+\n    a\n# b\n"),
        ("? status\n", ""),
        ("status: {} # manifest2hcl: ignore\n", "status: {} # manifest2hcl: ignore\n"),
    ],
)
@pytest.mark.parametrize("parser", [yaml_events.CParser, None], ids=["C", "Python"])
def test_yaml_edits(before, after, parser, monkeypatch):
    monkeypatch.setattr(yaml_events, "CParser", parser)
    assert cleaned(HEAD + before) == HEAD + after


def test_an_element_is_removed_from_behind_an_empty_one():
    text = doc("Widget", "spec:\n- {}\n- null", metadata="namespace: b")
    assert cleaned(text) == text.replace("- null\n", "")


def test_json_edits():
    before = JSON_HEAD + '  "metadata": {\n    "name": "a"\n  },\n  "status": {\n    "a": 1\n  }\n}'
    assert (
        cleaned(before, "a.json") == JSON_HEAD + '  "metadata": {\n    "name": "a",\n    "namespace": "default"\n  }\n}'
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (METADATA + "    type = null # none\n", METADATA + "    # none\n"),
        (
            '    metadata = {\n      "name" = var.a,\n    }\n',
            '    metadata = {\n      "name" = var.a,\n      "namespace" = "default",\n    }\n',
        ),
        (
            METADATA + "    stringData = { a = var.a }\n",
            METADATA + "    data = {\n      a = base64encode(var.a)\n    }\n",
        ),
        (METADATA + "    data = { a = null }\n", METADATA),
    ],
)
def test_terraform_edits(before, after):
    assert cleaned(RESOURCE % before, "a.tf", everything=False) == RESOURCE % after


def test_old_crds_is_mended_as_its_comment_says():
    before = fixture("scenarios/old-crds.tf")
    after = cleaned(before, "a.tf")
    assert after.startswith(before[: before.index('      "creationTimestamp"')])
    assert '"labels"    = { "team" = var.team }' in after and '"2Gi"' in after and "= null" not in after


def test_many_styles_keep_their_comments_anchors_and_meaning():
    before = fixture("styles.yaml")
    after = cleaned(before)
    assert after.count("#") == before.count("#") and all(text in after for text in ("*labels", "<<: *base", "*small"))
    assert objects(after) == objects(before, namespace="default") and cleaned(after) == after


def test_by_default_yaml_loses_only_what_the_server_manages():
    assert cleaned(HEAD + "spec: {hostPID: false}\nstatus: {}\n", everything=False) == HEAD + "spec: {hostPID: false}\n"


@pytest.mark.parametrize(
    "text",
    [
        doc("ServiceAccount", name="default", metadata=f"namespace: b, uid: {UID}"),
        doc("Secret", "stringData: {a: '${password}'}", metadata="namespace: b"),
        HEAD + "---\n" + HEAD,
        HEAD + "spec: {priority: 010, priority: 8}",
    ],
    ids=["left-out-export", "template", "copy", "overridden-octal"],
)
def test_leaves_alone(text):
    assert cleaned(text) == text


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    ],
)
def test_encoding_line_ends_mode_and_links_survive(tmp_path, encode):
    path = write(tmp_path, {"real.yaml": encode(f"# 😀\n{HEAD}status: {{}} # é\n")}) / "real.yaml"
    path.chmod(0o640)
    (tmp_path / "link.yaml").symlink_to(path)
    assert run("clean", tmp_path / "link.yaml").returncode == 1
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (encode(f"# 😀\n{HEAD}# é\n"), 0o640)
    inode = path.stat().st_ino
    assert run("clean", tmp_path).returncode == 0 and path.stat().st_ino == inode


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        (HEAD + "status: {}\nstatus: {}\n", 2, "would not read back"),
        (HEAD + "status: {}\n---\nkind: Pod\nmetadata: {}\n", 2, "incomplete-object"),
        (HEAD + "status: {}\n" + doc("Secret", "sops: {mac: a}"), 0, ""),
    ],
)
def test_a_file_that_is_not_fully_understood_is_left(tmp_path, text, code, said):
    result = run("clean", write(tmp_path, {"a.yaml": text}))
    assert (result.returncode, (tmp_path / "a.yaml").read_text()) == (code, text)
    assert said in result.stderr


def test_diff_writes_nothing_and_hides_secrets(tmp_path):
    text = doc("Secret", "stringData: {a: hunter2}\nstatus: {}")
    result = run("clean", "--all", "--diff", write(tmp_path, {"a.yaml": text}))
    assert (result.returncode, (tmp_path / "a.yaml").read_text()) == (1, text)
    assert "-status: {}" in result.stdout and "hunter2" not in result.stdout and "aHVudGVy" not in result.stdout


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", doc("Secret", "stringdata:\n  a: hunter2\nstatus: {}")),
        ("a.yaml", doc("Secret", "status: {}\n# a: hunter2", metadata="annotations: {copy: hunter2}")),
        ("a.tf", RESOURCE % "    stringData = {\n      a = <<EOT\n{\nhunter2\n}\nhunter2\nEOT\n    }\n"),
        ("a.tf", "  " + RESOURCE % '    stringData = { a = "hunter2" }\n'),
    ],
)
def test_a_diff_hides_secret_values_wherever_they_stand(tmp_path, name, text):
    result = run("clean", "--diff", write(tmp_path, {name: text}))
    assert result.returncode == 1 and "hunter2" not in result.stdout and "aHVudGVy" not in result.stdout


@pytest.mark.parametrize("position", range(3))
def test_an_edit_is_proved_wherever_its_document_stands(tmp_path, position):
    documents = [doc("Pod", name=name) for name in "abc"]
    documents[position] += "status: {}\nstatus: {}\n"
    result = run("clean", write(tmp_path, {"a.yaml": "".join(documents)}))
    assert "would not read back" in result.stderr and (tmp_path / "a.yaml").read_text() == "".join(documents)
