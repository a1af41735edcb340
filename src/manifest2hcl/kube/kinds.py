"""How each built-in kind behaves: where its pod is, what cannot change, and what is lost along with it."""

from enum import Enum
from typing import NamedTuple

from manifest2hcl.core.model import ANNOTATIONS, Manifest
from manifest2hcl.core.values import Path

ADMISSION = "admissionregistration.k8s.io"
RBAC = "rbac.authorization.k8s.io"
CRD = "CustomResourceDefinition.apiextensions.k8s.io"
JOB = "Job.batch"
CLAIM, VOLUME = "PersistentVolumeClaim", "PersistentVolume"
BINDINGS = (f"RoleBinding.{RBAC}", f"ClusterRoleBinding.{RBAC}")
CONFIGURATION = ("ConfigMap", "Secret")
# Their pods run to an end.
RUNNING_KINDS = (JOB, "Pod")
CONTAINER_LISTS = ("initContainers", "containers")
# The server gives these to a Job and its pods.
JOB_LABELS = ("controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name")
# Their controllers count the changes of a pod template here.
REVISIONS: tuple[Path, ...] = (
    (*ANNOTATIONS, "deployment.kubernetes.io/revision"),
    (*ANNOTATIONS, "deprecated.daemonset.template.generation"),
)
JOB_TTL = ("spec", "ttlSecondsAfterFinished")
CLAIM_SIZE = ("spec", "resources", "requests", "storage")


class Worth(Enum):
    """What it means to delete an object and create it anew."""

    # It holds nothing of its own, so it is replaced whenever that is the only way to change it.
    NOTHING = "nothing"
    SETTINGS = "settings"
    # It serves traffic.
    SERVICE = "service"
    # Other objects or stored data go with it.
    DATA = "data"


class KindTraits(NamedTuple):
    worth: Worth = Worth.SETTINGS
    # Completes the sentence "Replacing it ...".
    cost: str = "leaves the cluster without it for a moment"
    # The paths that the server refuses to change. `spec.*` is every field of the spec but those in `mutable`.
    frozen: str = ""
    mutable: str = ""
    # Where its pod's metadata and spec are.
    pod: Path | None = None
    # Whether it starts new pods when its template changes.
    rolls_out: bool = False


CUSTOM = KindTraits(Worth.SERVICE, "deletes whatever its operator runs or stores for it")
_TEMPLATE = ("spec", "template")
_WORKLOAD = KindTraits(Worth.SERVICE, "stops its pods until the new ones are ready", "spec.selector", pod=_TEMPLATE)
_ROLLING = _WORKLOAD._replace(rolls_out=True)
_DISPOSABLE = KindTraits(Worth.NOTHING)
_PLAIN = KindTraits()

TRAITS = {
    "APIService.apiregistration.k8s.io": KindTraits(Worth.SERVICE),
    "CSIDriver.storage.k8s.io": KindTraits(frozen="spec.attachRequired spec.volumeLifecycleModes"),
    "CronJob.batch": KindTraits(pod=("spec", "jobTemplate", *_TEMPLATE)),
    CRD: KindTraits(Worth.DATA, "deletes every object of its kind", "spec.scope spec.names.kind"),
    "DaemonSet.apps": _ROLLING,
    "Deployment.apps": _ROLLING,
    "EndpointSlice.discovery.k8s.io": KindTraits(Worth.SERVICE, "drops its endpoints for a moment", "addressType"),
    "IngressClass.networking.k8s.io": KindTraits(
        cost="may make its controller drop its routes for a moment", frozen="spec.controller"
    ),
    JOB: KindTraits(
        Worth.NOTHING, mutable="activeDeadlineSeconds backoffLimit suspend ttlSecondsAfterFinished", pod=_TEMPLATE
    ),
    "Namespace": KindTraits(Worth.DATA, "deletes everything in it"),
    VOLUME: KindTraits(
        Worth.DATA,
        "detaches it from its claim, and may delete its data",
        "spec.*",
        "accessModes capacity claimRef mountOptions persistentVolumeReclaimPolicy storageClassName "
        "volumeAttributesClassName",
    ),
    CLAIM: KindTraits(
        Worth.DATA,
        "deletes its data, unless the volume is retained",
        "spec.*",
        "resources volumeAttributesClassName volumeName",
    ),
    "Pod": KindTraits(Worth.NOTHING, pod=()),
    "PodDisruptionBudget.policy": _DISPOSABLE,
    "PodTemplate": KindTraits(pod=("template",)),
    "PriorityClass.scheduling.k8s.io": KindTraits(frozen="value preemptionPolicy"),
    "ReplicaSet.apps": _WORKLOAD,
    "ReplicationController": _WORKLOAD._replace(frozen=""),
    "ResourceClaimTemplate.resource.k8s.io": KindTraits(frozen="spec"),
    "ResourceQuota": KindTraits(frozen="spec.scopes"),
    **dict.fromkeys(BINDINGS, _DISPOSABLE),
    "RuntimeClass.node.k8s.io": KindTraits(frozen="handler"),
    "Secret": KindTraits(cost="loses the keys that others have added", frozen="type"),
    "Service": KindTraits(Worth.SERVICE, "gives it new addresses, and a new load balancer if it has one"),
    "StatefulSet.apps": _ROLLING._replace(
        cost=f"{_ROLLING.cost}; its existing claims stay as they are, unless its retention policy deletes them",
        frozen="spec.selector spec.serviceName spec.podManagementPolicy spec.volumeClaimTemplates",
    ),
    "StorageClass.storage.k8s.io": KindTraits(
        cost=f"{_PLAIN.cost}; existing volumes stay as they are",
        frozen="provisioner parameters reclaimPolicy volumeBindingMode",
    ),
    "VolumeAttributesClass.storage.k8s.io": KindTraits(frozen="driverName parameters"),
}

# Without their groups.
ROLLING_KINDS = tuple(name.partition(".")[0] for name, traits in TRAITS.items() if traits.rolls_out)


def traits_of(group_kind: str) -> KindTraits:
    return TRAITS.get(group_kind, _PLAIN)


def pod_spec_path(group_kind: str) -> Path:
    """Empty for a kind without pods."""
    pod = traits_of(group_kind).pod
    return () if pod is None else (*pod, "spec")


def is_disposable(manifest: Manifest) -> bool:
    """Whether it is replaced whenever that is the only way to change it."""
    return traits_of(manifest.group_kind).worth is Worth.NOTHING or bool(manifest.get("immutable"))


def may_be_load_balancer(service: Manifest) -> bool:
    return service.get("spec", "type") not in (None, "ClusterIP", "NodePort", "ExternalName")
