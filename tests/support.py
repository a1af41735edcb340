"""Small builders and runners that the tests share."""

import json
import subprocess
import sys
from pathlib import Path

from manifest2hcl import api
from manifest2hcl.core.model import Source
from manifest2hcl.hcl.reader import read_blocks
from manifest2hcl.hcl.writer import write_value
from manifest2hcl.read.documents import read_any

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests/fixtures"
TOOL = str(Path(sys.executable).with_name("manifest2hcl"))
UID = "00000000-0000-4000-8000-00000000000a"
API_VERSIONS = {
    "ClusterRole": "rbac.authorization.k8s.io/v1",
    "CronJob": "batch/v1",
    "CustomResourceDefinition": "apiextensions.k8s.io/v1",
    "Deployment": "apps/v1",
    "HorizontalPodAutoscaler": "autoscaling/v2",
    "Job": "batch/v1",
    "NetworkPolicy": "networking.k8s.io/v1",
    "StatefulSet": "apps/v1",
    "ValidatingAdmissionPolicy": "admissionregistration.k8s.io/v1",
    "ValidatingAdmissionPolicyBinding": "admissionregistration.k8s.io/v1",
    "ValidatingWebhookConfiguration": "admissionregistration.k8s.io/v1",
    "Widget": "shop.example/v1",
}


def run(*arguments, stdin="", cwd=None, **options):
    command = [TOOL, *map(str, arguments)]
    return subprocess.run(command, input=stdin, cwd=cwd, capture_output=True, encoding="utf-8", timeout=120, **options)


def fixture(name):
    return (FIXTURES / name).read_text()


def doc(kind, body="", name="a", metadata="", api_version=None):
    """One YAML document. `metadata` is more entries in flow style, and `body` more top-level lines."""
    header = f"apiVersion: {api_version or API_VERSIONS.get(kind, 'v1')}\nkind: {kind}\n"
    return f"---\n{header}metadata: {{name: {name}{metadata and ', ' + metadata}}}\n{body}\n"


def pod_spec(container="", more=""):
    return f"{{containers: [{{name: main, image: press{container and ', ' + container}}}]{more and ', ' + more}}}"


def deployment(name="a", metadata="", spec="", template="", container=""):
    pod = f"{{metadata: {{labels: {{app: a}}, {template}}}, spec: {pod_spec(container)}}}"
    return doc(
        "Deployment", f"spec: {{selector: {{matchLabels: {{app: a}}}}, template: {pod}, {spec}}}", name, metadata
    )


def crd(spec_schema="{type: object}", scope="Namespaced", group="shop.example", root=None):
    schema = root or f"{{type: object, properties: {{spec: {spec_schema}}}}}"
    version = f"{{name: v1, served: true, storage: true, schema: {{openAPIV3Schema: {schema} }} }}"
    spec = f"spec: {{group: {group}, scope: {scope}, names: {{kind: Widget, plural: widgets}}, versions: [{version}]}}"
    return doc("CustomResourceDefinition", spec, f"widgets.{group}")


def objects(text, **options):
    return json.loads(api.convert(text, to="json", **options).text)["items"]


def only(text, **options):
    [item] = objects(text, **options)
    return item


def hcl(text, **options):
    return api.convert(text, **options).text


def resources(text, **options):
    """The attributes of each kubernetes_manifest in the output, in order."""
    [reading] = read_any([Source("out.tf", hcl(text, **options))])
    return [document.value for document, _ in reading.documents]


def notices(text, **options):
    return "\n".join(api.convert(text, **options).notices)


def refusal(text, **options):
    try:
        api.convert(text, **options)
    except api.ConversionError as error:
        return str(error)
    raise AssertionError("it was converted")


def found_rules(text, **options):
    return [finding["rule"] for finding in api.lint(text, **options)]


def as_written(text):
    """The objects as kubernetes_manifest resources with nothing mended, as tfk8s or a person would write them."""
    [reading] = read_any([Source("in.yaml", text)])
    return "".join(
        f'resource "kubernetes_manifest" "a{index}" {{\n  manifest = {write_value(document.value, "  ")}\n}}\n'
        for index, (document, _) in enumerate(reading.documents)
    )


def blocks(text, *header):
    """The top-level blocks whose header starts so."""
    return [block for block in read_blocks(text) if block.header[: len(header)] == header]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def reported_as(rule):
    parts = dict.fromkeys(["conflicting-fields", "schema-violation", "invalid-name", "invalid-label"], "invalid-value")
    return (parts | {"null-value": "empty-value"}).get(rule, rule)
