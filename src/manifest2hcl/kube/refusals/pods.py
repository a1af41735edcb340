"""Pods, wherever their spec stands."""

import re
from collections.abc import Iterator

from manifest2hcl.core.values import Members, dig, elements_at, mapping_at
from manifest2hcl.kube.pod_parts import containers_in
from manifest2hcl.kube.quantity import amount
from manifest2hcl.kube.refusals.checks import (
    CONFLICT,
    INVALID,
    MISSING,
    Checks,
    Refusal,
    exceeding,
    invalid_labels,
    is_set,
    lacks,
    names_in,
    number,
    repeated,
    text,
)

_PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
_POD_FIELD = (
    r"metadata\.(name|namespace|uid|(labels|annotations)(\['.+'\])?)"
    r"|spec\.(nodeName|host|serviceAccountName)|status\.(host|pod)IPs?"
)


def unmatched_mounts(spec: Members, other_volumes: set[str] | None) -> Iterator[Refusal]:
    """The workload calls this, since a StatefulSet's claim templates are volumes too."""
    volumes = names_in(spec, "volumes")
    if volumes is None or other_volumes is None:
        return
    for path, container in containers_in(spec):
        for inner, mount in [*elements_at(container, "volumeMounts"), *elements_at(container, "volumeDevices")]:
            if (name := text(mount, "name")) and name not in volumes and name not in other_volumes:
                yield Refusal(CONFLICT, (*path, *inner, "name"), "names no volume of the pod")


def _pod_spec(spec: Members) -> Iterator[Refusal]:
    starters, mains = elements_at(spec, "initContainers"), elements_at(spec, "containers")
    main_names = names_in(spec, "containers") or set()
    for path, container in starters:
        if text(container, "name") in main_names:
            yield Refusal(CONFLICT, (*path, "name"), "is the name of a container too")
        for key in (*_PROBES, "lifecycle"):
            if type(container.get(key)) is dict and lacks(container, "restartPolicy"):
                yield Refusal(CONFLICT, (*path, key), "is allowed in an init container only with restartPolicy Always")
    for path, container in mains:
        for inner, port in elements_at(container, "ports"):
            inside, outside = number(port, "containerPort"), number(port, "hostPort")
            if spec.get("hostNetwork") is True and inside and outside and inside != outside:
                yield Refusal(CONFLICT, (*path, *inner, "hostPort"), "must equal containerPort on the host's network")
    if spec.get("dnsPolicy") == "None" and lacks(spec, "dnsConfig", "nameservers"):
        yield Refusal(MISSING, ("dnsConfig", "nameservers"), "is required with dnsPolicy None")
    if spec.get("hostPID") is True and spec.get("shareProcessNamespace") is True:
        yield Refusal(CONFLICT, ("shareProcessNamespace",), "cannot be true together with hostPID")
    yield from invalid_labels(spec, "nodeSelector")


def _container(container: Members) -> Iterator[Refusal]:
    yield from repeated(elements_at(container, "ports"))
    for key in ("livenessProbe", "startupProbe"):
        if (number(container, key, "successThreshold") or 1) > 1:
            yield Refusal(INVALID, (key, "successThreshold"), "must be 1")


def _variable(variable: Members) -> Iterator[Refusal]:
    name = text(variable, "name") or ""
    if "=" in name or not (name.isascii() and name.isprintable()):
        yield Refusal(INVALID, ("name",), "may hold only printable ASCII, and no '='")


def _resources(resources: Members) -> Iterator[Refusal]:
    yield from exceeding(resources, "requests", "limits")
    for section in ("requests", "limits"):
        for name, quantity in mapping_at(resources, section).items():
            is_usual = name in ("cpu", "memory", "ephemeral-storage") or name.startswith("hugepages-")
            if type(name) is str and "/" not in name and not is_usual:
                problem = "is not cpu, memory, ephemeral-storage, hugepages-SIZE or a name with a domain"
                yield Refusal(INVALID, (section, name), problem)
            if (amount(quantity) or 0) < 0:
                yield Refusal(INVALID, (section, name), "may not be negative")


