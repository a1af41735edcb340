"""What a typed resource makes of an edit. The provider compares by position, and sends only some of what changed."""

from typing import Any, NamedTuple

from manifest2hcl.core.values import Members, Path, dig
from manifest2hcl.kube.defaults import default_of
from manifest2hcl.kube.frozen_fields import shrinks
from manifest2hcl.kube.kinds import CLAIM_SIZE
from manifest2hcl.terraform.types.typed.mapping import GROUP, Argument, BlockType
from manifest2hcl.terraform.types.typed.writing import completed
from manifest2hcl.terraform.types.typed.written_defaults import WRITTEN_ONCE_REMOVED, value_of


class Snag(NamedTuple):
    """A part of an edit that the resource does not make in place."""

    path: Path
    # Whether it replaces the object instead. If not, it keeps the old value.
    replaces: bool


# The schema does not show which blocks keep their last value when they are left out.
_STICKY_BLOCKS = frozenset(
    {
        "ClusterRole.aggregationRule",
        "ClusterRole.rules",
        "PersistentVolumeSpec.nodeAffinity",
        "PodSpec.imagePullSecrets",
        "PodSpec.readinessGates",
    }
)
# The server chooses these once and keeps them, or clears them itself, so it does no harm if the provider keeps them.
_SETTLED_BY_SERVER = frozenset(
    {
        "DeploymentStrategy.rollingUpdate",
        "PersistentVolumeClaimSpec.volumeName",
        "ServicePort.nodePort",
        "ServiceSpec.clusterIPs",
        "ServiceSpec.externalTrafficPolicy",
        "ServiceSpec.healthCheckNodePort",
        "ServiceSpec.internalTrafficPolicy",
        "ServiceSpec.ipFamilies",
        "ServiceSpec.ipFamilyPolicy",
        "ServiceSpec.sessionAffinityConfig",
    }
)
# For any change to these the provider replaces the object, or sends nothing.
FROZEN = {
    "CSIDriverSpec.attachRequired",
    "DaemonSetSpec.selector",
    "DeploymentSpec.selector",
    "EndpointSlice.addressType",
    "JobSpec.backoffLimitPerIndex",
    "JobSpec.completionMode",
    "JobSpec.completions",
    "JobSpec.podFailurePolicy",
    "JobSpec.selector",
    "NodeSelectorTerm.matchFields",
    "PersistentVolumeClaimSpec.accessModes",
    "PersistentVolumeClaimSpec.selector",
    "PersistentVolumeClaimSpec.storageClassName",
    "PersistentVolumeClaimSpec.volumeMode",
    "PersistentVolumeClaimSpec.volumeName",
    "PersistentVolumeSpec.*",
    "PersistentVolumeSpec.nodeAffinity",
    "PersistentVolumeSpec.volumeMode",
    "PodDisruptionBudgetSpec.maxUnavailable",
    "PodDisruptionBudgetSpec.minAvailable",
    "PodDisruptionBudgetSpec.selector",
    "PriorityClass.preemptionPolicy",
    "PriorityClass.value",
    "ReplicationControllerSpec.template",
    "ResourceQuotaSpec.scopes",
    "RuntimeClass.handler",
    "ServiceSpec.clusterIP",
    "ServiceSpec.clusterIPs",
    "ServiceSpec.healthCheckNodePort",
    "ServiceSpec.loadBalancerClass",
    "StatefulSetSpec.podManagementPolicy",
    "StatefulSetSpec.revisionHistoryLimit",
    "StatefulSetSpec.selector",
    "StatefulSetSpec.serviceName",
    "StatefulSetSpec.volumeClaimTemplates",
    "StorageClass.allowedTopologies",
    "StorageClass.mountOptions",
    "StorageClass.parameters",
    "StorageClass.provisioner",
    "StorageClass.reclaimPolicy",
    "StorageClass.volumeBindingMode",
    "VolumeResourceRequirements.limits",
}
_EXPOSED = ("NodePort", "LoadBalancer")


