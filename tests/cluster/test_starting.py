"""What goes wrong before any cluster answers."""

import json
import os
import subprocess
import sys

import pytest

from tests.support import doc, run, write

RESOURCE = {"mode": "managed", "type": "kubernetes_manifest", "address": "kubernetes_manifest.a", "values": {}}
STATE = {"format_version": "1.0", "terraform_version": "1.15.5", "values": {"root_module": {"resources": [RESOURCE]}}}


@pytest.fixture(params=[("lint", "in.yaml"), ("adopt", "state.json")])
def attempt(request, tmp_path):
    write(tmp_path, {"in.yaml": doc("ConfigMap"), "state.json": json.dumps(STATE)})

    def attempt(context, kubectl=None):
        if kubectl:
            write(tmp_path, {"kubectl": f"#!/bin/sh\n{kubectl}\n"}).joinpath("kubectl").chmod(0o700)
        environment = os.environ | {"PATH": str(tmp_path), "TMPDIR": str(tmp_path)}
        result = run(*request.param, "--context", context, cwd=tmp_path, env=environment)
        assert result.returncode == 2 and result.stderr.count("error[") == 1 and not result.stdout
        return result.stderr

    return attempt


def test_a_missing_kubectl(attempt):
    assert "kubectl is not on the PATH" in attempt("a")


def test_an_empty_name_never_means_the_current_context(attempt, tmp_path):
    assert "the name is empty" in attempt("", "echo > started")
    assert not (tmp_path / "started").exists()


def test_a_name_stays_one_word_of_text(attempt, tmp_path):
    said = attempt("-a $(echo > started)", 'echo "error: got <$2>" >&2')
    assert "got <--context=-a $(echo > started)>" in said
    assert not (tmp_path / "started").exists() and not list(tmp_path.glob("manifest2hcl-*"))


def test_only_the_user_can_reach_the_proxy(attempt):
    script = 'socket=${3#*=}; command -p ls -ld "${socket%/*}" >&2'
    assert "drwx------" in attempt("a", script)


@pytest.mark.parametrize("text", ["{", "[]", doc("ConfigMap"), json.dumps(STATE | {"planned_values": {}})])
def test_adopt_takes_only_a_state(text):
    result = run("adopt", "-", "--context=a", stdin=text)
    assert result.returncode == 2 and "is not what terraform show -json prints of a state" in result.stderr


def test_adopt_needs_a_context():
    assert "Missing option '--context'" in run("adopt", "-").stderr


def test_plain_lint_loads_nothing_for_a_cluster():
    command = [sys.executable, "-X", "importtime", "-m", "manifest2hcl", "lint", "--isolated", "-"]
    imported = subprocess.run(command, input=doc("ConfigMap"), text=True, capture_output=True).stderr
    assert "manifest2hcl.lint.check" in imported and "manifest2hcl.cluster" not in imported