def _security_context(context: Members) -> Iterator[Refusal]:
    if context.get("privileged") is True and context.get("allowPrivilegeEscalation") is False:
        yield Refusal(CONFLICT, ("allowPrivilegeEscalation",), "cannot be false in a privileged container")


def _profile(profile: Members) -> Iterator[Refusal]:
    if profile.get("type") == "Localhost" and lacks(profile, "localhostProfile"):
        yield Refusal(MISSING, ("localhostProfile",), "is required with type Localhost")
    if text(profile, "type") not in (None, "Localhost") and text(profile, "localhostProfile"):
        yield Refusal(CONFLICT, ("localhostProfile",), "is allowed only with type Localhost")


def _toleration(toleration: Members) -> Iterator[Refusal]:
    if toleration.get("operator") == "Exists" and text(toleration, "value"):
        yield Refusal(CONFLICT, ("value",), "must be empty with operator Exists")
    if lacks(toleration, "key") and (lacks(toleration, "operator") or toleration.get("operator") == "Equal"):
        yield Refusal(CONFLICT, ("operator",), "must be Exists when there is no key")
    has_other_effect = lacks(toleration, "effect") or text(toleration, "effect") not in (None, "NoExecute")
    if number(toleration, "tolerationSeconds") is not None and has_other_effect:
        yield Refusal(CONFLICT, ("tolerationSeconds",), "is allowed only with effect NoExecute")


def _field_selector(selector: Members) -> Iterator[Refusal]:
    if (path := text(selector, "fieldPath")) and not re.fullmatch(_POD_FIELD, path):
        yield Refusal(INVALID, ("fieldPath",), "is not a field that a pod can read about itself")


def _relative_paths(members: Members, *keys: str) -> Iterator[Refusal]:
    for key in keys:
        if (path := text(members, key)) and (path.startswith("/") or ".." in path.split("/")):
            yield Refusal(INVALID, (key,), "must be a relative path without '..'")


def _requirement(requirement: Members) -> Iterator[Refusal]:
    operator = text(requirement, "operator")
    if operator in ("In", "NotIn") and lacks(requirement, "values"):
        yield Refusal(MISSING, ("values",), f"is required with operator {operator}")
    values = dig(requirement, "values")
    if operator in ("Exists", "DoesNotExist") and type(values) is list and is_set(values):
        yield Refusal(CONFLICT, ("values",), f"must be empty with operator {operator}")


def _label_requirement(requirement: Members) -> Iterator[Refusal]:
    yield from (Refusal(MISSING, (key,), "is required") for key in ("key", "operator") if lacks(requirement, key))
    if text(requirement, "operator") not in (None, "", "In", "NotIn", "Exists", "DoesNotExist"):
        yield Refusal(INVALID, ("operator",), "should be one of: In, NotIn, Exists, DoesNotExist")
    yield from _requirement(requirement)


CHECKS: Checks = {
    "AppArmorProfile": _profile,
    "Container": _container,
    "DownwardAPIVolumeFile": lambda file: _relative_paths(file, "path"),
    "EnvVar": _variable,
    "KeyToPath": lambda item: _relative_paths(item, "path"),
    "LabelSelector": lambda selector: invalid_labels(selector, "matchLabels"),
    "LabelSelectorRequirement": _label_requirement,
    "NodeSelectorRequirement": _requirement,
    "ObjectFieldSelector": _field_selector,
    "PodSpec": _pod_spec,
    "ResourceRequirements": _resources,
    "SeccompProfile": _profile,
    "SecurityContext": _security_context,
    "Toleration": _toleration,
    "VolumeMount": lambda mount: _relative_paths(mount, "subPath", "subPathExpr"),
}
