"""A chart does what it does under Helm."""

import base64
import json
import re
import subprocess

import pytest

from tests.support import FIXTURES, ROOT, TOOL, deployment, doc, run, write

pytestmark = pytest.mark.stack
SHOP = FIXTURES / "charts/hooks"


def created(printed):
    """The Jobs and the workload, in the order in which the apply finished with them."""
    return re.findall(
        r"\.(?:job|deployment)_([a-z]+)(?:_run2)?(?:\[0\])?: (?:Creation|Modifications) complete", printed
    )


def hook(events, image="'{{ .Values.image }}'"):
    pod = f"{{restartPolicy: Never, hostUsers: true, containers: [{{name: a, image: {image}}}]}}"
    body = f"spec: {{backoffLimit: 0, template: {{spec: {pod} }} }}"
    return doc("Job", body, "migrate", f"annotations: {{helm.sh/hook: '{events}'}} ")


def chart(folder, *documents):
    return write(
        folder, {"Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0\n", "templates/a.yaml": "".join(documents)}
    )


def test_an_untyped_hook_runs_at_both_points_and_can_fail_the_apply(module, cluster, namespace, tmp_path):
    folder = chart(
        tmp_path, hook("post-install,pre-upgrade"), deployment(name="web").replace("press", "'{{ .Values.image }}'")
    )

    def apply(image):
        module.convert("--helm", folder, "-n", namespace, "--values=-", stdin=f"image: {image}")
        return module.attempt("apply", "-auto-approve")

    assert created(apply("first").stdout) == ["web", "migrate"]
    failed = apply("fail")
    assert "This hook has failed" in failed.stdout and "first" in str(
        cluster.get("deploy/web", "-n", namespace)["spec"]
    )
    assert created(apply("first").stdout) == ["migrate"]
    module.must("plan", "-detailed-exitcode")
    module.destroy()


def test_a_variable_runs_the_upgrade_hooks_also_on_its_way_back(module, namespace):
    module.convert("--helm", SHOP / "old", "-n", namespace, "--set=Deployment/web:spec.replicas=${var.size}")
    runs = [created(module.settle(f"-var=size={size}")) for size in (1, 2, 1)]
    assert "backup" not in runs[0] and runs[1] == runs[2] and runs[1][:3] == ["backup", "migrate", "web"]


def test_the_page_on_moving_from_helm(module, cluster, tmp_path):
    def lives():
        items = cluster.get("deployment/web", "secret/admin", "-n", "shop")["items"]
        return [(item["metadata"]["uid"], item.get("data")) for item in items]

    def helm(*arguments):
        return subprocess.run(
            ["helm", *arguments, "-n", "shop"], env=cluster.environment, capture_output=True
        ).returncode

    assert helm("install", "shop", str(SHOP / "old"), "--create-namespace") == 0
    before, jobs = lives(), cluster.get("jobs", "-n", "shop")
    page = (ROOT / "docs/moving.md").read_text().partition("## From Helm")[2]
    script = re.search(r"```sh\n(.*?)```", page, re.S)[1].replace("./chart", str(SHOP / "old")).replace("prod", "test")
    write(module.folder, {"providers.tf": 'provider "kubernetes" {}\n'})
    module.must("init")
    variables = {
        "TF_CLI_ARGS_apply": "-auto-approve",
        "PATH": f"{module.environment['PATH']}:{TOOL.rpartition('/')[0]}",
    }
    script = script.replace("adopt -", "adopt --yes -")
    subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script], cwd=module.folder, env=module.environment | variables, check=True
    )
    assert lives() == before and cluster.get("jobs", "-n", "shop")["items"] == jobs["items"] and helm("status", "shop")

    result = run(
        "convert",
        "--helm",
        SHOP / "new",
        "--release=shop",
        "-n",
        "shop",
        "-o",
        "shop.tf",
        cwd=module.folder,
        env=module.environment,
    )
    assert result.returncode == 0
    assert created(module.settle())[:3] == ["backup", "migrate", "web"] and lives() == before


def test_a_failed_install_is_repeated_as_the_manual_says(module, namespace, tmp_path):
    folder = chart(tmp_path, hook("pre-install"), deployment(name="web"))
    module.convert("--helm", folder, "-n", namespace, "--values=-", stdin="image: fail")
    assert module.attempt("apply", "-auto-approve").returncode
    module.convert("--helm", folder, "-n", namespace, "--values=-", stdin="image: mended")
    [flag] = re.findall(r"-replace=terraform_data\.release_NAME_first", (ROOT / "docs/troubleshooting.md").read_text())
    assert created(module.must("apply", "-auto-approve", flag.replace("NAME", "c"))) == ["migrate", "web"]


def test_edited_lines_keep_their_own_live_passwords(module, cluster, namespace, tmp_path):
    text = "db://me:{}@db:{port}/a\n{host}={}\nuser: {}\nuser: {}\nadmin's key is {} to {right}"
    live = ["live1111", "live2222", "live3333", "live4444", "live5555"]
    literal = text.format(*live, port=1, host="a.b", right="write")
    cluster.kubectl("create", "-n", namespace, "secret", "generic", "a", f"--from-literal=file={literal}")
    for port, right, flags in ((1, "write", ["--import"]), (2, "own", [])):
        template = text.format(*["{{ randAlpha 8 }}"] * 5, port=port, host="${host}", right=right)
        folder = chart(tmp_path, doc("Secret", f"stringData: {{file: {json.dumps(template)}}}"))
        module.convert("--helm", folder, "-n", namespace, "--var=host", *flags)
        module.settle("-var=host=a.b")
    stored = base64.b64decode(cluster.get("secret/a", "-n", namespace)["data"]["file"]).decode()
    assert [stored.count(password) for password in live] == [1] * 5 and "@db:2/" in stored


def test_a_bundle_is_renewed_with_a_certificate_that_its_ca_signs(cluster, tmp_path):
    def certificates(name):
        template = '{{ $ca := genCA "ca" 9 }}{{ $own := genSignedCert "web" nil nil 9 $ca }}\n'
        template += doc("Secret", "data: {crt: '{{ $own.Cert | b64enc }}'}", name)
        template += doc("ConfigMap", "data: {ca: '{{ $ca.Cert | b64enc }}'}")
        template += doc("ConfigMap", """data: {ca: '{{ (genCA "ca" 9).Cert | b64enc }}'}""", "other")
        folder = chart(tmp_path / "chart", template)
        run("convert", "--helm", folder, "-o", tmp_path / "out.tf", env=cluster.environment)
        return re.findall(r'"(LS0t\S+)"', (tmp_path / "out.tf").read_text())

    before, after = certificates("old"), certificates("new")
    assert [one == other for one, other in zip(before, after, strict=True)] == [False, False, True]
