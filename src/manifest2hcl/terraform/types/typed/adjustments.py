"""Structs that need more than a default before they can be written. Each function leaves its input as it is."""

import re
from collections.abc import Callable
from typing import Any

from manifest2hcl.core.values import Members, dig, list_at, mapping_at, without
from manifest2hcl.kube.defaults import completed_limits
from manifest2hcl.kube.kinds import JOB_LABELS
from manifest2hcl.terraform.types.typed.unsupported import Unsupported

_PERCENT_POLICY = {"type": "Percent", "value": 100, "periodSeconds": 15}
_SCALE_UP = {
    "stabilizationWindowSeconds": 0,
    "policies": [{"type": "Pods", "value": 4, "periodSeconds": 15}, _PERCENT_POLICY],
}
# The window is the controller's default, which the server does not store. The provider would send 0.
_SCALE_DOWN = {"stabilizationWindowSeconds": 300, "policies": [_PERCENT_POLICY]}
_TARGET_FIELDS = {"Utilization": "averageUtilization", "AverageValue": "averageValue", "Value": "value"}


def _pod_spec(spec: Members) -> Members:
    if "serviceAccount" in spec:
        # The server fills this old name of the field from the new one, and the other way round.
        spec = {"serviceAccountName": spec["serviceAccount"]} | without(spec, "serviceAccount")
    if dig(spec, "os", "name") == "windows":
        raise Unsupported("sends Linux settings, which the server refuses beside", "os", "name")
    return spec


def _pod_template(template: Members) -> Members:
    spec = mapping_at(template, "spec")
    account = spec.get("serviceAccountName") or "default"
    for index, volume in enumerate(list_at(spec, "volumes")):
        name = str(dig(volume, "name"))
        is_token = f"{account}-token-" in name and re.search(rf"{re.escape(account)}-token-[a-z0-9]{{5}}", name)
        if is_token or name.startswith("kube-api-access"):
            raise Unsupported("takes this volume for the server's own, by", "spec", "volumes", index, "name")
    return template


def _stateful_set_spec(spec: Members) -> Members:
    claims = list_at(spec, "volumeClaimTemplates")
    if spec.get("minReadySeconds") and not claims:
        raise Unsupported("needs a claim template in order to send", "minReadySeconds")
    return spec | {"volumeClaimTemplates": list(map(_claim_template, claims))} if claims else spec


def _claim_template(claim: Any) -> Any:
    if type(claim) is not dict or type(claim.get("metadata")) is not dict:
        return claim
    # The server writes these three itself. The provider's default namespace would replace an imported StatefulSet.
    return without(claim, "apiVersion", "kind", "status") | {"metadata": {"namespace": ""} | claim["metadata"]}


def _job(job: Members) -> Members:
    """For a Job, a CronJob and its template."""
    for holder in (("metadata", "labels"), ("spec", "template", "metadata", "labels")):
        for key in mapping_at(job, *holder):
            if key in JOB_LABELS:
                raise Unsupported("never reads back", *holder, key)
    return job


def _job_template(template: Members) -> Members:
    """The server gives a template no defaults, so the one that a Job would get cannot stand in."""
    spec = mapping_at(template, "spec")
    if "backoffLimitPerIndex" in spec and "backoffLimit" not in spec:
        raise Unsupported("sends 6 in place of a missing", "spec", "backoffLimit")
    return _job(template)


def _job_spec(spec: Members) -> Members:
    if "completions" not in spec and spec.get("parallelism", 1) != 1:
        raise Unsupported("sends 1 in place of a missing", "completions")
    if spec.get("completionMode", "NonIndexed") != "NonIndexed":
        for key in ("backoffLimitPerIndex", "maxFailedIndexes"):
            if key not in spec:
                raise Unsupported("sends 0 in place of a missing", key)
    return spec


def _service_spec(spec: Members) -> Members:
    if "DualStack" in str(spec.get("ipFamilyPolicy")):
        for key in ("clusterIPs", "ipFamilies"):
            if len(list_at(spec, key)) == 1:
                raise Unsupported("cannot accept the second element that the server adds to", key)
    if "sessionAffinityConfig" in spec and spec.get("sessionAffinity", "None") == "None":
        return without(spec, "sessionAffinityConfig")  # The server clears it.
    return spec


def _namespace(namespace: Members) -> Members:
    is_usual = namespace.get("spec") in ({}, {"finalizers": ["kubernetes"]})
    return without(namespace, "spec") if is_usual else namespace


def _limit(limit: Members) -> Members:
    """The server completes these maps, and the provider would take that for a change."""
    if limit.get("type") != "Container":
        return limit
    for key in ("min", "max", "default", "defaultRequest"):
        if type(limit.get(key, {})) is not dict:
            raise Unsupported("cannot complete", key)
    return limit | completed_limits(limit)


def _autoscaler_spec(spec: Members) -> Members:
    """The provider always sends a behavior, and takes what is missing from it for 0."""
    behavior = spec.get("behavior", {})
    for key, usual in (("scaleUp", _SCALE_UP), ("scaleDown", _SCALE_DOWN)):
        if type(behavior) is dict and type(behavior.get(key, {})) is dict:
            behavior = behavior | {key: usual | behavior.get(key, {})}
    return spec | {"behavior": behavior}


def _metric_target(target: Members) -> Members:
    for key in target:
        if key not in ("type", _TARGET_FIELDS.get(str(target.get("type")))):
            raise Unsupported("sends only the value that the type names, and not", key)
    return target


def _endpoint_slice(endpoints: Members) -> Members:
    for index, port in enumerate(list_at(endpoints, "ports")):
        if dig(port, "protocol") not in (None, "TCP"):
            raise Unsupported("never sends", "ports", index, "protocol")
    return endpoints


def _replication_controller(controller: Members) -> Members:
    """The server takes a missing selector, and missing labels, from the template."""
    labels = dig(controller, "spec", "template", "metadata", "labels")
    if not labels:
        return controller
    metadata = {"labels": labels} | controller["metadata"]
    template = controller["spec"]["template"]
    if pod := mapping_at(template, "spec"):
        # In this resource alone, the provider has no default for it, and sends 0.
        template = template | {"spec": {"terminationGracePeriodSeconds": 30} | pod}
    spec = {"selector": labels} | controller["spec"] | {"template": template}
    return controller | {"metadata": metadata, "spec": spec}


ADJUSTMENTS: dict[str, Callable[[Members], Members]] = {
    "AutoscalerSpecV2": _autoscaler_spec,
    "CronJob": _job,
    "EndpointSlice": _endpoint_slice,
    "Job": _job,
    "JobSpec": _job_spec,
    "JobTemplateSpec": _job_template,
    "LimitRangeItem": _limit,
    "MetricTarget": _metric_target,
    "Namespace": _namespace,
    "PodSpec": _pod_spec,
    "PodTemplateSpec": _pod_template,
    "ReplicationController": _replication_controller,
    "ServiceSpec": _service_spec,
    "StatefulSetSpec": _stateful_set_spec,
}
