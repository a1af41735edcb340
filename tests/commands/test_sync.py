import json

import jsonschema
import pytest

from manifest2hcl.commands.settings_file import Config
from manifest2hcl.settings.schema import SCHEMA
from tests.support import ROOT, deployment, doc, fixture, run, write

SETTINGS = """\
conversions:
  pods:
    inputs: [pods]
    out_dir: out
    labels: {version: 1.10}
"""


@pytest.fixture
def project(tmp_path):
    return write(
        tmp_path, {"manifest2hcl.yaml": SETTINGS, "pods/a.yaml": doc("Pod"), "pods/b.yaml": doc("Pod", name="b")}
    )


def test_it_exits_1_when_it_writes_and_finds_its_file_from_below(project):
    assert run("sync", "--check", cwd=project).returncode == 1 and not (project / "out").exists()
    assert [run("sync", cwd=project / "pods").returncode, run("sync", cwd=project).returncode] == [1, 0]
    assert 'version = "1.10"' in (project / "out/a.tf").read_text()


def test_it_alone_removes_files_and_only_its_own(project):
    run("sync", cwd=project)
    run("convert", "-o", "out/manual.tf", stdin=doc("ConfigMap"), cwd=project)
    (project / "pods/b.yaml").unlink()
    run("convert", "pods", "--out-dir", "out", cwd=project)
    assert (project / "out/b.tf").exists()
    assert "removed out/b.tf" in run("sync", cwd=project).stderr
    assert sorted(path.name for path in (project / "out").iterdir()) == ["a.tf", "manual.tf"]


def test_one_failing_conversion_stops_them_all(project):
    write(project, {"manifest2hcl.yaml": SETTINGS + "  broken: {inputs: [missing], output: b.tf}"})
    assert run("sync", cwd=project).returncode == 2 and not (project / "out").exists()


def test_conversions_into_one_module_share_a_variable(tmp_path):
    conversions = {name: {"inputs": [f"{name}.yaml"], "output": f"{name}.tf", "vars": ["ns"]} for name in "ab"}
    inputs = {f"{name}.yaml": doc("Pod", name=name, metadata="namespace: '${ns}'") for name in "ab"}
    write(tmp_path, inputs | {"manifest2hcl.yaml": json.dumps({"conversions": conversions})})
    assert [run("sync", cwd=tmp_path).returncode for _ in range(2)] == [1, 0]
    assert ['variable "ns"' in (tmp_path / f"{name}.tf").read_text() for name in "ab"] == [True, False]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("namespce: a", '6:5: error[invalid-setting] "namespce" is not a known key\n  help: Did you mean namespace?'),
        ("rules: [{select: Pod, retian: true}]", "Did you mean retain?"),
        ("rules: [{retain: true}]", "lacks the required field select"),
        ("to: xml", "6:5: error[invalid-setting] conversions.pods.to should be one of: hcl, yaml, json"),
        ("include: Pod", "should be a list, not text"),
        ("include:", "should be a list, not null"),
        ("include: [a/b/c/d]", "6:15: error"),
        ("computed_fields: ['a[']", "is not a path"),
        ("depends_on: ['a.b]\\nx']", "is neither"),
        ("output: a.tf", "either output or out_dir"),
    ],
)
def test_bad_settings_give_their_line(project, line, expected):
    result = run("sync", cwd=write(project, {"manifest2hcl.yaml": f"{SETTINGS}    {line}\n"}))
    assert result.returncode == 2 and expected in result.stderr


def test_rules_reach_the_objects_that_they_select(tmp_path):
    write(tmp_path, {"manifest2hcl.yaml": fixture("rules.settings.yml"), "in.yaml": deployment() + doc("ConfigMap")})
    assert '"Job" matches no object' in run("sync", cwd=tmp_path).stderr
    _, selected, other = (tmp_path / "out.tf").read_text().split("\nresource ")
    wanted = ['"spec.paused"]', "force_conflicts = true", "rollout = true", 'create = "5m"', "prevent_destroy = true"]
    wanted += ["depends_on = [kubernetes_manifest.configmap_a, module.network]", 'tier = "web"']
    assert [text for text in wanted if text not in selected or text in other] == []


def test_the_schema_is_valid_and_accepts_the_examples():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    for path in (ROOT / "examples/manifest2hcl.yaml", ROOT / "tests/fixtures/rules.settings.yml"):
        jsonschema.validate(Config(str(path)).values, SCHEMA)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"conversions": {"a": {"input": []}}}, SCHEMA)


def sync(folder, **conversions):
    settings = {name: {"output": f"{name}.tf", **options} for name, options in conversions.items()}
    return run("sync", cwd=write(folder, {"manifest2hcl.yaml": json.dumps({"conversions": settings})}))


def test_an_object_that_changes_conversion_is_moved(tmp_path):
    write(tmp_path, {f"{name}.yaml": doc("Pod", name=name) for name in "abc"})
    sync(tmp_path, a={"inputs": ["a.yaml", "c.yaml"]}, b={"inputs": ["b.yaml"]})
    first, second = {"inputs": ["a.yaml"]}, {"inputs": ["b.yaml", "c.yaml"]}
    assert [sync(tmp_path, a=first, b=second | {"name_template": "{{ name }}"}).returncode for _ in range(2)] == [1, 0]
    assert "from = kubernetes_manifest.pod_c" in (tmp_path / "b.tf").read_text()


def test_one_object_for_two_clusters_is_not_a_move(tmp_path):
    write(tmp_path, {"a.yaml": doc("Pod")})
    clusters = {name: {"inputs": ["a.yaml"], "provider": f"kubernetes.{name}", "name_template": name} for name in "ab"}
    assert [sync(tmp_path, **clusters).returncode for _ in range(2)] == [1, 0]


def test_each_conversion_looks_its_owner_up_for_itself(tmp_path):
    write(tmp_path, {"a.yaml": doc("Pod"), "b.yaml": doc("ConfigMap") + doc("Pod", name="b")})
    child = {"inputs": ["a.yaml"], "owner": "ConfigMap/a", "depends_on": ["kubernetes_manifest.configmap_a"]}
    assert [sync(tmp_path, a=child, b={"inputs": ["b.yaml"], "owner": "ConfigMap/a"}).returncode for _ in range(2)] == [
        1,
        0,
    ]
    lookups = [(tmp_path / f"{name}.tf").read_text().split("\nresource")[0].split("\ndata ")[1] for name in "ab"]
    assert lookups[0] != lookups[1] and all("[kubernetes_manifest.configmap_a]" in lookup for lookup in lookups)


def test_a_new_templated_object_is_not_moved_from_a_sibling_that_keeps_its_own(tmp_path):
    write(
        tmp_path,
        {"a.yaml": doc("Pod", metadata="namespace: shop"), "b.yaml": doc("Pod", metadata="namespace: '${ns}'")},
    )
    sync(tmp_path, a={"inputs": ["a.yaml"]})
    assert sync(tmp_path, a={"inputs": ["a.yaml"]}, b={"inputs": ["b.yaml"], "vars": ["ns"]}).returncode == 1
    assert "moved" not in (tmp_path / "b.tf").read_text()
