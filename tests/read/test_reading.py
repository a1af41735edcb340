import codecs
import json

import pytest

from devtools import samples
from manifest2hcl import api
from manifest2hcl.convert import pipeline
from manifest2hcl.core.model import Source
from manifest2hcl.read import yaml_events
from manifest2hcl.settings.model import Settings
from tests.support import FIXTURES, doc, fixture, notices, objects, only, refusal, run, write


def spec(text):
    return only(doc("Widget", text))["spec"]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        *[("0644", 420), ("0o17", 15), ("0x1F", 31), ("1_000", 1000), ("09", 9), ("1e3", 1000), ("1.10", 1.1)],
        *[("y", True), ("off", False), ("=", "="), ("12:30", "12:30"), ("2001-01-02", "2001-01-02"), ("'y'", "y")],
        *[("!!str 1", "1"), ("!!int '7'", 7), ("!!binary aGk=", "hi"), ("!other 7", "7"), ("1e400", "1e400")],
    ],
)
def test_scalars_mean_what_kubectl_says(written, read):
    assert repr(spec(f"spec: {written}")) == repr(read)


@pytest.fixture(params=["C", "Python"])
def either_parser(request, monkeypatch):
    if request.param == "Python":
        monkeypatch.setattr(yaml_events, "CParser", None)


# The right side is what kubectl 1.34 reads.
@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("{image: nginx:1.25, args: [--listen=:8080]}", {"image": "nginx:1.25", "args": ["--listen=:8080"]}),
        ("[a:,b, c::d, e :f, 12:30, &x g:h, *x]", ["a:", "b", "c::d", "e :f", "12:30", "g:h", "g:h"]),
        ('[a:b, {"c":d}, {"e" :f}, {g:h: i}]', ["a:b", {"c": "d"}, {"e": "f"}, {"g:h": "i"}]),
        (r"""["\'", '\', "\\'", a\'b, "\\\'"]""", ["'", "\\", "\\'", "a\\'b", "\\'"]),
        ('[a:b, "\\ue000", \ue001, !<tag:yaml.org,2002:str> 1]', ["a:b", "\ue000", "\ue001", "1"]),
    ],
)
def test_reads_what_the_parser_alone_would_refuse(either_parser, written, read):
    assert spec(f"spec: {written}") == read


def test_a_tab_may_stand_anywhere_but_in_the_indentation(either_parser):
    assert spec("spec:\t# a\n  a:\tb\tc\t\n  d: 'e'\t# f") == {"a": "b\tc", "d": "e"}
    assert "indented with tabs" in refusal(doc("Widget", "spec:\n\ta: b"))


def test_positions_hold_in_such_text(either_parser):
    [finding] = api.lint(doc("ConfigMap", "data: {a: b:c, d: 1}", metadata="namespace: a"))
    assert (finding["line"], finding["column"]) == (5, 16)


@pytest.mark.parametrize("name", ["styles.yaml", "apply/multiline-endings.yaml", "apply/number-looking-strings.yaml"])
def test_the_parser_in_python_gives_the_same(name, monkeypatch):
    expected = api.convert(fixture(name)), api.lint(fixture(name))
    monkeypatch.setattr(yaml_events, "CParser", None)
    assert (api.convert(fixture(name)), api.lint(fixture(name))) == expected


def test_a_character_newer_than_python_is_written_as_it_is():
    unassigned = "\U0001fbfe"
    assert f'a: "{unassigned}"' in api.convert(doc("ConfigMap", f"data: {{a: {unassigned}}}"), to="yaml").text


def test_a_merge_overrides_keys_above_it_but_not_below():
    text = "a: &a {x: 1, z: 1}\nb: &b {x: 2, w: 2}\nspec: {w: 0, <<: [*a, *b], z: 3}"
    assert spec(text) == {"w": 2, "x": 1, "z": 3}


def test_an_edit_to_an_aliased_value_changes_one_place():
    item = only(doc("Widget", "spec: *labels", metadata="labels: &labels {a: b}"), labels={"c": "d"})
    assert (item["metadata"]["labels"], item["spec"]) == ({"a": "b", "c": "d"}, {"a": "b"})


def test_a_last_block_scalar_ends_its_line_even_if_the_file_does_not():
    assert only(doc("Widget", "spec: |\n  text").rstrip())["spec"] == "text\n"


@pytest.mark.parametrize(
    "text",
    [
        doc("Widget", "spec: {a: 1, a: 2}"),
        '{"apiVersion": "a/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": {"a": 1, "a": 2}}',
    ],
)
def test_a_repeated_key_warns_and_the_last_wins(text):
    assert only(text)["spec"] == {"a": 2}
    assert "warning[repeated-key]" in notices(text)


def test_a_repeated_key_with_the_same_value_is_silent():
    assert notices(doc("ConfigMap", "data: {a: b, a: b}")) == ""


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: text.rstrip("\n").encode(),
        lambda text: text.replace("---\n", "---\n\ufeff").encode(),
    ],
    ids=["bom", "crlf", "powershell", "big-endian", "unterminated", "joined-boms"],
)
def test_files_as_people_save_them_read_like_clean_ones(tmp_path, save):
    text = fixture("apply/multiline-endings.yaml") + doc("ConfigMap", "data:\n  word: |\n    pêche")
    write(tmp_path, {"clean.yaml": text, "saved.yaml": save(text)})
    assert "pêche" in (clean := run("convert", tmp_path / "clean.yaml").stdout)
    assert run("convert", tmp_path / "saved.yaml").stdout == clean


def test_latin_1_is_refused_with_its_line(tmp_path):
    write(tmp_path, {"a.yaml": doc("ConfigMap", "data: {a: pêche}").encode("latin-1")})
    assert "a.yaml:5:12: error[unreadable-input] this is not UTF-8" in run("convert", "a.yaml", cwd=tmp_path).stderr


