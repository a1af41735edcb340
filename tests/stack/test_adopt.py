"""adopt on objects that the real kubectl and Helm made."""

import json
import os
import pty
import random
import subprocess
import time

import pytest

from devtools.cluster import wait_until
from tests.support import TOOL, deployment, doc, run, write

pytestmark = pytest.mark.stack
CHART = {"chart/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}"}


def adopt(cluster, folder, *flags):
    return run("adopt", "state.json", "--context=test", *flags, cwd=folder, env=cluster.environment)


def helm(cluster, folder, namespace, *arguments):
    command = ["helm", *arguments, "--namespace", namespace]
    return subprocess.run(command, cwd=folder, env=cluster.environment, capture_output=True).returncode


def listed(cluster, namespace, kind):
    return json.loads(cluster.kubectl("get", kind, "-n", namespace, "-o=json", "--show-managed-fields"))["items"]


def config_maps(cluster, namespace):
    return [item for item in listed(cluster, namespace, "configmaps") if item["metadata"]["name"] != "kube-root-ca.crt"]


def managers(item):
    return {entry["manager"] for entry in item["metadata"]["managedFields"]}


def write_state(folder, items, *more):
    """As typed resources would hold the ConfigMaps, without the time that an import takes."""
    header = {"mode": "managed", "type": "kubernetes_config_map_v1"}
    metadata = [{key: item["metadata"][key] for key in ("name", "namespace", "uid")} for item in items]
    resources = [header | {"address": one["name"], "values": {"metadata": [one]}} for one in metadata]
    values = {"root_module": {"resources": [*resources, *more]}}
    write(folder, {"state.json": json.dumps({"format_version": "1.0", "terraform_version": "1", "values": values})})


def installed(cluster, folder, namespace, count, revisions=1):
    objects = "".join(doc("ConfigMap", "data: {a: b}", f"a{index}") for index in range(count))
    write(folder, CHART | {"chart/templates/all.yaml": objects})
    for _ in range(revisions):
        assert helm(cluster, folder, namespace, "upgrade", "--install", "shop", "chart") == 0
    return config_maps(cluster, namespace)


def test_after_adopt_a_removal_arrives_and_nothing_restarts(cluster, module, namespace):
    def objects(labels, data):
        return deployment("web", f"labels: {{{labels}}}") + doc("ConfigMap", f"data: {{{data}}}")

    def web():
        return cluster.get("deployment/web", "-n", namespace, "--show-managed-fields")

    cluster.kubectl("apply", "-n", namespace, "-f-", stdin=objects("a: b, extra: b", "a: b, old: b"))
    module.convert("-", "-n", namespace, "--import", stdin=objects("a: b", "a: b, old: b"))
    module.must("apply", "-auto-approve")
    cluster.kubectl("scale", "deployment/web", "-n", namespace, "--replicas=2")
    write(module.folder, {"state.json": module.must("show", "-json")})
    before = web()

    unasked = adopt(cluster, module.folder)
    assert unasked.returncode == 1 and "kubectl-client-side-apply" in managers(web())
    droppable = [line.split()[-1] for line in unasked.stdout.splitlines() if line.startswith(" ")]
    assert droppable == ["metadata.labels.extra"]

    assert adopt(cluster, module.folder, "--yes").returncode == 0
    after = web()
    assert managers(after) == managers(before) - {"kubectl-client-side-apply"} | {"kube-controller-manager"}
    assert after["spec"] == before["spec"] and after["metadata"]["generation"] == before["metadata"]["generation"]
    assert adopt(cluster, module.folder).stdout == "There is nothing to do.\n"

    cluster.kubectl("scale", "deployment/web", "-n", namespace, "--replicas=1")
    module.convert("-", "-n", namespace, stdin=objects("a: c", "a: b"))
    module.settle()
    assert web()["metadata"]["labels"] == {"a": "c"} and config_maps(cluster, namespace)[0]["data"] == {"a": "b"}


