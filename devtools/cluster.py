"""A real etcd and kube-apiserver on loopback."""

import contextlib
import http.client
import json
import secrets
import socket
import ssl
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from devtools import stack


class Cluster:
    def __init__(self, folder: Path, processes: contextlib.ExitStack, release: str) -> None:
        self.folder = folder
        self.processes = processes
        self.port = _free_port()
        self.token = secrets.token_hex(16)
        self.kubeconfig = str(folder / "kubeconfig")
        self.environment = stack.environment(release)
        self.environment |= {"KUBECONFIG": self.kubeconfig, "KUBE_CONFIG_PATH": self.kubeconfig}
        self._connection = _connect(self.port)
        processes.callback(self._connection.close)

    def kubectl(self, *arguments: str, stdin: str | None = None, check: bool = True) -> str:
        command = ["kubectl", f"--cache-dir={self.folder / 'cache'}", *arguments]
        result = subprocess.run(command, input=stdin, env=self.environment, text=True, capture_output=True)
        if check and result.returncode:
            raise RuntimeError(result.stderr)
        return result.stdout

    def get(self, *arguments: str) -> Any:
        """The object, or None if there is none."""
        return json.loads(self.kubectl("get", "--ignore-not-found", "-o=json", *arguments) or "null")

    def wait_for_crds(self) -> None:
        """`kubectl wait` fails outright on a CRD that has no conditions yet."""
        wait_until(lambda: all(_is_established(crd) for crd in self.get("crds")["items"]))

    def request(self, path: str, body: Any = None, *, apply: bool = False) -> tuple[int, Any]:
        """GET, or POST a body, or apply it server-side. Far quicker than kubectl for thousands of dry runs."""
        try:
            return self._send(path, body, apply)
        except (ConnectionError, ssl.SSLError):
            self._connection.close()  # The server drops a connection that has been idle.
            return self._send(path, body, apply)

    def _send(self, path: str, body: Any, apply: bool) -> tuple[int, Any]:
        method, form = ("PATCH", "apply-patch+yaml") if apply else ("POST" if body else "GET", "json")
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": f"application/{form}"}
        self._connection.request(method, path, json.dumps(body) if body else None, headers)
        response = self._connection.getresponse()
        return response.status, json.load(response)

    def spawn(self, program: str, *flags: str) -> None:
        with open(self.folder / f"{program}.log", "w") as log:
            process = subprocess.Popen([program, *flags], env=self.environment, stdout=log, stderr=log)
        self.processes.callback(process.wait)
        self.processes.callback(process.kill)

    def start_controllers(self, names: Sequence[str] = ("*",)) -> None:
        self.spawn(
            "kube-controller-manager",
            f"--kubeconfig={self.kubeconfig}",
            f"--service-account-private-key-file={self.folder / 'accounts.key'}",
            "--leader-elect=false",
            "--secure-port=0",
            f"--controllers={','.join(['serviceaccount', *names])}",
        )
        wait_until(lambda: self.get("serviceaccount/default"))
        stop = threading.Event()
        stand_in = threading.Thread(target=self._finish_pods, args=[stop], daemon=True)
        stand_in.start()
        self.processes.callback(stand_in.join)
        self.processes.callback(stop.set)

    def _finish_pods(self, stop: threading.Event) -> None:
        """There is no node. So each pod of a Job ends at once: it fails if its image is "fail", and else succeeds."""
        connection = _connect(self.port)
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/merge-patch+json"}

        def send(method: str, path: str, body: Any = None) -> Any:
            connection.request(method, path, body and json.dumps(body), headers)
            return json.load(connection.getresponse())

        while not stop.wait(0.5):
            query = "labelSelector=job-name&fieldSelector=status.phase%3DPending"
            for pod in send("GET", f"/api/v1/pods?{query}")["items"]:
                phase = "Failed" if pod["spec"]["containers"][0]["image"] == "fail" else "Succeeded"
                path = "/api/v1/namespaces/{namespace}/pods/{name}/status".format(**pod["metadata"])
                send("PATCH", path, {"status": {"phase": phase}})
        connection.close()


@contextlib.contextmanager
def running_cluster(
    folder: Path, *server_flags: str, release: str = stack.KUBERNETES, webhooks: bool = False
) -> Iterator[Cluster]:
    with contextlib.ExitStack() as processes:
        cluster = Cluster(folder, processes, release)
        key = folder / "accounts.key"
        subprocess.run(["openssl", "genrsa", "-out", key, "2048"], env=cluster.environment, check=True)
        (folder / "tokens.csv").write_text(f"{cluster.token},admin,admin,system:masters\n")
        clients, peers = (f"http://127.0.0.1:{_free_port()}" for _ in range(2))
        cluster.spawn(
            "etcd",
            f"--data-dir={folder / 'etcd'}",
            f"--listen-client-urls={clients}",
            f"--advertise-client-urls={clients}",
            f"--listen-peer-urls={peers}",
            f"--initial-advertise-peer-urls={peers}",
            f"--initial-cluster=default={peers}",
        )
        cluster.spawn(
            "kube-apiserver",
            f"--etcd-servers={clients}",
            f"--cert-dir={folder / 'certs'}",
            f"--secure-port={cluster.port}",
            f"--token-auth-file={folder / 'tokens.csv'}",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            "--service-account-issuer=https://127.0.0.1",
            "--service-cluster-ip-range=127.96.0.0/16",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--authorization-mode=RBAC",
            "--allow-privileged",
            "--enable-aggregator-routing",
            # No pod runs here to answer a webhook.
            *([] if webhooks else ["--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook"]),
            *server_flags,
        )
        server = {"server": f"https://127.0.0.1:{cluster.port}", "insecure-skip-tls-verify": True}
        config = {
            "clusters": [{"name": "test", "cluster": server}],
            "users": [{"name": "admin", "user": {"token": cluster.token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "admin"}}],
            "current-context": "test",
        }
        Path(cluster.kubeconfig).write_text(json.dumps(config))
        wait_until(lambda: cluster.kubectl("get", "--raw=/readyz", check=False) == "ok")
        wait_until(lambda: cluster.get("namespace/default"))
        yield cluster


def wait_until(condition: Callable[[], object], seconds: float = 90) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {seconds} s")
        time.sleep(0.3)


def _connect(port: int) -> http.client.HTTPSConnection:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return http.client.HTTPSConnection("127.0.0.1", port, context=context)


def _is_established(crd: Any) -> bool:
    return any((item["type"], item["status"]) == ("Established", "True") for item in crd["status"]["conditions"] or ())


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
