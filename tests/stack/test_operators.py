"""Behind a webhook that rewrites objects as the operators in the table do, a create works and plans clean."""

import base64
import http.server
import json
import ssl
import subprocess
import threading

import pytest

from devtools.cluster import running_cluster, wait_until
from manifest2hcl.kube.operators import REWRITES
from tests.support import doc

pytestmark = pytest.mark.stack
_HOOK = {"admissionReviewVersions": ["v1"], "sideEffects": "None", "name": "a.example.com"}
_EXEMPT = {"key": "control-plane", "operator": "DoesNotExist"}
# Each kind's spec as it is given, and as the operator stores it.
CASES = {
    "Certificate.cert-manager.io": ({"duration": "2160h", "isCA": False}, {"duration": "2160h0m0s"}),
    "Cluster.postgresql.cnpg.io": (
        {"postgresql": {"parameters": {"a": "1"}}, "plugins": [{"name": "a"}]},
        {"postgresql": {"parameters": {"a": "1", "wal_level": "logical"}}, "plugins": [{"name": "a"}, {"name": "b"}]},
    ),
    "ExternalSecret.external-secrets.io": ({"refreshInterval": "1h"}, {"refreshInterval": "1h0m0s"}),
    "ClusterExternalSecret.external-secrets.io": ({"refreshTime": "1m"}, {"refreshTime": "1m0s"}),
    "PushSecret.external-secrets.io": ({"refreshInterval": "90s"}, {"refreshInterval": "1m30s"}),
    "NodePool.karpenter.sh": (
        {"limits": {"cpu": "1000"}, "disruption": {"consolidateAfter": "1m"}},
        {"limits": {"cpu": "1k"}, "disruption": {"consolidateAfter": "1m0s"}},
    ),
}


def schema_of(value, name=""):
    if name in ("parameters", "limits"):
        return {"type": "object", "additionalProperties": {"type": "string"}}
    if isinstance(value, dict):
        return {"type": "object", "properties": {key: schema_of(member, key) for key, member in value.items()}}
    if isinstance(value, list):
        return {"type": "array", "items": schema_of(value[0])}
    return {"type": "boolean" if isinstance(value, bool) else "string"}


def definition(group_kind):
    kind, _, group = group_kind.partition(".")
    schema = {"openAPIV3Schema": schema_of({"spec": CASES[group_kind][0]})}
    spec = {"group": group, "scope": "Cluster", "names": {"kind": kind, "plural": f"{kind.lower()}s"}}
    spec["versions"] = [{"name": "v1", "served": True, "storage": True, "schema": schema}]
    return doc("CustomResourceDefinition", f"spec: {json.dumps(spec)}", f"{kind.lower()}s.{group}")


class Operator(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        kind = review["request"]["kind"]
        patch = [{"op": "replace", "path": "/spec", "value": CASES[f"{kind['kind']}.{kind['group']}"][1]}]
        review["response"] = {"uid": review.pop("request")["uid"], "allowed": True, "patchType": "JSONPatch"}
        review["response"]["patch"] = base64.b64encode(json.dumps(patch).encode()).decode()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(review).encode())


@pytest.fixture
def rewriting_cluster(tmp_path):
    with (
        running_cluster(tmp_path, webhooks=True) as cluster,
        http.server.HTTPServer(("127.0.0.1", 0), Operator) as server,
    ):
        request = (
            "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=a -addext subjectAltName=IP:127.0.0.1"
        )
        subprocess.run(["openssl", *request.split()], cwd=tmp_path, env=cluster.environment, check=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(tmp_path / "cert", tmp_path / "key")
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        client = {"url": f"https://127.0.0.1:{server.server_port}"}
        client["caBundle"] = base64.b64encode((tmp_path / "cert").read_bytes()).decode()
        groups = sorted({name.partition(".")[2] for name in CASES})
        rule = {"apiGroups": groups, "apiVersions": ["*"], "operations": ["CREATE", "UPDATE"], "resources": ["*"]}
        hooks = json.dumps([_HOOK | {"clientConfig": client, "rules": [rule]}])
        text = doc("MutatingWebhookConfiguration", f"webhooks: {hooks}", api_version="admissionregistration.k8s.io/v1")
        cluster.kubectl("apply", "-f", "-", stdin=text + "".join(map(definition, CASES)))
        cluster.wait_for_crds()
        yield cluster
        server.shutdown()


def test_every_operator_s_row_has_a_case():
    assert {name for name in REWRITES if "Webhook" not in name} == set(CASES)


def test_rewritten_objects_apply_and_plan_clean(new_module, rewriting_cluster):
    text = "".join(
        doc(name.partition(".")[0], f"spec: {json.dumps(given)}", api_version=f"{name.partition('.')[2]}/v1")
        for name, (given, _) in CASES.items()
    )
    wait_until(
        lambda: "2160h0m0s" in rewriting_cluster.kubectl("create", "--dry-run=server", "-oyaml", "-f-", stdin=text)
    )
    module = new_module(rewriting_cluster)
    module.convert(stdin=text)
    module.settle()
    stored = json.loads(rewriting_cluster.kubectl("get", "-o=json", "-f", "-", stdin=text))["items"]
    assert [item["spec"] for item in stored] == [kept for _, kept in CASES.values()]


def test_an_expression_that_aks_adds_to_a_webhook_s_selector_plans_clean(module, cluster):
    selector = {"matchExpressions": [{"key": "a", "operator": "Exists"}]}
    hooks = json.dumps([_HOOK | {"clientConfig": {"url": "https://127.0.0.1:1"}, "namespaceSelector": selector}])
    module.convert(stdin=doc("ValidatingWebhookConfiguration", f"webhooks: {hooks}", "enforced"))
    module.must("apply", "-auto-approve")
    patch = [{"op": "add", "path": "/webhooks/0/namespaceSelector/matchExpressions/-", "value": _EXEMPT}]
    cluster.kubectl("patch", "validatingwebhookconfiguration/enforced", "--type=json", "-p", json.dumps(patch))
    module.must("plan", "-detailed-exitcode")
