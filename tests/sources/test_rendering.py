"""--helm and -k. The tests that are marked as the stack's run the real programs."""

import functools
import http.server
import json
import os
import re
import subprocess
import threading

import pytest

from devtools import stack
from tests.support import crd, doc, run, write

CHART = {
    "chart/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
    "chart/values.yaml": "colour: red\n",
    "chart/crds/widgets.yaml": crd(),
    "chart/templates/blank.yaml": "# Nothing here.\n",
    "chart/templates/settings.yaml": doc(
        "ConfigMap",
        "data:\n  colour: {{ .Values.colour }}\n"
        "  where: {{ .Release.Namespace }} {{ .Capabilities.KubeVersion.Minor }}",
        "'{{ .Release.Name }}'",
    ),
}
OVERLAY = {
    "base/kustomization.yaml": "resources: [a.yaml]\n",
    "base/a.yaml": doc("ConfigMap"),
    "prod/kustomization.yaml": "resources: [../base]\nnamePrefix: prod-\n",
}


def real(folder, *arguments):
    return run(*arguments, cwd=folder, env=stack.environment())


def items(result):
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["items"]


def settings(entry):
    return {"manifest2hcl.yaml": json.dumps({"conversions": {"a": {"inputs": [entry], "output": "out/a.tf"}}})}


@pytest.mark.parametrize(("flag", "program"), [("--helm", "helm"), ("-k", "kustomize")])
def test_a_missing_program_is_named(tmp_path, flag, program):
    result = run("convert", flag, ".", "-o", "a.tf", cwd=tmp_path, env={"PATH": str(tmp_path)})
    assert result.returncode == 2 and re.search(f"render-failed.*{program}.*on the PATH", result.stderr)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ({"helm": "shop", "repo": "https://charts.example"}, "exact version"),
        ({"helm": "oci://charts.example/shop", "version": "^1"}, "exact version"),
        ({"helm": "s3://charts/shop", "version": "1.0.0"}, "starts with"),
        ({"helm": "shop", "repo": "git+ssh://charts.example", "version": "1.0.0"}, "starts with"),
        ({"helm": "./chart", "value": []}, "Did you mean values?"),
        ({"helm": "./chart", "kustomize": "."}, "either helm or kustomize"),
        ({"kustomize": ".", "release": "a"}, "need --helm"),
    ],
)
def test_an_input_that_cannot_be_used_is_refused_before_anything_runs(tmp_path, entry, said):
    result = run("sync", cwd=write(tmp_path, settings(entry)), env={"PATH": str(tmp_path)})
    assert result.returncode == 2 and said in result.stderr


@pytest.mark.stack
def test_helm_gets_the_namespace_the_version_and_the_values(tmp_path):
    write(tmp_path, CHART | {"a,b.yaml": "colour: blue"})
    flags = ["--helm=chart", "--values=a,b.yaml", "-n", "here", "--kubernetes-version=1.30", "--to=json"]
    result = real(tmp_path, "convert", *flags)
    definition, config = items(result)
    assert (definition["kind"], result.stderr) == ("CustomResourceDefinition", "")
    assert config["metadata"] == {"name": "shop", "namespace": "here"}
    assert config["data"] == {"colour": "blue", "where": "here 30"}


@pytest.mark.stack
@pytest.mark.parametrize(
    ("template", "code", "said"),
    [
        (doc("ConfigMap", "colours: {}"), 0, "chart/templates/odd.yaml: warning[unknown-field]"),
        ('{{ fail "a colour is needed" }}', 2, "a colour is needed"),
    ],
)
def test_findings_name_the_template_and_a_failure_has_helms_message(tmp_path, template, code, said):
    result = real(
        write(tmp_path, CHART | {"chart/templates/odd.yaml": template}), "convert", "--helm=chart", "-o", "a.tf"
    )
    assert (result.returncode, (tmp_path / "a.tf").exists()) == (code, code == 0) and said in result.stderr


@pytest.mark.stack
def test_a_chart_comes_from_its_repository_in_the_version_asked_for(tmp_path):
    environment = stack.environment() | {"HELM_CACHE_HOME": str(tmp_path / "cache"), "no_proxy": "127.0.0.1"}
    write(tmp_path, CHART | {"chart/templates/a.yaml": doc("ConfigMap", "data: {a: v{{ .Chart.Version }}}")})
    for step in ("package chart --version=1.0.0", "package chart --version=2.0.0", "repo index ."):
        subprocess.run(["helm", *step.split()], cwd=tmp_path, env=environment, check=True)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        flags = ["--helm=shop", f"--repo=http://127.0.0.1:{server.server_port}", "--chart-version=1.0.0"]
        result = run("convert", *flags, cwd=tmp_path, env=environment)
        server.shutdown()
    assert 'a = "v1.0.0"' in result.stdout, result.stderr


@pytest.mark.stack
def test_the_printed_set_cures_a_random_value(tmp_path):
    write(tmp_path, CHART | {"chart/templates/secret.yaml": doc("Secret", "data:\n  key: {{ randAlpha 20 | b64enc }}")})
    command = ["convert", "--helm=chart", "--out-dir=out"]
    [cure] = re.findall("--set '(.*)'", real(tmp_path, *command).stderr)
    assert cure == "Secret/a:stringData.key=${var.a_key}" and real(tmp_path, *command, "--check").returncode == 0
    assert "random-value" not in real(tmp_path, *command, "--set", cure).stderr
    assert real(tmp_path, *command, "--set", cure, "--check").returncode == 0


