"""Each command replaces and removes its own files, and no others."""

import json
import os
import subprocess

import pytest

from tests.support import doc, run, write

A, B = doc("ConfigMap"), doc("ConfigMap", name="b")
SCRIPT = doc("ConfigMap", 'data: {a: "#!/bin/sh\\nexit\\n"}')


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def sync(folder, file="manifest2hcl.yaml", **conversions):
    write(folder, {file: json.dumps({"conversions": conversions})})
    return run("sync", "--config", file, cwd=folder)


@pytest.mark.parametrize(
    "named", [lambda folder: ["in"], lambda folder: sorted(folder.glob("in/*"))], ids=["dir", "glob"]
)
def test_a_renamed_input_leaves_no_file_behind(tmp_path, named):
    write(tmp_path, {"in/a.yaml": A, "other/b.yaml": B})
    run("convert", "other", "--out-dir", "out", cwd=tmp_path)
    run("convert", *named(tmp_path), "--out-dir", "out", cwd=tmp_path)
    (tmp_path / "in/a.yaml").rename(tmp_path / "in/c.yaml")
    run("convert", *named(tmp_path), "--out-dir", "out", "--name-template=c", cwd=tmp_path)
    assert names(tmp_path / "out") == ["b.tf", "c.tf"] and "moved" in (tmp_path / "out/c.tf").read_text()


@pytest.mark.parametrize("to", ["yaml", "json"])
def test_a_deleted_input_leaves_no_manifest_behind(tmp_path, to):
    write(tmp_path, {'in/a"\u00e9.yaml': A, "in/c.yaml": B, "other/b.yaml": B})
    for folder in ("other", "in"):
        run("convert", folder, "--out-dir", "out", "--to", to, cwd=tmp_path)
    (tmp_path / 'in/a"\u00e9.yaml').unlink()
    assert len(names(tmp_path / "out")) == 3
    run("convert", "in", "--out-dir", "out", "--to", to, cwd=tmp_path)
    assert names(tmp_path / "out") == [f"b.{to}", f"c.{to}"]
    assert 'name = "b"' in " ".join(run("convert", f"out/c.{to}", cwd=tmp_path).stdout.split())


@pytest.mark.parametrize("to", ["yaml", "json"])
def test_sync_leaves_the_manifests_of_other_inputs(tmp_path, to):
    run("convert", "other", "--out-dir=out", "--to", to, cwd=write(tmp_path, {"in/a.yaml": A, "other/b.yaml": B}))
    sync(tmp_path, a={"inputs": ["in"], "out_dir": "out", "to": to})
    assert names(tmp_path / "out") == [f"a.{to}", f"b.{to}"]


def test_an_old_output_that_is_named_as_an_input_is_not_removed(tmp_path):
    run("convert", "in", "--out-dir=out", "--to=json", cwd=write(tmp_path, {"in/a.yaml": A}))
    result = run("convert", "in", "out/a.json", "--out-dir=out", "--to=json", "--split=kind", cwd=tmp_path)
    assert "one of the inputs" in result.stderr and names(tmp_path / "out") == ["a.json"]


def test_a_name_that_differs_only_in_case_keeps_its_file(tmp_path):
    run("convert", write(tmp_path / "in", {"Web.yaml": A}), "--out-dir", tmp_path / "out")
    (tmp_path / "in/Web.yaml").rename(tmp_path / "in/web.yaml")
    assert run("convert", tmp_path / "in", "--out-dir", tmp_path / "out", "--check").returncode == 0


def test_an_input_is_not_overwritten_under_another_name(tmp_path):
    os.link(write(tmp_path, {"web.yaml": A}) / "web.yaml", tmp_path / "Web.yaml")
    assert "one of the inputs" in run("convert", "web.yaml", "--to=yaml", "-o", "Web.yaml", cwd=tmp_path).stderr


def test_split_moves_objects_between_files_under_their_addresses(tmp_path):
    write(tmp_path, {"in.yaml": A + B + doc("ServiceAccount", metadata="namespace: shop")})
    for flags, expected in [
        ([], ["in.tf"]),
        (["--split=object"], ["configmap_a.tf", "configmap_b.tf", "serviceaccount_shop_a.tf"]),
        (["--split=kind"], ["configmap.tf", "serviceaccount.tf"]),
    ]:
        assert run("convert", "in.yaml", "--out-dir", "out", *flags, cwd=tmp_path).stderr == ""
        assert names(tmp_path / "out") == expected
        assert not any("moved" in path.read_text() for path in (tmp_path / "out").iterdir())


