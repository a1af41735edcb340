"""Folders with a kustomization."""

import re

import pytest

from devtools import stack
from tests.support import doc, run, write

LISTING = "resources: [a.yaml]\n"


@pytest.mark.parametrize(
    ("spec", "stops"),
    [("{a: off}", True), ("{y: 1}", True), ("[2001-01-01]", True), ("{a: 'off', b: true, c: 'x, no, y'}", False)],
)
def test_a_value_that_kustomize_reads_otherwise_stops_the_run(tmp_path, spec, stops):
    write(tmp_path, {"kustomization.yaml": LISTING, "a.yaml": doc("Widget", f"spec: {spec}")})
    result = run("convert", ".", "--to=json", cwd=tmp_path)
    assert result.returncode == (2 if stops else 0)
    assert bool(re.match(r"a.yaml:5:\d+: error\[kustomize-needed\]", result.stderr)) == stops


@pytest.mark.stack
def test_a_finding_names_the_file_that_the_object_came_from(tmp_path):
    files = {"base/kustomization.yaml": LISTING, "base/a.yaml": doc("ConfigMap", "dta: {}")}
    write(tmp_path, files | {"prod/kustomization.yaml": "resources: [../base]\nnamePrefix: p-\nnamespace: b\n"})
    result = run("convert", "-k", "prod", cwd=tmp_path, env=stack.environment())
    assert "ConfigMap/b/p-a (from base/a.yaml): " in result.stderr