def test_a_release_is_retired_only_once_terraform_alone_holds_it_all(cluster, namespace, tmp_path):
    items = installed(cluster, tmp_path, namespace, 2)
    provider = {"mode": "managed", "type": "helm_release", "values": {"name": "shop", "namespace": namespace}}
    for held, more, reason in (
        (items[:1], [], "Terraform lacks its ConfigMap/a1"),
        (items, [provider], "helm_release"),
    ):
        write_state(tmp_path, held, *more)
        result = adopt(cluster, tmp_path, "--yes")
        assert result.returncode == 1 and reason in result.stderr
        assert helm(cluster, tmp_path, namespace, "status", "shop") == 0

    write_state(tmp_path, items)
    assert adopt(cluster, tmp_path, "--yes").returncode == 0
    assert helm(cluster, tmp_path, namespace, "status", "shop") == 1
    [backup] = tmp_path.glob("*.backup")
    assert backup.stat().st_mode & 0o777 == 0o600
    cluster.kubectl("create", "-f", str(backup))
    assert helm(cluster, tmp_path, namespace, "status", "shop") == 0


def test_the_answer_covers_only_what_was_shown(cluster, namespace, tmp_path):
    write_state(tmp_path, installed(cluster, tmp_path, namespace, 2))
    ours, theirs = pty.openpty()
    command = [TOOL, "adopt", "state.json", "--context=test"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, stdin=theirs, cwd=tmp_path, env=cluster.environment, **pipes) as process:
        assert "[y/N]" in process.stderr.readline()
        cluster.kubectl("label", "-n", namespace, "configmap/a0", "by=operator", "--field-manager=operator")
        cluster.kubectl("label", "-n", namespace, "configmap/a1", "by=hand")
        os.write(ours, b"y\n")
        assert "a1 is left alone: it has changed" in process.stderr.read()
    os.close(ours), os.close(theirs)
    assert list(map(managers, config_maps(cluster, namespace))) == [
        {"HashiCorp", "operator"},
        {"helm", "kubectl-label"},
    ]
    assert process.returncode == 1 and helm(cluster, tmp_path, namespace, "status", "shop") == 0


def test_killing_it_at_random_moments_loses_nothing(cluster, namespace, tmp_path, tmp_path_factory):
    def records():
        return {item["metadata"]["name"]: item["data"] for item in listed(cluster, namespace, "secrets")}

    def kill_after(seconds, line):
        """The clock starts at a line of its output, so that the kill falls among the writes on any machine."""
        with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True) as process:
            any(line in printed for printed in process.stdout)
            time.sleep(seconds)
            process.kill()

    items = installed(cluster, tmp_path, namespace, 40, revisions=6)
    write_state(tmp_path, items)
    before, chance, scratch = records(), random.Random(21), tmp_path_factory.mktemp("tmp")
    command = [TOOL, "adopt", "state.json", "--context=test", "--yes"]
    environment = cluster.environment | {"TMPDIR": str(scratch)}
    for line in ["Helm release"] * 4 + ["Took over"] * 5:
        kill_after(chance.uniform(0, 0.06), line)
        saved = [item for path in tmp_path.glob("*.backup") for item in json.loads(path.read_text())["items"]]
        assert {item["metadata"]["name"]: item["data"] for item in saved} | records() == before

    assert adopt(cluster, tmp_path, "--yes").returncode == 0 and records() == {}
    for old, new in zip(items, config_maps(cluster, namespace), strict=True):
        [was], [now] = (item["metadata"].pop("managedFields") for item in (old, new))
        assert (now["manager"], now["fieldsV1"]) == ("HashiCorp", was["fieldsV1"])
        assert new == old | {"metadata": old["metadata"] | {"resourceVersion": new["metadata"]["resourceVersion"]}}
    wait_until(lambda: not list(scratch.iterdir()), seconds=10)
