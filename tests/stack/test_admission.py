"""lint --context and adopt, on a cluster that refuses and rewrites objects."""

import json
import re
import socket
from pathlib import Path

import pytest

from devtools.cluster import running_cluster
from tests.stack.test_adopt import adopt, config_maps, managers, write_state
from tests.stack.webhook import mutating_webhook
from tests.support import crd, deployment, doc, pod_spec, run, write

pytestmark = pytest.mark.stack
WIDGET = (
    "{type: object, properties: {size: {type: integer}, colour: {type: string, default: red}, every: {type: string}}}"
)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("cluster"), webhooks=True) as started:
        started.kubectl("create", "-f-", stdin=crd(WIDGET))
        started.wait_for_crds()
        yield started


@pytest.fixture
def lint(cluster, tmp_path):
    def lint(text, *flags, name="in.yaml", **variables):
        write(tmp_path, {name: text})
        flags = ("--context=test", "--ignore=missing-namespace", "--output-format=json", *flags)
        result = run("lint", name, *flags, cwd=tmp_path, env=cluster.environment | variables)
        result.found = json.loads(result.stdout or "[]")
        return result

    return lint


def adding(path, value):
    return [{"op": "add", "path": path, "value": value}]


def test_refusals_are_told_at_their_lines_and_nothing_changes(cluster, namespace, lint):
    cluster.kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=baseline")
    cluster.kubectl("create", "serviceaccount", "default", "-n", namespace)
    objects = [
        doc("ConfigMap"),
        doc("Pod", f"spec: {pod_spec(more='hostPID: true')}"),
        deployment().replace("spec: {containers", "spec: {hostPID: true, containers"),
        doc("Gadget", metadata="namespace: default", api_version="other.example/v1"),
        doc("Widget", "spec: {size: many}"),
        doc("ConfigMap", metadata="namespace: later"),
        doc("ServiceAccount", name="runner"),
        doc("Pod", f"spec: {pod_spec(more='serviceAccountName: runner')}", "b"),
        crd(group="later.example"),
        doc("Widget", api_version="later.example/v1"),
    ]
    result = lint("".join(objects), "-n", namespace, "--ignore=crd-with-instance")
    refusals = [(item["line"], item["severity"]) for item in result.found if item["rule"] == "cluster-refusal"]
    assert result.returncode == 1 and refusals == [(9, "error"), (14, "warning"), (17, "error"), (24, "error")]
    assert "wrong-type" in {item["rule"] for item in result.found}, "the CRD comes from the cluster"
    assert result.stderr.count("Not asked: 1 object") == 3
    assert config_maps(cluster, namespace) == [] and len(cluster.get("crds")["items"]) == 1


def test_the_printed_rules_make_the_apply_settle(cluster, namespace, lint, module, tmp_path):
    def rewrite(item):
        patches = {"Widget": adding("/spec/every", "1h0m0s"), "ConfigMap": adding("/data/added", "a")}
        return patches.get(item["kind"], [])

    where = f"namespace: {namespace}"
    text = doc("Widget", "spec: {every: 1h}", metadata=where) + doc("ConfigMap", "data: {a: b}")
    conversion = f"inputs: [in.yaml]\n    output: {module.folder}/main.tf\n    {where}\n"
    write(tmp_path, {"manifest2hcl.yaml": f"conversions:\n  a:\n    {conversion}"})
    with mutating_webhook(cluster, tmp_path, namespace, rewrite):
        found = lint(text).found
        assert [item["rule"] for item in found] == ["cluster-rewrite"] * 2
        rules = "".join(f"      {line}\n" for item in found for line in item["remedy"].splitlines()[1:])
        write(tmp_path, {"manifest2hcl.yaml": f"conversions:\n  a:\n    {conversion}    rules:\n{rules}"})
        assert lint(text).found == [] and run("sync", cwd=tmp_path).returncode == 1
        module.must("init")
        module.settle()

        generated = (module.folder / "main.tf").read_text()
        flags = ("--generated", "--ignore=sticky-default")
        assert lint(generated, *flags, name="a.tf").found == []
        [finding] = lint(generated.replace('"spec.every"', '"spec.size"'), *flags, name="a.tf").found
        assert finding["severity"] == "error" and '"spec.every"' in finding["remedy"]


