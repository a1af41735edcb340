"""Fields of which a struct may have only one. No schema says so."""

from typing import NamedTuple

from manifest2hcl.kube.shapes import Shape


class Alternatives(NamedTuple):
    fields: tuple[str, ...]
    # Whether the struct must have one of them.
    is_needed: bool = True


_LISTED = {
    "EnvFromSource": Alternatives(("configMapRef", "secretRef")),
    "EnvVar": Alternatives(("value", "valueFrom"), is_needed=False),
    "DownwardAPIVolumeFile": Alternatives(("fieldRef", "resourceFieldRef")),
    "FlockerVolumeSource": Alternatives(("datasetName", "datasetUUID")),
    "IngressBackend": Alternatives(("resource", "service")),
    "MetricSpec": Alternatives(("containerResource", "external", "object", "pods", "resource")),
    "PodDisruptionBudgetSpec": Alternatives(("maxUnavailable", "minAvailable"), is_needed=False),
    "PodFailurePolicyRule": Alternatives(("onExitCodes", "onPodConditions")),
    "Probe": Alternatives(("exec", "grpc", "httpGet", "tcpSocket")),
    "ServiceBackendPort": Alternatives(("name", "number")),
    "VolumeMount": Alternatives(("subPath", "subPathExpr"), is_needed=False),
    "WebhookClientConfig": Alternatives(("service", "url")),
}
# In these, every struct is an alternative, so the list grows with Kubernetes. Each says whether one is needed.
_OF_STRUCTS = {
    "EnvVarSource": True,
    "LifecycleHandler": True,
    "PersistentVolumeSpec": True,
    "Volume": False,
    "VolumeProjection": False,
}
_NO_SOURCES = ("claimRef", "nodeAffinity")


def alternatives_in(struct: Shape) -> Alternatives | None:
    name = struct.name.rpartition(".")[2]
    if name in _OF_STRUCTS:
        fields = (key for key, field in struct.fields.items() if field.kind == "struct" and key not in _NO_SOURCES)
        return Alternatives(tuple(fields), _OF_STRUCTS[name])
    return _LISTED.get(name)
