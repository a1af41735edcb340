"""What the provider's schema does not say: the values that it refuses, loses or changes on their way."""

import re
from collections.abc import Callable
from typing import Any
from zlib import crc32

from manifest2hcl.core.values import Path
from manifest2hcl.kube.names import is_subdomain


class Unsupported(Exception):
    """A typed resource cannot hold the field at `path`. `problem` is worded to go between its name and that path."""

    def __init__(self, problem: str, *path: str | int) -> None:
        self.problem = problem
        self.path: Path = path


def _is_address(text: Any) -> bool:
    return bool(re.fullmatch(r"[0-9a-fA-F]*[.:][0-9a-fA-F.:]+(/\d+)?", text))


def _one_of(*allowed: Any) -> Callable[[Any], bool]:
    return lambda value: value in allowed


def _is_not(refused: Any) -> Callable[[Any], bool]:
    return lambda value: value != refused


_QUOTA_SCOPE = _one_of("Terminating", "NotTerminating", "BestEffort", "NotBestEffort", "PriorityClass")

# Fields for which the provider takes fewer values than the server does. For a list, the test is of each element.
ACCEPTS: dict[str, Callable[[Any], bool]] = {
    "APIServiceSpec.versionPriority": lambda priority: priority <= 1000,
    "Container.restartPolicy": _one_of("Always"),
    "ContainerPort.protocol": _one_of("TCP", "UDP"),
    "EmptyDirVolumeSource.medium": _one_of("", "Memory", "HugePages", "HugePages-2Mi", "HugePages-1Gi"),
    "PodDNSConfig.searches": is_subdomain,
    "PodFailurePolicyOnExitCodesRequirement.values": _is_not(0),
    "ResourceQuotaSpec.scopes": _QUOTA_SCOPE,
    "ScopedResourceSelectorRequirement.scopeName": _QUOTA_SCOPE,
    "ServiceSpec.loadBalancerIP": _is_address,
    "ServiceSpec.loadBalancerSourceRanges": _is_address,
    "Toleration.operator": _one_of("Equal", "Exists"),
    # These are taken for no value.
    "MetricTarget.averageValue": _is_not("0"),
    "MetricTarget.value": _is_not("0"),
    # These are sent but never read back, so no plan would be empty.
    "ConfigMapProjection.optional": _is_not(True),
    "DeploymentSpec.paused": _is_not(True),
}

# The server tells 0 from no value here, and the provider does not.
ZERO_IS_UNSET = frozenset(
    {
        "CronJobSpec.startingDeadlineSeconds",
        "AutoscalerSpecV2.minReplicas",
        "HorizontalPodAutoscalerSpec.minReplicas",
        "HorizontalPodAutoscalerSpec.targetCPUUtilizationPercentage",
        "JobSpec.activeDeadlineSeconds",
        "JobSpec.completions",
        "MetricTarget.averageUtilization",
        "NetworkPolicyPort.endPort",
        "PodSpec.activeDeadlineSeconds",
        "StatefulSetSpec.revisionHistoryLimit",
        "TopologySpreadConstraint.minDomains",
    }
)

# Of the fields where the server tells empty text from no value, the provider sends it for these alone.
EMPTY_TEXT_IS_SENT = frozenset(
    {
        "CSIVolumeSource.fsType",
        "EndpointPort.name",
        "GRPCAction.service",
        "HTTPHeader.value",
        "HostPathVolumeSource.type",
        "PodDNSConfigOption.value",
        "StatefulSetSpec.serviceName",
        "TypedLocalObjectReference.apiGroup",
    }
)

# In other lists, the provider skips an empty block, or panics at it.
EMPTY_ELEMENT_IS_SENT = ("NetworkPolicySpec.egress", "NetworkPolicySpec.ingress")

# When one of these is left out, the provider sends a value that the server does not take for none.
SENT_UNASKED: dict[str, list[tuple[str, ...]]] = {
    "CSIVolumeSource": [("fsType",), ("readOnly",)],
    "AutoscalerSpecV2": [("behavior", "scaleDown", "stabilizationWindowSeconds")],
    "PodDNSConfigOption": [("value",)],
    "Toleration": [("operator",)],
}

# The resource needs these, although its schema does not say so.
NEEDED: dict[str, tuple[str, ...]] = {
    "EndpointConditions": ("ready", "serving", "terminating"),
    "LimitRange": ("spec",),
    "LimitRangeSpec": ("limits",),
    "PodFailurePolicyOnExitCodesRequirement": ("containerName",),  # Without it, the provider panics.
    "ResourceQuota": ("spec",),
}

# An empty one of these means the same as none, also to the server, so no block is written.
NOTHING_IF_EMPTY = frozenset(
    {
        "Container.resources",
        "Container.securityContext",
        "DaemonSetSpec.updateStrategy",
        "DaemonSetUpdateStrategy.rollingUpdate",
        "DeploymentSpec.strategy",
        "DeploymentStrategy.rollingUpdate",
        "MutatingWebhook.namespaceSelector",
        "MutatingWebhook.objectSelector",
        "PersistentVolumeClaimTemplate.metadata",
        "PodSpec.securityContext",
        "ServiceSpec.sessionAffinityConfig",
        "SessionAffinityConfig.clientIP",
        "StatefulSetSpec.persistentVolumeClaimRetentionPolicy",
        "ValidatingWebhook.namespaceSelector",
        "ValidatingWebhook.objectSelector",
        "Endpoint.conditions",
    }
)

# The server stores an empty one of these, to no effect, but the provider reads it back as none.
LOST_IF_EMPTY = frozenset(
    {
        "Affinity.nodeAffinity",
        "Affinity.podAffinity",
        "Affinity.podAntiAffinity",
        "PodSpec.affinity",
        "PodSpec.dnsConfig",
    }
)


def is_valid_name(api_version: str, name: Any) -> bool:
    """Outside RBAC, the provider asks more of a name than some kinds do."""
    return type(name) is not str or api_version.startswith("rbac.") or is_subdomain(name)


def is_in_set_order(elements: list[Any], field: str) -> bool:
    """The provider sends the elements of a set once each, sorted by the digits of a checksum."""
    if field in ("ServiceAccount.imagePullSecrets", "ServiceAccount.secrets"):
        elements = [element.get("name") for element in elements]
        spelling = "name:{};"
    else:
        spelling = "{};" if field in _SETS_WITHOUT_OWN_CHECKSUM else "{}"
    if any(type(element) not in (str, int) for element in elements):
        return False
    checksums = [str(crc32(spelling.format(element).encode())) for element in elements]
    return checksums == sorted(set(checksums))


_SETS_WITHOUT_OWN_CHECKSUM = (
    "PodSecurityContext.supplementalGroups",
    "ScopedResourceSelectorRequirement.values",
    "ServiceSpec.externalIPs",
    "ServiceSpec.loadBalancerSourceRanges",
    "TopologySelectorLabelRequirement.values",
    "TopologySpreadConstraint.matchLabelKeys",
)
