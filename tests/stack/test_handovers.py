"""Imports and changes of type, also in a state that has skipped an output, and what lint makes of their plans."""

import pytest

from tests.stack.test_upgrades import JOB
from tests.support import deployment, doc, write

pytestmark = pytest.mark.stack
CLAIM = doc("PersistentVolumeClaim", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}")


def uid(cluster, target, namespace):
    return cluster.get(target, "-n", namespace)["metadata"]["uid"]


def test_a_job_passes_the_gate_and_keeps_its_uid_through_an_import_and_back(module, cluster, namespace):
    uids = set()
    for resource in ("kubectl", "manifest", "kubectl"):
        module.convert("-n", namespace, f"--resource={resource}", stdin=JOB)
        assert module.gate() == []
        module.must("apply", "plan")
        uids.add(uid(cluster, "job/a", namespace))
    assert len(uids) == 1


@pytest.mark.parametrize(
    ("before", "after", "is_lost"),
    [
        ("typed", "kubectl", True),
        ("kubectl", "typed", True),
        ("kubectl", "manifest", True),
        ("manifest", "kubectl", False),
    ],
)
def test_the_gate_knows_whether_a_removal_arrives_with_a_handover(module, cluster, namespace, before, after, is_lost):
    module.convert("-n", namespace, f"--resource={before}", stdin=deployment(container="resources: {limits: {cpu: 1}}"))
    module.must("apply", "-auto-approve")
    for resource in (before, after):
        module.convert("-n", namespace, f"--resource={resource}", stdin=deployment())
    assert module.gate() == ["edit-before-defaults"] * is_lost
    module.attempt("apply", "plan")
    assert ("limits" in str(cluster.get("deployment/a", "-n", namespace)["spec"])) == is_lost


def test_the_gate_stops_a_revert_that_imports_what_it_destroys(module, namespace):
    module.convert("-n", namespace, "--import", "--name-template=later", stdin=doc("ConfigMap"))
    module.must("apply", "-auto-approve")
    module.write((module.folder / "main.tf").read_text().replace("later", "earlier"))
    assert module.gate() == ["unsafe-regeneration"]


@pytest.mark.parametrize("resource", ["manifest", "typed", "kubectl"])
def test_an_imported_export_takes_a_new_image(module, cluster, namespace, resource):
    cluster.kubectl("apply", "-n", namespace, "-f", "-", stdin=deployment())
    cluster.kubectl("wait", "-n", namespace, "deployment/a", "--for=jsonpath={.status.observedGeneration}=1")
    export = cluster.kubectl("get", "-n", namespace, "deployment/a", "-o=yaml")
    assert "deployment.kubernetes.io/revision" in export
    for text in (export, export.replace("image: press", "image: press:latest")):
        module.convert("--import", f"--resource={resource}", stdin=text)
        module.settle()


def test_a_variable_moves_a_typed_claim_only_on_request(module, cluster, namespace):
    cluster.kubectl("create", "namespace", f"{namespace}-b")
    module.convert("--resource=typed", "--force-namespace=${var.ns}", stdin=CLAIM)
    module.settle(f"-var=ns={namespace}")
    elsewhere = ["-auto-approve", f"-var=ns={namespace}-b"]
    assert "-replace" in module.attempt("apply", *elsewhere).stdout and uid(cluster, "pvc/a", namespace)
    module.must("apply", *elsewhere, "-replace=kubernetes_persistent_volume_claim_v1.persistentvolumeclaim_a")
    assert uid(cluster, "pvc/a", f"{namespace}-b")


def test_a_kubectl_resource_of_a_state_keeps_its_object_without_a_namespace(module, cluster, tmp_path):
    text = doc("ConfigMap", name="spelled")
    required = 'terraform {\n  required_providers {\n    kubectl = { source = "alekc/kubectl" }\n  }\n}\n'
    write(module.folder, {"kubectl_override.tf": required})
    module.write(f'resource "kubectl_manifest" "a" {{\n  count = 1\n  yaml_body = <<EOT\n{text}EOT\n}}\n')
    module.must("apply", "-auto-approve")
    before = uid(cluster, "cm/spelled", "default")
    write(tmp_path, {"state.json": module.must("show", "-json")})
    for flags in (["--state", tmp_path / "state.json"], []):
        module.convert("--resource=kubectl", *flags, stdin=text)
        module.settle()
    assert uid(cluster, "cm/spelled", "default") == before
