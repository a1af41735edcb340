"""One module, called for two environments and changed only through its variables."""

import base64

import pytest

from tests.support import deployment, doc, pod_spec, run

pytestmark = pytest.mark.stack

_SETTINGS = "envFrom: [{configMapRef: {name: settings}}]"
_TEMPLATE = f"{{metadata: {{labels: {{app: a}}}}, spec: {pod_spec('envFrom: [{secretRef: {name: login}}]')}}}"
_HERE = "namespace: shop"
INPUT = (
    doc("Namespace", name="shop")
    + doc("ConfigMap", "data: {colour: red}", "settings", _HERE)
    + doc("Secret", "stringData: {word: a}", "login", _HERE)
    + deployment("web", _HERE, "replicas: 2", container=_SETTINGS)
    + doc(
        "DaemonSet",
        f"spec: {{selector: {{matchLabels: {{app: a}}}}, template: {_TEMPLATE}}}",
        "agent",
        _HERE,
        "apps/v1",
    )
)
FLAGS = [
    "--force-namespace=${var.namespace}",
    "--image=press=press:${var.tag}",
    "--set=Deployment/web:spec.replicas=${var.replicas}",
    "--set=Deployment/web:metadata.annotations.role=${var.role}",
    "--set=ConfigMap/settings:data.colour=${var.colour}",
    "--set=Secret/login:stringData.word=${var.word}",
    "--roll-on-change",
]
ROOT = """variable "tag" { default = "1" }
variable "colour" { default = "red" }
variable "word" { default = "first-word" }
resource "terraform_data" "role" {}
module "dev" {
  source    = "./app"
  namespace = "NAME-dev"
  tag       = var.tag
  colour    = var.colour
  word      = var.word
  role      = terraform_data.role.id
}
module "prod" {
  source    = "./app"
  namespace = "NAME-prod"
  tag       = "1"
  replicas  = 3
  word      = "first-word"
  role      = "fixed"
}
"""


@pytest.mark.parametrize("resource", ["manifest", "typed", "kubectl"])
def test_one_module_serves_two_environments(module, cluster, resource):
    result = run("convert", *FLAGS, "--resource", resource, "-o", module.folder / "app/main.tf", stdin=INPUT)
    assert result.returncode == 0, result.stderr
    name = f"environments-{resource}"
    module.write(ROOT.replace("NAME", name))
    module.must("fmt", "-check", "-diff", "app")

    def workloads(environment="dev"):
        return cluster.get("deployment/web", "daemonset/agent", "-n", f"{name}-{environment}")["items"]

    def rolled(*values):
        before = workloads()
        printed = module.settle(*(f"-var={value}" for value in values))
        assert "t-word" not in printed and base64.b64encode(b"next-word").decode() not in printed
        return [
            old["spec"]["template"] != new["spec"]["template"] for old, new in zip(before, workloads(), strict=True)
        ]

    module.settle()
    assert [workloads(environment)[0]["spec"]["replicas"] for environment in ("dev", "prod")] == [2, 3]
    assert len(workloads()[0]["metadata"]["annotations"]["role"]) == 36
    assert rolled("colour=blue") == [True, False]
    assert rolled("colour=blue", "word=next-word") == [False, True]
    assert rolled("colour=blue", "word=next-word", "tag=2") == [True, True]
    assert {item["spec"]["template"]["spec"]["containers"][0]["image"] for item in workloads()} == {"press:2"}
