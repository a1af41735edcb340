"""docs/walkthrough.md, step by step as it is written."""

import os
import re
import subprocess

import pytest

from tests.support import ROOT, TOOL, write
from tests.test_project import call, repository  # noqa: F401

pytestmark = pytest.mark.stack
# The reader's kubeconfig is in a home of its own, and the reader answers yes.
_TERRAFORM = 'terraform() { HOME="$READER_HOME" command terraform "$@"; }\n'


def test_the_walkthrough(cluster, repository, tmp_path):  # noqa: F811
    revision = call("git", "rev-parse", "HEAD", cwd=repository).stdout.strip()
    page = (ROOT / "docs/walkthrough.md").read_text()
    page = page.replace("CLONE", str(ROOT)).replace("REPOSITORY_URL", repository.as_uri()).replace("COMMIT", revision)
    folder = tmp_path / "shop"
    folder.mkdir()
    with open(cluster.kubeconfig) as kubeconfig:
        write(tmp_path, {".kube/config": kubeconfig.read(), "gitconfig": "[user]\nname = a\nemail = a@shop.invalid\n"})
    environment = {name: value for name, value in cluster.environment.items() if name != "KUBE_CONFIG_PATH"} | {
        "PATH": os.path.dirname(TOOL) + os.pathsep + cluster.environment["PATH"],
        "READER_HOME": str(tmp_path),
        "GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig"),
        "PRE_COMMIT_HOME": str(tmp_path / "cache"),
        "TF_CLI_ARGS": "-no-color",
        "TF_CLI_ARGS_apply": "-auto-approve",
        "TF_CLI_ARGS_destroy": "-auto-approve",
    }

    printed = ""
    for file_name, language, text in re.findall(r"(?s)(?:as `(\S+)`:\n\n)?```(\w+)\n(.*?)```", page):
        if file_name:
            write(folder, {file_name: text})
        elif language == "text":
            assert text.strip() in printed
        else:
            printed = "".join(_run(command, folder, environment) for command in text.splitlines())
            assert "choose-your-own" not in printed
    assert "6 destroyed" in printed


def _run(command, folder, environment):
    if exported := re.fullmatch(r"export (\w+)=(.*)", command):
        environment[exported[1]] = exported[2]
        return ""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "timeout": 300}
    result = subprocess.run(["bash", "-c", _TERRAFORM + command], cwd=folder, env=environment, **options)
    assert result.returncode == command.endswith("# exits 1"), f"{command}\n{result.stdout}"
    return result.stdout
