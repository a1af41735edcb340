"""What the programs that read our reports need of them."""

import json
import os
from xml.etree import ElementTree

from tests.support import doc, run, write


def test_github_gets_paths_from_the_root_of_the_checkout(tmp_path):
    write(tmp_path, {"infra/a.yaml": doc("Namespace", name="A")})
    environment = os.environ | {"GITHUB_WORKSPACE": str(tmp_path)}
    result = run("lint", "--output-format=github", ".", cwd=tmp_path / "infra", env=environment)
    assert "file=infra/a.yaml," in result.stdout


def test_junit_cases_have_distinct_names():
    text = doc("ConfigMap", "data: {a: b}", metadata="namespace: a, labels: &l {'!': a}, annotations: *l")
    report = ElementTree.fromstring(run("lint", "--output-format=junit", "-", stdin=text).stdout)
    names = [case.get("name") for case in report.iter("testcase")]
    assert len(names) == len(set(names)) == 2 and names[1].startswith(names[0])


def test_sarif_doubles_braces():
    text = doc("ConfigMap", "data: {'{0}': x}", metadata="namespace: a")
    [result] = json.loads(run("lint", "--output-format=sarif", "-", stdin=text).stdout)["runs"][0]["results"]
    assert "{{0}}" in result["message"]["text"]