class TypedEdit:
    """`body` is the new object, with the defaults that it takes to undo what the old one set."""

    def __init__(self, block: BlockType, old: Members, new: Members) -> None:
        self.snags: list[Snag] = []
        self.body = self._struct(block, old, new, ())

    def _struct(self, block: BlockType, old: Any, new: Any, path: Path) -> Any:
        """`old` or `new` is None where a block comes or goes. Its frozen fields then change too."""
        if type(old) not in (dict, type(None)) or type(new) not in (dict, type(None)):
            return new
        before, after = ({} if item is None else completed(block, item) for item in (old, new))
        self.snags += _whole_struct_snags(block.struct, before, after, path)
        result = dict(new or {})
        for key, argument in block.by_key.items():
            if key not in before and key not in after:
                continue
            here = path if key == GROUP else (*path, key)
            value = after.get(key)
            if new is not None and key not in after:
                value = self._in_place_of(argument, before[key], after, here)
            if argument.field in FROZEN:
                self._check_frozen(argument, before.get(key), value, here)
            elif argument.form == "B":
                value = self._struct(argument.block, before.get(key), value, here)
            elif argument.form == "L":
                value = self._list(argument.block, before.get(key, []), value, here)
            if value is not None and value != after.get(key):
                result[key] = value
        return None if new is None else result

    def _list(self, block: BlockType, old: Any, new: Any, path: Path) -> Any:
        if type(old) is not list or type(new) not in (list, type(None)):
            return new
        indexes = range(max(len(old), len(new or ())))
        elements = [self._struct(block, dig(old, index), dig(new, index), (*path, index)) for index in indexes]
        return new and elements[: len(new)]

    def _in_place_of(self, argument: Argument, old: Any, members: Members, path: Path) -> Any:
        """What to write for a field that was set, and is now left out."""
        default = value_of(WRITTEN_ONCE_REMOVED.get(argument.field), members)
        is_sticky = "c" in argument.flags or argument.field in _STICKY_BLOCKS or argument.field in WRITTEN_ONCE_REMOVED
        if default is None and is_sticky and not _is_left_to_server(argument, old):
            self.snags.append(Snag(path, replaces=False))
        return default

    def _check_frozen(self, argument: Argument, old: Any, new: Any, path: Path) -> None:
        if new is None and _is_left_to_server(argument, old):
            return
        default = 1 if argument.field == "JobSpec.completions" else default_of(argument.field, {})
        old, new = (default if value is None else value for value in (old, new))
        if _essence(old) != _essence(new):
            self.snags.append(Snag(path, replaces=True))


def _is_left_to_server(argument: Argument, old: Any) -> bool:
    return argument.field in _SETTLED_BY_SERVER or (argument.field == "ServiceSpec.clusterIP" and old != "None")


def _essence(value: Any) -> Any:
    """Without what is only written for the provider's sake, in the fields that are compared as a whole."""
    if type(value) is list:
        return list(map(_essence, value))
    if type(value) is not dict:
        return value
    implied = [("imagePullPolicy", value.get("imagePullPolicy")), ("volumeMode", "Filesystem"), ("namespace", "")]
    return {key: _essence(member) for key, member in value.items() if (key, member) not in implied}


def _whole_struct_snags(struct: str, old: Members, new: Members, path: Path) -> list[Snag]:
    if struct == "DaemonSetUpdateStrategy" and new.get("type") == "OnDelete" and old.get("type") != "OnDelete":
        return [] if "rollingUpdate" in new else [Snag((*path, "rollingUpdate"), False)]
    if not old or not new:
        return []
    if struct == "ObjectMeta" and len(path) > 1:
        return [Snag((*path, key), True) for key in ("name", "namespace") if old.get(key) != new.get(key)]
    if struct == "APIServiceSpec" and ("service" in old) != ("service" in new):
        return [Snag((*path, "service"), True)]
    if struct == "PersistentVolumeClaim" and shrinks(old, new):
        return [Snag((*path, *CLAIM_SIZE), True)]
    if struct == "ServiceSpec" and old.get("type") in _EXPOSED and new.get("type") in _EXPOSED:
        return [Snag((*path, "ports", index, "nodePort"), False) for index in _misplaced_node_ports(old, new)]
    return []


def _misplaced_node_ports(old: Members, new: Members) -> list[int]:
    """The ports that would take over the node port of another, which stood at their position."""
    before, after = old.get("ports"), new.get("ports")
    if type(before) is not list or type(after) is not list:
        return []
    old_names, new_names = ([dig(port, "name") for port in ports] for ports in (before, after))
    return [
        index
        for index, (was, now) in enumerate(zip(old_names, new_names, strict=False))
        if was != now and not dig(after, index, "nodePort") and (was in new_names or now in old_names)
    ]