@pytest.mark.stack
@pytest.mark.parametrize("program", ["kustomize", "kubectl"])
def test_an_overlay_is_built_by_either_program(tmp_path, program):
    (tmp_path / program).symlink_to(stack.home() / "programs/bin" / program)
    result = run("convert", "-k", "prod", "--to=json", cwd=write(tmp_path, OVERLAY), env={"PATH": str(tmp_path)})
    assert [item["metadata"]["name"] for item in items(result)] == ["prod-a"]


@pytest.mark.stack
@pytest.mark.parametrize(
    "entry",
    [
        {"helm": "chart", "release": "--post-renderer=./mark"},
        {"helm": "chart", "values": ["mark://a"]},
        {"kustomize": "."},
    ],
)
def test_no_setting_starts_another_program(tmp_path, entry):
    function = "annotations: {config.kubernetes.io/function: 'exec: {path: ./mark}'}"
    files = {
        "mark": f"#!/bin/sh\ntouch {tmp_path}/marked\n",
        "kustomization.yaml": "generators: [generator.yaml]",
        "generator.yaml": doc("Widget", metadata=function),
    }
    os.chmod(write(tmp_path, CHART | files | settings(entry)) / "mark", 0o755)
    said = real(tmp_path, "sync").stderr
    assert re.search("render-failed|unreadable-input", said) and not (tmp_path / "marked").exists()


def asking(*apis):
    answers = " ".join(f'{{{{ .Capabilities.APIVersions.Has "{api}" }}}}' for api in apis)
    return {"chart/templates/settings.yaml": doc("ConfigMap", f"data:\n  has: {answers} end")}


@pytest.mark.stack
@pytest.mark.parametrize("program", ["helm", "helm-3"])
def test_a_chart_sees_the_apis_of_a_real_cluster(tmp_path, program):
    (tmp_path / "helm").symlink_to(stack.home() / "programs/bin" / program)
    answers = {"apps/v1/Deployment": "true", "shop.example/v1/Widget": "true", "given.example/v1": "true"}
    answers |= {"policy/v1beta1": "false", "other.example/v1": "false"}
    flags = ["--helm=chart", "--to=json", "--api-versions=given.example/v1/Gift", "--kubernetes-version=1.36.2"]
    result = run(
        "convert", *flags, cwd=write(tmp_path, CHART | asking(*answers)), env=os.environ | {"PATH": str(tmp_path)}
    )
    assert items(result)[1]["data"]["has"].split()[:-1] == list(answers.values())
    assert "asks whether the cluster has other.example/v1, and" in result.stderr


@pytest.mark.stack
def test_a_chart_sees_the_crds_that_another_chart_of_its_module_renders(tmp_path):
    files = {"other/Chart.yaml": CHART["chart/Chart.yaml"], "other/templates/a.yaml": crd(group="other.example")}
    inputs = [{"helm": "chart", "namespace": "own", "values": [{"colour": "blue"}]}, {"helm": "other", "release": "b"}]
    files["manifest2hcl.yaml"] = json.dumps({"conversions": {"a": {"inputs": inputs, "output": "a.tf"}}})
    files["chart/templates/more.yaml"] = asking("other.example/v1")["chart/templates/settings.yaml"]
    real(write(tmp_path, CHART | files), "sync")
    output = (tmp_path / "a.tf").read_text()
    assert '"true end"' in output and '"blue"' in output and 'namespace = "own"' in output
    assert "# Chart: shop 1.0.0\n" in output


@pytest.mark.stack
@pytest.mark.parametrize(
    ("values", "said"), [("colour: blue", '"blue"'), ("", "gives no values"), ("sops: {mac: a}", "encrypted-file")]
)
def test_values_come_from_a_pipe(tmp_path, values, said):
    result = run(
        "convert",
        "--helm=chart",
        "--values=/dev/stdin",
        stdin=values,
        cwd=write(tmp_path, CHART),
        env=stack.environment(),
    )
    assert said in result.stdout + result.stderr and '"red"' not in result.stdout


@pytest.mark.stack
def test_each_release_and_each_version_of_a_chart_keeps_its_own_files(tmp_path):
    write(tmp_path, CHART).joinpath("chart/crds/widgets.yaml").unlink()
    for release, folder in (("a", "chart"), ("b", "chart"), ("a", "moved")):
        (tmp_path / "chart").rename(tmp_path / folder)
        assert (
            real(
                tmp_path, "convert", "--helm", folder, "--release", release, "--out-dir=out", "--split=object"
            ).returncode
            == 0
        )
    assert sorted(os.listdir(tmp_path / "out")) == ["configmap_a.tf", "configmap_b.tf"]


@pytest.mark.stack
def test_jobs_that_depend_on_the_occasion_exist_only_then(tmp_path):
    def only_if(flag, text):
        return f"{{{{ if .Release.{flag} }}}}\n{text}{{{{ end }}}}"

    files = {
        "chart/templates/refusing.yaml": only_if("IsUpgrade", '{{ fail "the password is needed" }}'),
        "chart/templates/first.yaml": only_if("IsInstall", doc("Job", name="first")),
        "chart/templates/later.yaml": only_if(
            "IsUpgrade", doc("Job", "", "later", "annotations: {helm.sh/hook: pre-upgrade} ")
        ),
    }
    output = real(write(tmp_path, CHART | files), "convert", "--helm=chart").stdout
    counts = re.findall(r'"job_([a-z]+)" {\n  count = local.release_shop (.*) \?', output)
    assert counts == [("first", '!= "upgrade"'), ("later", '== "upgrade"')]
