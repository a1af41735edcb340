"""The values that are written although the input leaves them out.

Left out, each would get the provider's default in place of the server's, keep the value that an earlier element had
at its position, show as a change in every plan, or be missing where the provider asks for it.
"""

from collections.abc import Callable
from typing import Any

from manifest2hcl.terraform.types.server_defaults import pull_policy_for

Members = dict[str, Any]
# A value, or a function of the other fields that gives one or None.
Default = Callable[[Members], Any] | Members | list[Any] | str | int

RBAC_GROUP = "rbac.authorization.k8s.io"


def _policy_types(spec: Members) -> list[str]:
    return ["Ingress", "Egress"] if spec.get("egress") else ["Ingress"]


ALWAYS_WRITTEN: dict[str, dict[str, Default]] = {
    "AzureDiskVolumeSource": {"cachingMode": "ReadWrite", "fsType": "ext4"},
    "CSIDriver": {"spec": {}},
    "CSIDriverSpec": {"attachRequired": True, "volumeLifecycleModes": ["Persistent"]},
    "Container": {"imagePullPolicy": lambda container: pull_policy_for(container.get("image"))},
    "HPAScalingRules": {"selectPolicy": "Max"},
    "HTTPGetAction": {"path": "/"},
    "JobSpec": {"backoffLimit": lambda spec: 2**31 - 1 if "backoffLimitPerIndex" in spec else None},
    "JobTemplateSpec": {"metadata": {}},
    "NetworkPolicySpec": {"podSelector": {}, "policyTypes": _policy_types},
    "ObjectReference": {"namespace": ""},
    "PodTemplateSpec": {"metadata": {}},
    "RoleRef": {"apiGroup": RBAC_GROUP},
    "RollingUpdateStatefulSetStrategy": {"partition": 0},
    "ServicePort": {"targetPort": lambda port: port.get("port")},
    "StatefulSetSpec": {"serviceName": "", "revisionHistoryLimit": 10, "updateStrategy": {}},
    "StatefulSetUpdateStrategy": {
        "type": "RollingUpdate",
        "rollingUpdate": lambda strategy: None if "type" in strategy else {},
    },
    "StorageClass": {"allowVolumeExpansion": False},
    "Subject": {
        "apiGroup": lambda subject: RBAC_GROUP if subject.get("kind") in ("User", "Group") else None,
        "namespace": "",
    },
    "Volume": {"emptyDir": lambda volume: {} if volume.keys() == {"name"} else None},
}


def _traffic_policy(spec: Members) -> str | None:
    is_external = spec.get("type") in ("NodePort", "LoadBalancer") or spec.get("externalIPs")
    return "Cluster" if is_external and spec.get("type") != "ExternalName" else None


def _unless_external_name(value: str) -> Default:
    return lambda spec: None if spec.get("type") == "ExternalName" else value


def _while_rolling(surge: int | str, unavailable: int | str) -> Default:
    limits = {"maxSurge": surge, "maxUnavailable": unavailable}
    return lambda strategy: limits if strategy.get("type", "RollingUpdate") == "RollingUpdate" else None


_CPU_TARGET = {"name": "cpu", "target": {"type": "Utilization", "averageUtilization": 80}}

# The provider keeps the last value of these once they are left out. From then on, the server's default is written.
WRITTEN_ONCE_REMOVED: dict[str, Default] = {
    "AzureDiskVolumeSource.kind": "Shared",
    "ClientIPConfig.timeoutSeconds": 10800,
    "Container.resources": {},
    "Container.terminationMessagePolicy": "File",
    "DaemonSetSpec.updateStrategy": {"type": "RollingUpdate"},
    "DaemonSetUpdateStrategy.rollingUpdate": _while_rolling(0, 1),
    "DeploymentSpec.replicas": 1,
    "DeploymentSpec.strategy": {"type": "RollingUpdate"},
    "DeploymentStrategy.rollingUpdate": _while_rolling("25%", "25%"),
    "AutoscalerSpecV2.metrics": [{"type": "Resource", "resource": _CPU_TARGET}],
    "IngressClassParametersReference.scope": "Cluster",
    "LimitRangeItem.defaultRequest": {},
    "PersistentVolumeClaimSpec.volumeMode": "Filesystem",
    "PodSpec.schedulerName": "default-scheduler",
    "RBDPersistentVolumeSource.keyring": "/etc/ceph/keyring",
    "RBDVolumeSource.keyring": "/etc/ceph/keyring",
    "ResourceRequirements.limits": {},
    "ResourceRequirements.requests": {},
    "ServiceSpec.externalTrafficPolicy": _traffic_policy,
    "ServiceSpec.internalTrafficPolicy": _unless_external_name("Cluster"),
    "ServiceSpec.ipFamilyPolicy": _unless_external_name("SingleStack"),
    "ServiceSpec.sessionAffinityConfig": lambda spec: {} if spec.get("sessionAffinity") == "ClientIP" else None,
    "SessionAffinityConfig.clientIP": {},
    "StatefulSetSpec.persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Retain", "whenScaled": "Retain"},
    "StatefulSetSpec.podManagementPolicy": "OrderedReady",
    "StatefulSetSpec.replicas": 1,
}


def value_of(default: Default | None, members: Members) -> Any:
    return default(members) if callable(default) else default
