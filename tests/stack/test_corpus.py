"""Real bundles, when MANIFEST2HCL_CORPUS names a folder that has one in each subfolder."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from devtools import oracles
from tests.support import run

CORPUS = os.environ.get("MANIFEST2HCL_CORPUS")
BUNDLES = sorted(Path(CORPUS).resolve().iterdir()) if CORPUS else []
pytestmark = [pytest.mark.stack, pytest.mark.parametrize("bundle", BUNDLES, ids=[path.name for path in BUNDLES])]


def converted(*arguments, stdin=""):
    result = run("convert", *arguments, stdin=stdin)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_hcl_is_formatted_and_has_no_lint_error(bundle, tmp_path):
    text = converted(bundle)
    assert oracles.terraform_formats(text) == text
    (tmp_path / "main.tf").write_text(text)
    assert run("lint", "--generated", tmp_path).returncode == 0


def test_converting_our_yaml_again_changes_nothing(bundle):
    text = converted(bundle, "--to=yaml")
    assert converted("--to=yaml", stdin=text) == text
    assert converted("--to=json", stdin=text) == converted(bundle, "--to=json")


def test_clean_all_keeps_comments_and_objects_and_settles_at_once(bundle, tmp_path):
    def comments(folder):
        return [re.findall(r"(?m)(?:^| )#.*", path.read_text()) for path in sorted(folder.rglob("*.yaml"))]

    def objects(folder):
        return json.loads(converted(folder, "--to=json", "--namespace=default"))

    copy = shutil.copytree(bundle, tmp_path / "copy", copy_function=shutil.copyfile)
    for folder in [copy, *filter(Path.is_dir, copy.rglob("*"))]:
        folder.chmod(0o755)
    assert [run("clean", "--all", copy).returncode for _ in range(2)] == [1, 0]
    assert comments(copy) == comments(bundle) and objects(copy) == objects(bundle)
