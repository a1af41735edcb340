"""Ejected Terraform keeps every object, and takes edits by hand."""

import pytest

from tests.support import deployment, doc, pod_spec

pytestmark = pytest.mark.stack
_READS = "envFrom: [{configMapRef: {name: settings}}, {secretRef: {name: login}}]"
_WORKLOAD = deployment(container=_READS)
BUNDLE = _WORKLOAD + _WORKLOAD.replace("Deployment", "DaemonSet")
BUNDLE += doc("Job", f"spec: {{template: {{spec: {pod_spec('args: [first]', 'restartPolicy: Never')}}}}}")
BUNDLE += doc("ConfigMap", "data: {colour: red}", "settings")
BUNDLE += doc("Secret", "immutable: true\nstringData: {password: open}", "login")


@pytest.mark.parametrize("resource", ["manifest", "typed", "kubectl"])
def test_edits_by_hand_arrive(module, cluster, namespace, resource):
    def live():
        return cluster.get("-n", namespace, "deployment/a", "daemonset/a", "job/a", "secret/login")["items"]

    def edit(old, new):
        module.write((module.folder / "main.tf").read_text().replace(old, new))
        module.settle()
        return live()

    flags = ["-n", namespace, f"--resource={resource}", "--roll-on-change"]
    module.convert(*flags, stdin=BUNDLE)
    module.must("apply", "-auto-approve")
    before = [item["metadata"]["uid"] for item in live()]
    module.convert(*flags, "--eject", stdin=BUNDLE)
    module.settle()
    assert [item["metadata"]["uid"] for item in live()] == before
    pods = [item["spec"]["template"] for item in edit('"press"', '"press:2"')[:3]]
    assert [pod["spec"]["containers"][0]["image"] for pod in pods] == ["press:2"] * 3
    assert edit('"first"', '"second"')[2]["spec"]["template"]["spec"]["containers"][0]["args"] == ["second"]
    assert edit('"red"', '"blue"')[0]["spec"]["template"]["metadata"] != pods[0]["metadata"]
    assert "renamed" in str(edit('= "settings"', '= "renamed"')[1]["spec"])
