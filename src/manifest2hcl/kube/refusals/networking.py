"""Services, Ingresses and network policies."""

from collections.abc import Iterator

from manifest2hcl.core.values import Members, elements_at, mapping_at
from manifest2hcl.kube.formats import FORMATS
from manifest2hcl.kube.refusals.checks import (
    CONFLICT,
    INVALID,
    MISSING,
    Checks,
    Refusal,
    invalid_labels,
    is_known,
    lacks,
    number,
    repeated,
    text,
)


def _service(spec: Members) -> Iterator[Refusal]:
    kind, ports = spec.get("type") or "ClusterIP", elements_at(spec, "ports")
    is_headless = spec.get("clusterIP") == "None" or spec.get("clusterIPs") == ["None"]
    may_be_headless = is_headless or not (is_known(spec, "clusterIP") and is_known(spec, "clusterIPs", 0))
    if kind in ("ClusterIP", "NodePort", "LoadBalancer") and not may_be_headless and lacks(spec, "ports"):
        yield Refusal(MISSING, ("ports",), "is required, unless the Service is headless")
    if kind == "ExternalName" and lacks(spec, "externalName"):
        yield Refusal(MISSING, ("externalName",), "is required with type ExternalName")
    if kind in ("NodePort", "LoadBalancer") and is_headless:
        yield Refusal(CONFLICT, ("clusterIP",), f"cannot be None with type {kind}")
    if text(spec, "clusterIP") not in (None, "", "None") and not FORMATS["address"].accepts(spec["clusterIP"]):
        yield Refusal(INVALID, ("clusterIP",), "should be an IP address, or None")
    if kind == "ClusterIP" and text(spec, "externalTrafficPolicy") and lacks(spec, "externalIPs"):
        yield Refusal(CONFLICT, ("externalTrafficPolicy",), "is allowed only in a Service that is reached from outside")
    for key in ("loadBalancerClass", "loadBalancerSourceRanges"):
        if kind in ("ClusterIP", "NodePort") and spec.get(key) and is_known(spec, key):
            yield Refusal(CONFLICT, (key,), "is allowed only with type LoadBalancer")
    for path, port in ports:
        if len(ports) > 1 and lacks(port, "name"):
            yield Refusal(MISSING, (*path, "name"), "is required when there are several ports")
        if kind == "ClusterIP" and number(port, "nodePort"):
            yield Refusal(CONFLICT, (*path, "nodePort"), "is not allowed with type ClusterIP")
        if not 0 <= (number(port, "nodePort") or 0) <= 65535:
            yield Refusal(INVALID, (*path, "nodePort"), "should be from 1 to 65535")
    yield from repeated(ports)
    yield from invalid_labels(spec, "selector")


def _ingress(spec: Members) -> Iterator[Refusal]:
    if lacks(spec, "rules") and lacks(spec, "defaultBackend"):
        yield Refusal(MISSING, (), "needs rules or a defaultBackend")


def _ingress_rule(rule: Members) -> Iterator[Refusal]:
    host = text(rule, "host")
    if host and (FORMATS["address"].accepts(host) or not FORMATS["host"].accepts(host)):
        yield Refusal(INVALID, ("host",), f"should be {FORMATS['host'].wording}")


def _ingress_path(entry: Members) -> Iterator[Refusal]:
    path = text(entry, "path")
    if path and not path.startswith("/"):
        yield Refusal(INVALID, ("path",), "must start with '/'")
    if entry.get("pathType") in ("Exact", "Prefix") and lacks(entry, "path"):
        yield Refusal(MISSING, ("path",), f"is required with pathType {entry['pathType']}")


def _peer(peer: Members) -> Iterator[Refusal]:
    if not peer:
        yield Refusal(MISSING, (), "needs one of ipBlock, namespaceSelector, podSelector")
    for key in ("namespaceSelector", "podSelector"):
        if mapping_at(peer, "ipBlock") and type(peer.get(key)) is dict:
            yield Refusal(CONFLICT, (key,), "cannot be set together with ipBlock")


def _policy_port(port: Members) -> Iterator[Refusal]:
    first, last = number(port, "port"), number(port, "endPort")
    if last and (lacks(port, "port") or text(port, "port") or (first or 0) > last):
        yield Refusal(CONFLICT, ("endPort",), "needs a port that is a number, and no greater")


CHECKS: Checks = {
    "HTTPIngressPath": _ingress_path,
    "IngressRule": _ingress_rule,
    "IngressSpec": _ingress,
    "NetworkPolicyPeer": _peer,
    "NetworkPolicyPort": _policy_port,
    "ServiceSpec": _service,
}
