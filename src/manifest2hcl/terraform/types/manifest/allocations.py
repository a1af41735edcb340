"""Let the server choose anew what it allocates or counts, where kubernetes_manifest would expect the old value."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from manifest2hcl.core.expressions import Expression, joined
from manifest2hcl.core.model import ANNOTATIONS, Manifest
from manifest2hcl.core.values import Path
from manifest2hcl.kube.placeholders import ADDRESSES, HEALTH_CHECK, PORTS, REVISION_PREFIX
from manifest2hcl.terraform.digests import digest_of


class Workaround(NamedTuple):
    # The comment above the resource.
    why: str
    values: Mapping[Path, Any]
    computed: Path | None = None


def allocation_workarounds(manifest: Manifest, *, waits: bool) -> Iterator[Workaround]:
    if manifest.group_kind == "Service":
        yield from _service(manifest)
    elif manifest.group_kind == "DaemonSet.apps" or (waits and manifest.group_kind == "Deployment.apps"):
        yield from _revision(manifest)


def _revision(workload: Manifest) -> Iterator[Workaround]:
    # Computed annotations are planned anew only when the manifest's own change. A null is never sent.
    if isinstance(workload.get(*ANNOTATIONS), dict | None):
        key = joined(REVISION_PREFIX, digest_of(workload.get("spec", "template")))
        why = "The null annotation changes with the pod template, so that Kubernetes may count a new revision."
        yield Workaround(why, {(*ANNOTATIONS, key): None})


def _service(service: Manifest) -> Iterator[Workaround]:
    spec = service.mapping("spec")
    service_type = spec.get("type")
    if type(service_type) is Expression:
        yield Workaround("The spec is computed, since the type decides what the server allocates.", {}, ("spec",))
    elif service_type == "ExternalName":
        why = "The nulls and the computed spec let the Service lose or gain its addresses when its type changes."
        yield Workaround(why, {("spec", key): None for key in ADDRESSES if key not in spec}, ("spec",))
    elif service_type in ("NodePort", "LoadBalancer"):
        yield from _node_ports(service)
    if service_type != "LoadBalancer" or spec.get(HEALTH_CHECK[1]):
        return
    if spec.get("externalTrafficPolicy") == "Local":
        yield Workaround(
            "A computed healthCheckNodePort of 0 lets the server choose one.", {HEALTH_CHECK: 0}, HEALTH_CHECK
        )
    elif Expression in (type(spec.get("externalTrafficPolicy")), type(spec.get("allocateLoadBalancerNodePorts"))):
        yield Workaround("The spec is computed, since a variable decides what the server allocates.", {}, ("spec",))


def _node_ports(service: Manifest) -> Iterator[Workaround]:
    if service.get("spec", "allocateLoadBalancerNodePorts") is False:
        return
    ports = service.elements(*PORTS)
    unchosen: dict[Path, Any] = {(*path, "nodePort"): None for path, port in ports if not port.get("nodePort")}
    if unchosen:
        yield Workaround(
            "A null nodePort in computed ports keeps each port's own when the list changes.", unchosen, PORTS
        )