def test_json_may_be_concatenated_and_hold_surrogate_pairs():
    bodies = [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": n}, "data": {"a": "😀"}} for n in "ab"]
    assert objects("".join(map(json.dumps, bodies))) == bodies
    assert objects(json.dumps(bodies)) == bodies


def test_lists_are_unwrapped():
    assert [item["metadata"]["name"] for item in objects(fixture("exports/list-wrapper.yaml"))] == ["picker", "packer"]
    assert only("{apiVersion: v1, kind: PodList, items: [{metadata: {name: a}}]}")["kind"] == "Pod"


def test_a_custom_kind_that_ends_in_list_is_an_object():
    assert only(doc("AllowList", "items: [a]", api_version="shop.example/v1"))["items"] == ["a"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a: [1,\nb: 2\n", "<input>:3:1: error[invalid-syntax]"),
        ("a:\n\tb: 1\n", "<input>:2:1: error[invalid-syntax] YAML cannot be indented with tabs"),
        ('{"kind": "Pod",\n "a": 1 "b": 2}', "<input>:2:9: error[invalid-syntax] broken JSON"),
        (doc("Pod", name="{{ .Release.Name }}"), "<input>:4:18: error[unrendered-template]"),
        (doc("Pod", name="'{{ .Release.Name }}'"), "<input>:4:12: error[unrendered-template]"),
        ("{{- if .Values.on }}\n" + doc("Pod"), "<input>:1:1: error[unrendered-template]"),
        ("apiVersion: v1\nmetadata: {name: a}\n", "<input>:1:1: error[incomplete-object] this object has no kind"),
        ("apiVersion: v1\nkind: Pod\nmetadata: {}\n", "<input>:3:1: error[incomplete-object]"),
        (doc("Secret", "sops: {mac: x}"), "<input>:5:1: error[encrypted-file]"),
        (doc("Widget", "spec: .inf"), "<input>:5:7: error[invalid-syntax]"),
        (doc("Pod") + doc("Pod", "spec: {}"), "<input>:9:12: error[duplicate-object]"),
        ("```yaml\n" + doc("Pod"), "<input>:1:1: error[invalid-syntax] this is a Markdown code fence"),
        ("kind:\xa0Pod\nmetadata: {}", "<input>:1:6: error[invalid-syntax] this is a no-break space"),
        ("{apiVersion: v1, kind: Pod, metadata: {generateName: [null]}}", "1:29: error[incomplete-object]"),
        (doc("Pod", "!!int name: a"), "<input>:5:1: error[invalid-syntax] this value is not a !!int"),
        ("# nothing\n", "error[no-objects]"),
    ],
)
def test_bad_input_gets_its_place_cause_and_remedy(text, expected):
    assert expected in refusal(text)
    assert "\n  help: " in refusal(text)


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("boolean-looking-keys", 2, [":11:3: error", "both n and off", '"false"']),
        ("generate-name", 2, [":5:3: error", "needs a fixed name"]),
        ("kustomization-file", 2, ["kustomization-file.yaml", "build file, not a cluster object"]),
        ("missing-separator", 2, [":7:1: error", '"apiVersion" is repeated']),
        ("unicode-not-nfc", 2, [":8:3: error", "data.word", "combining accents"]),
    ],
)
def test_message_cases(name, code, words):
    result = run("convert", FIXTURES / f"messages/{name}.yaml")
    assert (result.returncode, bool(result.stdout)) == (code, code == 0)
    assert [word for word in words if word not in result.stderr] == []


def test_a_boolean_looking_key_alone_is_a_warning():
    assert 'warning[non-text-key] ConfigMap/default/a: Kubernetes reads the key y as "true"' in notices(
        doc("ConfigMap", "data: {y: north}")
    )


def test_yaml_output_keeps_generate_name():
    assert "generateName: tally-" in api.convert(fixture("messages/generate-name.yaml"), to="yaml").text


def test_equal_copies_are_emitted_once():
    assert len(objects(doc("Pod") + doc("Pod", "status: {}"))) == 1


@pytest.mark.parametrize("to", ["hcl", "yaml", "json"])
def test_two_processes_give_the_same_bytes_as_one(to, monkeypatch):
    inputs = pipeline.Inputs([Source("a.yaml", "".join(samples.objects(2500)) + doc("ConfigMap", "data: {y: a}"))])

    def converted(processes):
        output = pipeline.convert(inputs, Settings(to=to), pipeline.Destination(), processes)
        return b"".join(output.files["-"]), [finding.at.offset for finding in output.findings if finding.at]

    def no_fork():
        raise BlockingIOError

    alone = converted(1)
    assert alone[1] and converted(2) == alone
    monkeypatch.setattr("os.fork", no_fork)
    assert converted(2) == alone


def test_an_error_deep_in_a_large_file_has_its_line():
    text = "".join(samples.objects(1500))
    assert f"<stdin>:{text.count(chr(10)) + 2}:5: error" in run("convert", stdin=text + "---\na: b: c\n").stderr


@pytest.mark.parametrize("line", ["apiVersion: v1", "kind: ConfigMap"])
def test_a_header_line_typed_twice_is_no_second_object(line):
    assert objects(doc("ConfigMap", f"{line}\ndata: {{a: b}}")) == objects(doc("ConfigMap", "data: {a: b}"))


@pytest.mark.parametrize(
    "second", [doc("ConfigMap", name="b"), doc("ConfigMap"), doc("Secret"), doc("ConfigMap", "data: {a: c}")]
)
def test_a_second_object_is_reported_where_it_starts(second):
    assert ":6:1: error[missing-separator]" in refusal(doc("ConfigMap", "data: {a: b}") + second.removeprefix("---\n"))
