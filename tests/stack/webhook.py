"""A mutating admission webhook on loopback, for one namespace."""

import base64
import contextlib
import http.server
import json
import ssl
import subprocess
import threading

from devtools.cluster import wait_until


@contextlib.contextmanager
def mutating_webhook(cluster, folder, namespace, patch_for):
    """`patch_for` gives the JSON patch for an object, or the text with which to refuse it."""
    asked = threading.Event()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["request"]
            review = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview"}
            review["response"] = {"uid": request["uid"], **_verdict(patch_for(request["object"]))}
            asked.set()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(review).encode())

        def log_message(self, *_):
            pass

    def is_asked():
        cluster.kubectl("create", "serviceaccount", "probe", "-n", namespace, "--dry-run=server", check=False)
        return asked.is_set()

    key, certificate = folder / "hook.key", folder / "hook.crt"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=hook -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], env=cluster.environment, check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        cluster.kubectl("create", "-f-", stdin=_configuration(namespace, server.server_port, certificate))
        try:
            wait_until(is_asked)
            yield
        finally:
            cluster.kubectl("delete", "mutatingwebhookconfiguration", namespace)
            server.shutdown()


def _verdict(patch):
    if isinstance(patch, str):
        return {"allowed": False, "status": {"message": patch}}
    encoded = base64.b64encode(json.dumps(patch).encode()).decode()
    return {"allowed": True, **({"patchType": "JSONPatch", "patch": encoded} if patch else {})}


def _configuration(namespace, port, certificate):
    everything = {"apiGroups": ["*"], "apiVersions": ["*"], "resources": ["*"], "scope": "Namespaced"}
    webhook = {
        "name": "warden.example.com",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}},
        "clientConfig": {
            "url": f"https://127.0.0.1:{port}/",
            "caBundle": base64.b64encode(certificate.read_bytes()).decode(),
        },
        "rules": [everything | {"operations": ["CREATE", "UPDATE"]}],
    }
    header = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration"}
    return json.dumps(header | {"metadata": {"name": namespace}, "webhooks": [webhook]})
