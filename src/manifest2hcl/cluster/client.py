"""Requests to the API server of one context."""

import contextlib
import http.client
import json
import re
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple
from urllib.parse import quote

from manifest2hcl.cluster.proxy import last_complaint, running_proxy, unusable
from manifest2hcl.core.findings import Failure, Item, Result
from manifest2hcl.core.model import Identity
from manifest2hcl.core.values import dig, list_at

_FIRST_ANSWER_SECONDS = 10
# The server itself gives up on a slow webhook after 34 s.
_ANSWER_SECONDS = 40
_REQUESTS_AT_ONCE = 8
_TRIES_WHEN_BUSY = 10
_API_VERSION = r"(?:[a-z0-9][a-z0-9.-]*/)?[a-z0-9][a-z0-9-]*"
_MISSING_RIGHT = r'is forbidden: User ".*" cannot \w+ '


class Answer(NamedTuple):
    code: int
    body: dict[str, Any]
    warnings: list[str]

    @property
    def ok(self) -> bool:
        return self.code < 300

    @property
    def message(self) -> str:
        return str(self.body.get("message") or f"the server answers with status {self.code}")

    @property
    def lacks_right(self) -> bool:
        return self.code == 403 and bool(re.search(_MISSING_RIGHT, self.message))


class Located(NamedTuple):
    # With a namespace exactly if the cluster wants one.
    identity: Identity
    path: str


class Client:
    def __init__(self, context: str, socket_path: str) -> None:
        self.context = context
        self._socket_path = socket_path
        self._served: dict[str, dict[str, Any]] = {}
        self._seconds = _FIRST_ANSWER_SECONDS
        self.version = self.get("/version") or {}
        self._seconds = _ANSWER_SECONDS

    def send(self, method: str, path: str, body: Any = None, form: str = "json", accept: str = "json") -> Answer:
        """Whatever the server says is an answer. `form` and `accept` are media types, without `application/`."""
        headers = {"Content-Type": f"application/{form}", "Accept": f"application/{accept}"}
        data = None if body is None else json.dumps(body).encode()
        for _ in range(_TRIES_WHEN_BUSY):
            answer = self._exchange(method, path, data, headers)
            if answer.code != 429:
                return answer
            time.sleep(1)
        raise self.failure(answer)

    def get(self, path: str) -> dict[str, Any] | None:
        """None if there is no such thing."""
        answer = self.send("GET", path)
        if not answer.ok and answer.code != 404:
            raise self.failure(answer)
        return answer.body if answer.ok else None

    def failure(self, answer: Answer) -> Failure:
        advice = "Use a context that has this right. A dry run needs the same rights as a write."
        return unusable(self.context, answer.message, advice if answer.lacks_right else None)

    def served(self, api_version: str, kind: str) -> dict[str, Any] | None:
        """What the cluster's discovery says of the kind."""
        if not re.fullmatch(_API_VERSION, api_version):
            return None
        if api_version not in self._served:
            resources = list_at(self.get(_root(api_version)), "resources")
            self._served[api_version] = {item["kind"]: item for item in resources if "/" not in item["name"]}
        return self._served[api_version].get(kind)

    def locate(self, api_version: str, identity: Identity, namespace: str = "default") -> Located | None:
        """None if the cluster does not serve the kind. `namespace` is for an object that names none."""
        if not (resource := self.served(api_version, identity.kind)):
            return None
        namespace = (identity.namespace or namespace) if resource["namespaced"] else ""
        steps = [*(("namespaces", namespace) if namespace else ()), resource["name"], identity.name]
        path = "/".join([_root(api_version), *map(escaped, steps)])
        return Located(identity._replace(namespace=namespace), path)

    def _exchange(self, method: str, path: str, data: bytes | None, headers: dict[str, str]) -> Answer:
        with contextlib.closing(http.client.HTTPConnection("localhost")) as connection:
            try:
                connection.sock = socket.socket(socket.AF_UNIX)
                connection.sock.settimeout(self._seconds)
                connection.sock.connect(self._socket_path)
                connection.request(method, path, data, headers)
                response = connection.getresponse()
                text = response.read()
            except TimeoutError:
                raise unusable(self.context, f"the server does not answer within {self._seconds} s") from None
            except (OSError, http.client.HTTPException):
                raise unusable(self.context, f"kubectl failed: {last_complaint(self._socket_path)}") from None
        if response.status == 401:
            raise unusable(self.context, "the server does not accept its credentials", "Log in again.")
        body = _mapping_in(text)
        if body is None and response.status not in (404, 429):
            problem = f"no Kubernetes API answers for {path.partition('?')[0]}"
            raise unusable(self.context, f"{problem}. kubectl: {last_complaint(self._socket_path)}")
        return Answer(response.status, body or {}, response.headers.get_all("Warning", []))


@contextlib.contextmanager
def connected(context: str) -> Iterator[Client]:
    with running_proxy(context) as socket_path:
        client = Client(context, socket_path)
        if not dig(client.version, "minor"):
            raise unusable(context, "what answers is no Kubernetes API server")
        yield client


def side_by_side(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """The first failure ends all of it."""
    pool = ThreadPoolExecutor(_REQUESTS_AT_ONCE)
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def fits_in_path(identity: Identity) -> bool:
    """Otherwise a request for the object would lead to something else."""
    return bool(identity.name) and not any(part in (".", "..") or "/" in part for part in identity[2:])


def escaped(step: str) -> str:
    return quote(step, safe="", errors="replace")


def _root(api_version: str) -> str:
    return f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"


def _mapping_in(text: bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(text)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None
