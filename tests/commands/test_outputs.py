"""-o, --out-dir, --check, --diff and moved blocks."""

import re
import subprocess
from random import Random

import pytest

from manifest2hcl.core.model import Source
from manifest2hcl.report.diff import unified_diff
from tests.support import FIXTURES, UID, as_written, doc, fixture, run, write


def moves(path):
    return re.findall(r"from = kube\w+\.(\S+)\n  to   = \w+\.(\S+)", path.read_text())


def listing(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def test_tfk8s_command_lines_work(tmp_path):
    flags = ["-f", FIXTURES / "apply/namespaces.yaml", "-o", "-", "-s", "-Q", "-p", "kubernetes.b"]
    assert "  provider = kubernetes.b\n" in run("convert", *flags).stdout
    assert run("convert", "-V").stdout == run("--version").stdout != ""


def test_verbose_lists_each_change_with_its_reason():
    result = run("convert", "-v", FIXTURES / "apply/dropped-zero-values.yaml")
    assert result.stderr.count("changed[empty-value]") == result.stderr.count("does not send back") == 3


def test_check_and_diff_write_nothing(convert, tmp_path):
    assert convert(doc("Pod"), "--check").returncode == 1 and not (tmp_path / "out.tf").exists()
    assert convert(doc("Pod")).returncode == convert(doc("Pod"), "--check").returncode == 0
    result = convert(doc("Pod", name="b"), "--diff")
    assert result.returncode == 1 and '\n+      name      = "b"\n' in result.stdout
    assert "pod_a" in (tmp_path / "out.tf").read_text()


def test_an_unchanged_output_is_not_rewritten(convert, tmp_path):
    convert(doc("Pod"))
    before = (tmp_path / "out.tf").stat()
    convert(doc("Pod"))
    assert (tmp_path / "out.tf").stat().st_ino == before.st_ino


@pytest.mark.parametrize(
    "flags", [[], ["--secrets=manifest"], ["--resource=kubectl"], ["--to=yaml"], ["--to=json"], ["-M"]]
)
def test_a_diff_hides_secret_values(tmp_path, flags):
    def convert(value, *more):
        name = next((f"out.{flag[5:]}" for flag in flags if flag.startswith("--to")), "out.tf")
        text = doc("Secret", f'stringData: {{a: "{value}", b: "hunter3\\nhunter3"}}') + doc("Pod", name=value[-3:])
        return run("convert", "-o", tmp_path / name, *flags, *more, stdin=text).stdout

    convert("hunter-old")
    diff = convert("hunter-new", "--diff")
    assert "new" in diff and "hunter" not in diff and "aHVudGVy" not in diff


def test_a_diff_shows_a_workload_that_only_depends_on_a_secret(convert, tmp_path):
    def pod(image):
        return doc("Pod", f"spec: {{containers: [{{name: a, image: {image}, envFrom: [{{secretRef: {{name: a}}}}]}}]}}")

    convert(doc("Secret") + pod("old"))
    assert "depends_on = [kubernetes_secret_v1.secret_a]" in (tmp_path / "out.tf").read_text()
    assert '"newer"' in convert(doc("Secret") + pod("newer"), "--diff").stdout


def test_a_new_name_gets_a_moved_block_that_later_runs_keep(convert, tmp_path):
    convert(doc("Pod"))
    convert(doc("Pod"), "--name-template", "first")
    assert convert(doc("Pod"), "--name-template", "first", "--check").returncode == 0
    convert(doc("Pod"), "--name-template", "second")
    assert moves(tmp_path / "out.tf") == [("pod_a", "first"), ("first", "second")]
    convert(doc("Pod"))
    assert moves(tmp_path / "out.tf") == [("first", "second"), ("second", "pod_a")]


def test_a_new_collision_moves_the_object_that_was_there(convert, tmp_path):
    decoy = 'annotations: {a: "name = \\"other\\"\\nkind = \\"Other\\"\\n"}'
    convert(doc("Pod", name="a.b", metadata=decoy))
    convert(doc("Pod", name="a.b", metadata=decoy) + doc("Pod", name="a-b"))
    assert [old for old, _ in moves(tmp_path / "out.tf")] == ["pod_a_b"]


def test_tfk8s_output_is_compared_too(convert, tmp_path):
    write(tmp_path, {"out.tf": fixture("tfk8s-style.tf")})
    assert convert(fixture("tfk8s-style.yaml"), "--secrets=manifest").returncode == 0
    assert moves(tmp_path / "out.tf") == [("clusterrole_legacy_reader", "clusterrole_reader")]


@pytest.mark.parametrize(("before", "after"), [(["--secrets=manifest"], []), ([], ["--secrets=manifest"])])
def test_a_handover_that_would_print_a_secret_stops_with_the_steps(convert, tmp_path, before, after):
    convert(doc("Secret", "stringData: {a: b}"), *before)
    old = (tmp_path / "out.tf").read_text()
    result = convert(doc("Secret", "stringData: {a: b}"), *after)
    assert (result.returncode, (tmp_path / "out.tf").read_text()) == (2, old)
    assert "terraform state rm" in result.stderr and "4. terraform" in result.stderr


def test_a_variable_in_place_of_a_literal_is_a_move_and_so_is_the_way_back(convert, tmp_path):
    def pods(namespace):
        return "".join(doc("Pod", name=name, metadata=f"namespace: '{namespace}'") for name in "ab")

    convert(pods("shop"))
    convert(pods("${ns}"), "--var=ns")
    assert moves(tmp_path / "out.tf") == [("pod_shop_a", "pod_ns_a"), ("pod_shop_b", "pod_ns_b")]
    convert(pods("shop"))
    assert moves(tmp_path / "out.tf") == [("pod_ns_a", "pod_shop_a"), ("pod_ns_b", "pod_shop_b")]


def test_a_hand_written_resource_is_moved_or_if_unreadable_protected(convert, tmp_path):
    resource = 'resource "kubernetes_manifest" "mine" {\n  manifest = %s\n}\n'
    body = '{\n    apiVersion = "v1"\n    kind = "Pod"\n    metadata = { labels = { name = "b" }, name = "a" }\n  }'
    write(tmp_path, {"out.tf": resource % body})
    assert convert(doc("Pod")).returncode == 0 and moves(tmp_path / "out.tf") == [("mine", "pod_a")]
    write(tmp_path, {"out.tf": resource % "yamldecode(file(var.path))"})
    assert "no telling which object" in convert(doc("Pod")).stderr


def test_an_address_is_never_handed_to_another_object(convert):
    text = doc("Pod") + doc("Pod", name="b")
    convert(text, "--name-template={{ name }}")
    assert "unsafe-regeneration" in convert(text, "--name-template={{ 'a' if name == 'b' else 'b' }}").stderr


def test_an_object_that_is_now_left_out_is_not_destroyed(convert):
    convert(doc("ServiceAccount", name="default"))
    result = convert(doc("ServiceAccount", name="default", metadata=f"uid: {UID}") + doc("Pod"))
    assert result.returncode == 2 and "--retain ServiceAccount/default/default" in result.stderr


def test_out_dir_is_flat_for_hcl_and_nested_for_yaml(tmp_path):
    names = ["a.yaml", "a.json", "sub/b.yaml", "override.yaml", '..."x\n#.yaml']
    write(tmp_path / "in", {name: doc("Pod", name=f"p{index}") for index, name in enumerate(names)})
    run("convert", "in", "--out-dir", "hcl", cwd=tmp_path)
    run("convert", "in", "--out-dir", "yaml", "--to", "yaml", "--include", "Pod/p2", cwd=tmp_path)
    assert listing(tmp_path / "hcl") == ["in_a.json.tf", "in_a.yaml.tf", "override_manifests.tf", "sub_b.tf", "x.tf"]
    assert listing(tmp_path / "yaml") == ["sub/b.yaml"]


def test_out_dir_clobbers_nothing_that_it_did_not_generate(tmp_path):
    write(tmp_path, {"main.yaml": doc("Pod"), "a.yaml": doc("Pod", name="b"), "out/main.tf": "# mine"})
    assert run("convert", ".", "--out-dir", "out", cwd=tmp_path).returncode == 2
    assert listing(tmp_path / "out") == ["main.tf"] and (tmp_path / "out/main.tf").read_text() == "# mine"


def test_out_dir_does_not_write_through_a_link(tmp_path):
    write(tmp_path, {"a.yaml": doc("Pod"), "out/keep": ""})
    (tmp_path / "out/a.tf").symlink_to("../outside.tf")
    assert run("convert", "a.yaml", "--out-dir", "out", cwd=tmp_path).returncode == 2
    assert not (tmp_path / "outside.tf").exists()


@pytest.mark.parametrize("flags", [["-o", "a.yaml"], ["--out-dir", "."]])
def test_an_input_is_never_overwritten(tmp_path, flags):
    write(tmp_path, {"a.yaml": doc("Pod")})
    assert "one of the inputs" in run("convert", ".", "--to", "yaml", *flags, cwd=tmp_path).stderr


@pytest.mark.parametrize("flags", [["-o", "all.yaml"], ["--out-dir", "out"]])
def test_output_inside_the_input_folder_is_not_read_back(tmp_path, flags):
    for labels in ("{a: b}", "{a: c}"):
        write(tmp_path, {"a.yaml": doc("Pod", metadata=f"labels: {labels}")})
        assert run("convert", ".", "--to", "yaml", *flags, cwd=tmp_path).returncode == 0


def test_kubectl_gets_an_override_file_or_the_lines_to_add(convert, tmp_path):
    convert(doc("Pod"), "--resource=kubectl")
    assert 'source = "alekc/kubectl"' in (tmp_path / "out_override.tf").read_text()
    assert 'source = "alekc/kubectl"' in run("convert", "--resource=kubectl", stdin=doc("Pod")).stderr


def test_a_variable_declared_beside_the_output_is_not_declared_again(convert, tmp_path):
    write(tmp_path, {"variables.tf": 'variable "namespace" {}\n'})
    for _ in range(2):
        convert(fixture("scenarios/operator-login.yaml"), "--var=namespace", "--var=password")
        assert re.findall(r'variable "(\w+)"', (tmp_path / "out.tf").read_text()) == ["password"]


@pytest.mark.parametrize("seed", range(20))
def test_a_diff_turns_the_old_text_into_the_new(tmp_path, seed):
    random = Random(seed)
    old = [f"{random.randrange(30)}\n" for _ in range(random.randrange(1500))]
    new = ["first\n", *old]
    for _ in range(random.randint(1, 20)):
        start, sizes = random.randrange(len(new) + 1), random.choices([0, 1, 3, 300], k=2)
        new[start : start + sizes[0]] = [f"{random.randrange(40)}\n" for _ in range(sizes[1])]
    diff = "".join(f"{line}\n" for line in unified_diff(*(Source("a/it", "".join(lines)) for lines in (old, new))))
    write(tmp_path, {"it": "".join(old)})
    subprocess.run(["git", "apply"], input=diff, text=True, cwd=tmp_path, check=True)
    assert (tmp_path / "it").read_text() == "".join(new)


def test_a_literal_name_that_looks_like_a_variable_is_not_one(convert, tmp_path):
    convert(doc("Pod", name="var.a"))
    assert convert(doc("Pod", name="b")).returncode == 0 and moves(tmp_path / "out.tf") == []


def test_a_hand_written_resource_with_a_computed_name_is_protected(convert, tmp_path):
    write(tmp_path, {"out.tf": as_written(doc("Pod", name="mine")).replace('"mine"', "local.name")})
    assert "no telling which object" in convert(doc("Pod") + doc("Pod", name="b")).stderr
