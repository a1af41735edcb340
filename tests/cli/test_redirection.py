"""`convert > FILE`, and what else git is told or asked."""

import subprocess

import pytest

from tests.support import TOOL, blocks, doc, run, write


def redirected(folder, *arguments, name="main.tf"):
    with open(folder / name, "w") as file:
        code = subprocess.run([TOOL, *arguments], cwd=folder, stdout=file, stderr=subprocess.DEVNULL).returncode
    return code, (folder / name).read_text()


@pytest.fixture
def repository(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    return write(tmp_path, {"in.yaml": doc("Namespace") + doc("ConfigMap"), "broken.yaml": "kind: ["})


@pytest.mark.parametrize(
    "arguments", [["convert", "broken.yaml"], ["convert", "in.yaml", "--typo"], ["covert", "in.yaml"]]
)
def test_a_failure_leaves_one_line_that_is_no_terraform(repository, arguments):
    code, text = redirected(repository, *arguments)
    assert code == 2 and text.startswith("manifest2hcl failed") and text.count("\n") == 1


@pytest.mark.parametrize("flags", [["--to=yaml"], ["-o", "a.tf"]])
def test_other_output_gets_no_such_line(repository, flags):
    assert redirected(repository, "convert", "broken.yaml", *flags, name="log") == (2, "")


def test_a_tracked_file_is_regenerated(repository):
    redirected(repository, "convert", "in.yaml")
    assert not blocks(redirected(repository, "convert", "in.yaml", "--name-template=x{{ kind }}")[1], "moved")
    subprocess.run(["git", "add", "main.tf"], cwd=repository, check=True)
    assert len(blocks(redirected(repository, "convert", "in.yaml")[1], "moved")) == 2
    assert redirected(repository, "convert", "in.yaml", "--exclude=Namespace")[0] == 2


def test_generated_files_are_marked_and_other_attributes_stay(repository):
    attributes = repository / ".gitattributes"
    run("convert", "in.yaml", "--include=Namespace", "-o", "a.tf", cwd=repository)
    attributes.write_text(attributes.read_text() + "*.png filter=lfs\n")
    run("convert", "in.yaml", "--include=ConfigMap", "-o", "b b.tf", cwd=repository)
    command = ["git", "check-attr", "--all", "a.tf", "b b.tf", "own.tf", "a.png"]
    said = subprocess.check_output(command, cwd=repository, text=True).splitlines()
    assert said == ["a.tf: linguist-generated: set", "b b.tf: linguist-generated: set", "a.png: filter: lfs"]


def test_a_second_pipe_leaves_the_files_of_the_first(tmp_path):
    for name in "aba":
        assert run("convert", "--out-dir", tmp_path, "--split=object", stdin=doc("Secret", name=name)).returncode == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["secret_a.tf", "secret_b.tf"]


def test_convert_leaves_the_json_of_sync_and_the_files_of_an_input_further_up(tmp_path):
    settings = "conversions: {a: {inputs: [in], out_dir: out, to: json}}"
    write(tmp_path, {"work/manifest2hcl.yaml": settings, "work/in/a.yaml": doc("Pod"), "far/b.yaml": doc("Secret")})
    work = tmp_path / "work"
    run("sync", cwd=work)
    assert run("convert", "in", "--out-dir=out", "--to=json", cwd=work).returncode == 2
    for source in ("../../far", "."):
        assert run("convert", source, "--out-dir=tf", cwd=work / "in").returncode == 0
    assert (work / "in/tf/b.tf").exists()
