"""Several conversions of one module go up together, and come down together."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import ROOT, deployment, doc, run

pytestmark = pytest.mark.stack


def test_the_example_takes_one_apply_and_one_destroy(module, cluster):
    shutil.copytree(ROOT / "examples/platform", module.folder, dirs_exist_ok=True)
    assert run("sync", "--check", cwd=module.folder, env=module.environment).returncode == 0
    module.must("init")
    module.settle()
    assert cluster.get("queues.platform.example/orders", "-n", "orders")
    steps = module.destroy()
    assert steps.index("queue_orders: Destruction") < steps.index("deployment_operator: Destroying")
    assert not cluster.get("namespace/orders")


def test_a_namespace_s_admin_applies_roles_with_their_bindings(module, cluster, namespace, tmp_path):
    cluster.kubectl("create", "serviceaccount", "admin", "-n", namespace)
    account = f"--serviceaccount={namespace}:admin"
    cluster.kubectl("create", "rolebinding", "admin", "--clusterrole=admin", account, "-n", namespace)
    config = json.loads(Path(cluster.kubeconfig).read_text())
    config["users"][0]["user"]["token"] = cluster.kubectl("create", "token", "admin", "-n", namespace).strip()
    (tmp_path / "config").write_text(json.dumps(config))
    module.environment["KUBE_CONFIG_PATH"] = str(tmp_path / "config")
    text = deployment() + doc("ServiceAccount")
    for name in "abcde":
        rules = "rules: [{apiGroups: [''], resources: [configmaps], verbs: [get]}]"
        binding = f"roleRef: {{kind: Role, name: {name}}}\nsubjects: [{{kind: ServiceAccount, name: a}}]"
        text += "".join(
            doc(*pair, name, api_version="rbac.authorization.k8s.io/v1")
            for pair in (("RoleBinding", binding), ("Role", rules))
        )
    module.convert("-n", namespace, "--resource=typed", stdin=text)
    module.settle()


@pytest.mark.parametrize("resource", ["manifest", "kubectl"])
def test_the_default_account_of_a_new_namespace_gets_its_pull_secret(module, cluster, resource):
    name = f"pulling-{resource}"
    text = doc("Namespace", name=name) + doc("ServiceAccount", "imagePullSecrets: [{name: a}]", "default")
    module.convert("-n", name, f"--resource={resource}", stdin=text)
    module.settle()
    assert cluster.get("sa/default", "-n", name)["imagePullSecrets"] == [{"name": "a"}]
