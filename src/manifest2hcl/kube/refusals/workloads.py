"""The kinds that run pods, and the one that scales them."""

import re
from collections.abc import Iterator

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.values import Members, dig, elements_at, mapping_at
from manifest2hcl.kube.refusals.checks import (
    CONFLICT,
    INVALID,
    MISSING,
    Checks,
    Refusal,
    is_known,
    lacks,
    names_in,
    number,
    text,
)
from manifest2hcl.kube.refusals.pods import unmatched_mounts

_POD = ("template", "spec")
_LABELS = ("template", "metadata", "labels")
_CRON_FIELDS = (
    (0, 59, ""),
    (0, 23, ""),
    (1, 31, ""),
    (1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    (0, 6, "sun mon tue wed thu fri sat"),
)
_CRON_WORDS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly")


def with_claims_as_volumes(spec: Members) -> Members:
    """The server does not check a volume that a claim template of the same name replaces."""
    claims = names_in(spec, "volumeClaimTemplates", key=("metadata", "name"))
    pod = mapping_at(spec, *_POD)
    if claims == set() or type(pod.get("volumes")) is not list:
        return spec
    volumes = list(pod["volumes"])
    for (_, index), volume in elements_at(pod, "volumes"):
        name = volume.get("name")
        if claims is None or type(name) is Expression or text(volume, "name") in claims:
            volumes[int(index)] = {"name": name, "emptyDir": {}}
    return spec | {"template": spec["template"] | {"spec": pod | {"volumes": volumes}}}


def _mounts(spec: Members, *pod: str) -> Iterator[Refusal]:
    claims = names_in(spec, "volumeClaimTemplates", key=("metadata", "name"))
    for refusal in unmatched_mounts(mapping_at(spec, *pod), claims):
        yield refusal._replace(path=(*pod, *refusal.path))


def _controller(spec: Members) -> Iterator[Refusal]:
    yield from _mounts(spec, *_POD)
    if text(spec, *_POD, "restartPolicy") in ("Never", "OnFailure"):
        yield Refusal(CONFLICT, (*_POD, "restartPolicy"), "must be Always, except in a Job or a bare Pod")
    if number(spec, *_POD, "activeDeadlineSeconds"):
        yield Refusal(CONFLICT, (*_POD, "activeDeadlineSeconds"), "is allowed only in a Job or a bare Pod")
    if spec.get("selector") == {}:
        yield Refusal(MISSING, ("selector",), "may not be empty")
    labels = mapping_at(spec, *_LABELS)
    if "template" in spec and is_known(spec, *_LABELS) and Expression not in map(type, labels):
        yield from _selector_misses(mapping_at(spec, "selector"), labels)


def _selector_misses(selector: Members, labels: Members) -> Iterator[Refusal]:
    problem = "does not match the labels of the template"
    for key, wanted in mapping_at(selector, "matchLabels").items():
        is_plain = Expression not in (type(key), type(wanted), type(labels.get(key)))
        if is_plain and (key not in labels or str(labels[key]) != str(wanted)):
            yield Refusal(CONFLICT, ("selector", "matchLabels", key), problem)
    for path, term in elements_at(selector, "matchExpressions"):
        key, values = text(term, "key") or "", term.get("values") or []
        if not key or type(values) is not list or Expression in map(type, [*values, labels.get(key)]):
            continue
        is_listed = labels.get(key) in values
        outcomes = {"In": is_listed, "NotIn": not is_listed, "Exists": key in labels, "DoesNotExist": key not in labels}
        if not outcomes.get(text(term, "operator") or "", True):
            yield Refusal(CONFLICT, ("selector", *path), problem)


def _deployment(spec: Members) -> Iterator[Refusal]:
    yield from _controller(spec)
    deadline, ready = spec.get("progressDeadlineSeconds", 600), number(spec, "minReadySeconds")
    if type(deadline) is int and ready and ready >= deadline:
        yield Refusal(CONFLICT, ("minReadySeconds",), "must be less than progressDeadlineSeconds")


def _strategy(strategy: Members) -> Iterator[Refusal]:
    if strategy.get("type") in ("Recreate", "OnDelete") and type(strategy.get("rollingUpdate")) is dict:
        yield Refusal(CONFLICT, ("rollingUpdate",), f"is not allowed with type {strategy['type']}")


def _rolling_deployment(limits: Members) -> Iterator[Refusal]:
    if limits.get("maxSurge") in (0, "0%") and limits.get("maxUnavailable") in (0, "0%"):
        yield Refusal(CONFLICT, ("maxUnavailable",), "may not be 0 when maxSurge is")


def _daemon_set_strategy(strategy: Members) -> Iterator[Refusal]:
    limits = {"maxSurge": 0, "maxUnavailable": 1} | mapping_at(strategy, "rollingUpdate")
    is_rolling = strategy.get("type", "RollingUpdate") == "RollingUpdate"
    zeros = [limits[key] in (0, "0%") for key in ("maxSurge", "maxUnavailable")]
    if is_rolling and Expression not in map(type, limits.values()) and zeros[0] == zeros[1]:
        yield Refusal(CONFLICT, ("rollingUpdate",), "needs exactly one of maxSurge and maxUnavailable to be 0")


def _job(spec: Members) -> Iterator[Refusal]:
    yield from _mounts(spec, *_POD)
    if mapping_at(spec, *_POD) and lacks(spec, *_POD, "restartPolicy"):
        yield Refusal(MISSING, (*_POD, "restartPolicy"), "is required in a Job, as Never or OnFailure")
    if dig(spec, *_POD, "restartPolicy") == "Always":
        yield Refusal(CONFLICT, (*_POD, "restartPolicy"), "must be Never or OnFailure in a Job")
    if dig(spec, *_POD, "restartPolicy") == "OnFailure" and mapping_at(spec, "podFailurePolicy"):
        yield Refusal(CONFLICT, (*_POD, "restartPolicy"), "must be Never with a podFailurePolicy")


def _cron_job(spec: Members) -> Iterator[Refusal]:
    schedule = text(spec, "schedule")
    if schedule and not (schedule in _CRON_WORDS or schedule.startswith("@every ") or _is_cron(schedule.split())):
        problem = "should be five fields for minute, hour, day, month and weekday, or a word such as @daily"
        yield Refusal(INVALID, ("schedule",), problem)


def _is_cron(fields: list[str]) -> bool:
    if len(fields) != len(_CRON_FIELDS):
        return False
    for field, (low, high, names) in zip(fields, _CRON_FIELDS, strict=True):
        for term in filter(None, field.lower().split(",")):
            # The server's parser ignores whatever follows the dash after a star.
            parts = re.fullmatch(r"(?:[*?](?:-[^/]*)?|(\w{1,9})(?:-(\w{1,9}))?)(?:/0*[1-9]\d*)?", term, re.ASCII)
            bounds = filter(None, parts.groups()) if parts else ["?"]
            if not all(bound in names.split() or (bound.isdigit() and low <= int(bound) <= high) for bound in bounds):
                return False
    return True


def _autoscaler(spec: Members) -> Iterator[Refusal]:
    least, most = number(spec, "minReplicas"), number(spec, "maxReplicas")
    if least and most and least > most:
        yield Refusal(CONFLICT, ("minReplicas",), "is more than maxReplicas")


def _metric(metric: Members) -> Iterator[Refusal]:
    kind = text(metric, "type") or ""
    source = kind[:1].lower() + kind[1:]
    if kind in ("ContainerResource", "External", "Object", "Pods", "Resource") and lacks(metric, source):
        yield Refusal(MISSING, (source,), f"is required with type {kind}")


def _metric_target(target: Members) -> Iterator[Refusal]:
    if text(target, "type") not in (None, "", "Utilization", "Value", "AverageValue"):
        yield Refusal(INVALID, ("type",), "should be one of: Utilization, Value, AverageValue")
    if all(lacks(target, key) for key in ("averageUtilization", "averageValue", "value")):
        yield Refusal(MISSING, (), "needs one of averageUtilization, averageValue, value")


CHECKS: Checks = {
    "CronJobSpec": _cron_job,
    "DaemonSetSpec": _controller,
    "DaemonSetUpdateStrategy": _daemon_set_strategy,
    "DeploymentSpec": _deployment,
    "DeploymentStrategy": _strategy,
    "HorizontalPodAutoscalerSpec": _autoscaler,
    "JobSpec": _job,
    "MetricSpec": _metric,
    "MetricTarget": _metric_target,
    "Pod": lambda pod: _mounts(pod, "spec"),
    "ReplicaSetSpec": _controller,
    "RollingUpdateDeployment": _rolling_deployment,
    "StatefulSetSpec": _controller,
    "StatefulSetUpdateStrategy": _strategy,
}
