"""The values that are written although the input leaves them out.

Left out, each would get the provider's default in place of the server's, keep the value that an earlier element had
at its position, show as a change in every plan, or be missing where the provider asks for it.
"""

from collections.abc import Callable
from typing import Any

from manifest2hcl.core.values import Members
from manifest2hcl.kube.defaults import Undecided, default_of
from manifest2hcl.terraform.types.server_defaults import as_expression

# A value, or a function of the other fields that gives one or None.
Default = Callable[[Members], Any] | Members | list[Any] | str | int


def _from_server(field: str) -> Default:
    def default(members: Members) -> Any:
        value = default_of(field, members)
        return None if type(value) is Undecided else value

    return default


def _servers(*fields: str) -> dict[str, Default]:
    return {field: _from_server(field) for field in fields}


def _traffic_policy(spec: Members) -> str | None:
    is_external = spec.get("type") in ("NodePort", "LoadBalancer") or spec.get("externalIPs")
    return "Cluster" if is_external and spec.get("type") != "ExternalName" else None


def _unless_external_name(value: str) -> Default:
    return lambda spec: None if spec.get("type") == "ExternalName" else value


def _while_rolling(struct: str) -> Default:
    def limits(strategy: Members) -> Members | None:
        is_rolling = strategy.get("type", "RollingUpdate") == "RollingUpdate"
        return (
            {key: default_of(f"{struct}.{key}", {}) for key in ("maxSurge", "maxUnavailable")} if is_rolling else None
        )

    return limits


ALWAYS_WRITTEN: dict[str, Default] = _servers(
    "AzureDiskVolumeSource.cachingMode",
    "AzureDiskVolumeSource.fsType",
    "CSIDriver.spec",
    "CSIDriverSpec.attachRequired",
    "CSIDriverSpec.volumeLifecycleModes",
    "HPAScalingRules.selectPolicy",
    "HTTPGetAction.path",
    "NetworkPolicySpec.policyTypes",
    "RoleRef.apiGroup",
    "RollingUpdateStatefulSetStrategy.partition",
    "ServicePort.targetPort",
    "StatefulSetSpec.revisionHistoryLimit",
    "StatefulSetSpec.serviceName",
    "StatefulSetSpec.updateStrategy",
    "StatefulSetUpdateStrategy.rollingUpdate",
    "StatefulSetUpdateStrategy.type",
    "Subject.apiGroup",
) | {
    "Container.imagePullPolicy": lambda container: as_expression(default_of("Container.imagePullPolicy", container)),
    "JobSpec.backoffLimit": lambda spec: 2**31 - 1 if "backoffLimitPerIndex" in spec else None,
    "JobTemplateSpec.metadata": {},
    "NetworkPolicySpec.podSelector": {},
    "ObjectReference.namespace": "",
    "PodTemplateSpec.metadata": {},
    "StorageClass.allowVolumeExpansion": False,
    "Subject.namespace": "",
    "Volume.emptyDir": lambda volume: {} if volume.keys() == {"name"} else None,
}
# The provider keeps the last value of these once they are left out. From then on, the server's default is written.
WRITTEN_ONCE_REMOVED: dict[str, Default] = _servers(
    "AzureDiskVolumeSource.kind",
    "ClientIPConfig.timeoutSeconds",
    "Container.terminationMessagePolicy",
    "DeploymentSpec.replicas",
    "IngressClassParametersReference.scope",
    "PersistentVolumeClaimSpec.volumeMode",
    "PodSpec.schedulerName",
    "RBDPersistentVolumeSource.keyring",
    "RBDVolumeSource.keyring",
    "ServiceSpec.sessionAffinityConfig",
    "SessionAffinityConfig.clientIP",
    "StatefulSetSpec.podManagementPolicy",
    "StatefulSetSpec.replicas",
) | {
    "AutoscalerSpecV2.metrics": _from_server("HorizontalPodAutoscalerSpec.metrics"),
    "Container.resources": {},
    "DaemonSetSpec.updateStrategy": {"type": "RollingUpdate"},
    "DaemonSetUpdateStrategy.rollingUpdate": _while_rolling("RollingUpdateDaemonSet"),
    "DeploymentSpec.strategy": {"type": "RollingUpdate"},
    "DeploymentStrategy.rollingUpdate": _while_rolling("RollingUpdateDeployment"),
    "LimitRangeItem.defaultRequest": {},
    "ResourceRequirements.limits": {},
    "ResourceRequirements.requests": {},
    "ServiceSpec.externalTrafficPolicy": _traffic_policy,
    "ServiceSpec.internalTrafficPolicy": _unless_external_name("Cluster"),
    "ServiceSpec.ipFamilyPolicy": _unless_external_name("SingleStack"),
    "StatefulSetSpec.persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Retain", "whenScaled": "Retain"},
}


def value_of(default: Default | None, members: Members) -> Any:
    return default(members) if callable(default) else default