@pytest.mark.parametrize("name", ["web", "renamed"])
def test_a_conversion_with_a_new_output_or_name_takes_its_resources_along(tmp_path, name):
    sync(write(tmp_path, {"a.yaml": A}), web={"inputs": ["a.yaml"], "output": "tf/a.tf"})
    sync(tmp_path, **{name: {"inputs": ["a.yaml"], "output": "tf/b.tf", "name_template": "b"}})
    assert names(tmp_path / "tf") == ["b.tf"] and "moved" in (tmp_path / "tf/b.tf").read_text()


@pytest.mark.parametrize("name", ["web", "other"])
def test_the_files_of_another_settings_file_are_left_alone(tmp_path, name):
    write(tmp_path, {"one/a.yaml": A, "two/a.yaml": B, "three/c.yaml": B})
    sync(tmp_path, "1.yaml", web={"inputs": ["one"], "out_dir": "tf"})
    assert sync(tmp_path, "2.yaml", **{name: {"inputs": ["two"], "out_dir": "tf"}}).returncode == 2
    sync(tmp_path, "2.yaml", **{name: {"inputs": ["three"], "out_dir": "tf"}})
    assert names(tmp_path / "tf") == ["a.tf", "c.tf"] and "configmap_a" in (tmp_path / "tf/a.tf").read_text()


def test_nothing_is_removed_through_a_link(tmp_path):
    conversion = {"inputs": ["a.yaml"], "out_dir": "out", "to": "yaml"}
    sync(write(tmp_path, {"a.yaml": A}), a=conversion)
    write(tmp_path, {"elsewhere/a.yaml": (tmp_path / "out/a.yaml").read_text()})
    (tmp_path / "out/link").symlink_to("../elsewhere")
    assert sync(tmp_path, a=conversion).returncode == 0


def test_a_variable_is_sensitive_if_any_conversion_of_the_module_feeds_it_to_a_secret(tmp_path):
    write(
        tmp_path, {"a.yaml": doc("ConfigMap", "data: {a: '${v}'}"), "b.yaml": doc("Secret", "stringData: {a: '${v}'}")}
    )
    sync(tmp_path, **{name: {"inputs": [f"{name}.yaml"], "output": f"{name}.tf", "vars": ["v"]} for name in "ab"})
    assert "sensitive = true" in (tmp_path / "a.tf").read_text()


@pytest.mark.parametrize(
    ("files", "declares"),
    [({"v.tf": '/*\nvariable "v" {}\n*/'}, True), ({"v.tf.json": '{"variable": {"v": {}}}'}, False)],
)
def test_a_variable_is_declared_unless_a_neighbour_really_does(convert, tmp_path, files, declares):
    write(tmp_path, files)
    assert ('variable "v"' in convert(doc("ConfigMap", "data: {a: '${v}'}"), "--var=v").output) == declares


def test_the_user_s_own_kubectl_requirement_stands(convert, tmp_path):
    convert(A, "--resource=kubectl")
    write(tmp_path, {"v.tf": 'terraform {\n required_providers {\n kubectl = { version = "2.1.3" }\n }\n}'})
    convert(A, "--resource=kubectl")
    assert names(tmp_path) == ["in.yaml", "out.tf", "v.tf"]


def test_kubectl_must_be_configured_where_kubernetes_is(convert, tmp_path):
    write(tmp_path, {"p.tf": 'provider "kubernetes" {\n host = var.host\n token = "hunter2"\n}\n'})
    said = convert(A, "--retain=ConfigMap").stderr
    assert 'provider "kubectl" {' in said and "= var.host" in said and "load_config_file = false" in said
    assert "lazy_load = true" in said
    assert "hunter2" not in said and not (tmp_path / "out.tf").exists()
    write(tmp_path, {"q.tf": 'provider "kubectl" {}'})
    assert convert(A, "--retain=ConfigMap").returncode == 0


def test_git_with_autocrlf_leaves_a_heredoc_alone(convert, tmp_path):
    def git(*arguments):
        subprocess.run(["git", "-c", "core.autocrlf=true", *arguments], cwd=tmp_path, check=True, capture_output=True)

    git("init")
    convert(SCRIPT)
    git("add", ".")
    (tmp_path / "out.tf").unlink()
    git("checkout", "out.tf")
    assert b"\r" not in (tmp_path / "out.tf").read_bytes()


@pytest.mark.parametrize(("text", "code"), [(A, 0), (SCRIPT, 1)])
def test_crlf_makes_a_file_stale_only_if_it_has_a_heredoc(convert, tmp_path, text, code):
    write(tmp_path, {"out.tf": convert(text).output.replace("\n", "\r\n")})
    assert convert(text, "--check").returncode == code