def test_a_rule_covers_every_container(cluster, namespace, lint, tmp_path):
    def rewrite(item):
        return adding("/spec/template/spec/containers/0/image", "mirror") if item["kind"] == "Deployment" else []

    with mutating_webhook(cluster, tmp_path, namespace, rewrite):
        [finding] = lint(deployment(), "-n", namespace).found
    assert finding["remedy"].endswith('computed_fields: ["spec.template.spec.containers[*].image"]')


def test_what_is_live_is_no_rewrite_or_refusal(cluster, namespace, lint):
    def objects(data, image):
        job = f"spec: {{template: {{spec: {pod_spec(more='restartPolicy: Never')}}}}}".replace("press", image)
        return doc("ConfigMap", f"data: {{{data}}}") + doc("Job", job)

    cluster.kubectl("apply", "-n", namespace, "-f-", stdin=objects("a: b, old: b", "old"))
    result = lint(objects("a: c", "new"), "-n", namespace)
    assert result.found == [] and "to be replaced" in result.stderr


def test_a_name_cannot_steer_a_request(lint):
    result = lint(doc("ConfigMap", name="..") + doc("ConfigMap", name="a/b") + doc("Odd", api_version="../version"))
    assert result.returncode == 1 and "Not asked: 2 objects" in result.stderr


def test_a_refusal_shows_no_secret(cluster, namespace, lint, tmp_path):
    with mutating_webhook(cluster, tmp_path, namespace, lambda item: f"weak: {str(item.get('data'))[:14]}"):
        result = lint(doc("Secret", "data: {a: aHVudGVyMg==}"), "-n", namespace, "--output-format=json")
    assert "warden.example.com" in result.found[0]["message"] and "aHVu" not in result.stdout + result.stderr


def test_adopt_gives_a_webhook_no_chance_to_change_an_object(cluster, namespace, tmp_path):
    cluster.kubectl("apply", "-n", namespace, "-f-", stdin=doc("ConfigMap", "data: {a: b}"))
    write_state(tmp_path, before := config_maps(cluster, namespace))
    with mutating_webhook(cluster, tmp_path, namespace, lambda item: adding("/data/c", "d") if "data" in item else []):
        result = adopt(cluster, tmp_path, "--yes")
    assert result.returncode == 1 and "a webhook would change it" in result.stderr
    assert config_maps(cluster, namespace) == before and managers(before[0]) == {"kubectl-client-side-apply"}


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("context", "does not exist"),
        ("token", "credentials"),
        ("right", 'cannot patch resource "configmaps"'),
        ("closed", "connection refused"),
        ("silent", "does not answer|handshake timeout"),
    ],
)
def test_an_unusable_cluster_is_one_error(cluster, lint, tmp_path, fault, words):
    config = json.loads(Path(cluster.kubeconfig).read_text())
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        if fault == "silent":
            listener.listen()
        if fault in ("closed", "silent"):
            config["clusters"][0]["cluster"]["server"] = f"https://127.0.0.1:{listener.getsockname()[1]}"
        config["users"][0]["user"] |= {"token": {"token": "wrong"}, "right": {"as": "nobody"}}.get(fault, {})
        write(tmp_path, {"kubeconfig": json.dumps(config)})
        flags = ["--context=other"] if fault == "context" else []
        result = lint(doc("ConfigMap") + doc("ConfigMap", name="b"), *flags, KUBECONFIG=str(tmp_path / "kubeconfig"))
    assert result.returncode == 2 and result.stderr.count("error[") == 1 and re.search(words, result.stderr)
