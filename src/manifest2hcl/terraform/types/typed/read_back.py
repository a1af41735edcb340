"""The object that the arguments of a typed resource stand for.

`values` has the form of a resource's values in a state: each nested block is in a list, under its type.
"""

import re
from typing import Any

from manifest2hcl.core.expressions import UNSET_IN_PLAN, Expression, arguments_of
from manifest2hcl.core.values import Members, dig, mapping_at, same, without
from manifest2hcl.hcl.calls import base64_of, call
from manifest2hcl.kube.pod_parts import containers_in
from manifest2hcl.terraform.types.typed.mapping import GROUP, Argument, BlockType, TypedKind
from manifest2hcl.terraform.types.typed.unsupported import NOTHING_IF_EMPTY, ZERO_IS_UNSET
from manifest2hcl.terraform.types.typed.written_defaults import ALWAYS_WRITTEN, WRITTEN_ONCE_REMOVED, value_of

# What the provider sends for an argument that is left out, where the server would choose otherwise or refuse.
_PROVIDER_DEFAULTS: dict[str, Members] = {
    "HTTPIngressPath": {"pathType": "ImplementationSpecific"},
    "JobSpec": {"completions": 1},
    "SeccompProfile": {"type": "Unconfined"},
    "StatefulSetSpec": {"revisionHistoryLimit": 0},
    "StorageClass": {"allowVolumeExpansion": True},
    "Subject": {"namespace": "default"},
    "TopologySpreadConstraint": {"maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"},
}
# A state holds these whether or not anyone wrote them, and each means the same as no value.
_IMPLIED = {
    "allowPrivilegeEscalation": True,
    "divisor": "1",
    "enableServiceLinks": True,
    "immutable": False,
    "manualSelector": False,
    "mountPropagation": "None",
    "optional": False,
    "privileged": False,
    "readOnlyRootFilesystem": False,
    "shareProcessNamespace": False,
}
# A plan has these blocks as unknown if they are left out. Any other is unknown since a `dynamic` block makes it.
_COMPUTED_BLOCKS = (
    "Container.resources",
    "DaemonSetSpec.updateStrategy",
    "DaemonSetUpdateStrategy.rollingUpdate",
    "DeploymentSpec.strategy",
    "DeploymentStrategy.rollingUpdate",
    "AutoscalerSpecV2.behavior",
    "JobSpec.selector",
    "PersistentVolumeSpec.claimRef",
    "PersistentVolumeSpec.nodeAffinity",
    "PodSpec.imagePullSecrets",
    "PodSpec.readinessGates",
    "ServiceSpec.sessionAffinityConfig",
    "SessionAffinityConfig.clientIP",
    "StatefulSetSpec.persistentVolumeClaimRetentionPolicy",
)
# Other tools ask for these, although the server has a default.
_KEPT = ("NetworkPolicySpec.podSelector", "RoleRef.apiGroup", "CSIDriver.spec")


def as_written(known: TypedKind, values: Members) -> Members:
    """The object, with all that was written only for the provider's sake."""
    metadata = dig(values, "metadata", 0)
    # A state or a plan lists every argument, set or not.
    is_state = "id" in values or (type(metadata) is dict and None in metadata.values())
    members: Members = _members(known.block, values, is_state)
    labels = dig(members, "metadata", "labels")
    if is_state and known.kind == "Job" and labels and labels == dig(members, "spec", "template", "metadata", "labels"):
        del members["metadata"]["labels"]  # The server gives a Job without labels those of its template.
    return {"apiVersion": known.api_version, "kind": known.kind} | members


def lean(known: TypedKind, body: Members) -> Members:
    """Without the fields that hold what the server would put there."""
    members: Members = _lean(known.block, body)
    return members


def as_meant(known: TypedKind, values: Members) -> Members:
    """The object as one would write it in YAML."""
    body = lean(known, as_written(known, values))
    if type(body.get("metadata")) is dict and "namespace" in known.block.by_key["metadata"].block.by_key:
        body["metadata"].setdefault("namespace", "default")
    job = body.get("spec") if known.kind == "Job" else dig(body, "spec", "jobTemplate", "spec")
    if type(pod := dig(job, "template", "spec")) is dict:
        pod.setdefault("restartPolicy", "Never")  # The provider's default in a Job.
    return body


def _members(block: BlockType, values: Any, is_state: bool) -> Any:
    if type(values) is not dict:
        return {} if values is None else values
    members: Members = {}
    for name, argument in block.by_name.items():
        value = values.get(name)
        if value is None or value == [] or (is_state and _is_unset(argument, value, values)):
            continue
        if value is UNSET_IN_PLAN and _is_computed(argument, values):
            continue
        if argument.form in "BL" and type(value) is dict:
            value = [value]  # JSON syntax needs no list around a block.
        if argument.form not in "BL":
            members[argument.key] = _value(argument, value)
        elif type(value) is not list:
            members[argument.key] = value
        elif argument.form == "L":
            members[argument.key] = [_members(argument.block, element, is_state) for element in value]
        elif argument.key == GROUP and type(value[0]) is dict:
            members |= _members(argument.block, value[0], is_state)
        else:
            members[argument.key] = _members(argument.block, value[0], is_state)
    if block.struct == "PodSpec":
        _settle_non_root(members)
    if not is_state:
        members |= {key: value for key, value in _provider_defaults(block, members).items() if key not in members}
    return members


def _is_computed(argument: Argument, values: Members) -> bool:
    if argument.field == "ClusterRole.rules":
        return bool(values.get("aggregation_rule"))
    return argument.form not in "BL" or argument.field in _COMPUTED_BLOCKS


def _provider_defaults(block: BlockType, members: Members) -> Members:
    """Without those that the server would arrive at too."""
    if block.struct == "JobSpec" and members.get("parallelism", 1) == 1:
        return {}
    if block.struct == "Subject" and members.get("kind") != "ServiceAccount":
        return {}
    return _PROVIDER_DEFAULTS.get(block.struct, {})


def _is_unset(argument: Argument, value: Any, values: Members) -> bool:
    if value == "" or value == {} or same(_IMPLIED.get(argument.key), value):
        return True
    if argument.field in ("JobSpec.backoffLimitPerIndex", "JobSpec.maxFailedIndexes"):
        return values.get("completion_mode") != "Indexed"
    if argument.field == "JobSpec.selector":
        return not values.get("manual_selector")
    if argument.field == "ServiceSpec.allocateLoadBalancerNodePorts":
        return values.get("type") != "LoadBalancer"
    if argument.field == "StatefulSetSpec.revisionHistoryLimit":
        return False
    return not value and ("?" in argument.flags or argument.field in ZERO_IS_UNSET)


def _value(argument: Argument, value: Any) -> Any:
    if type(value) is Expression:
        if argument.form == "x":
            return (arguments_of(value, "base64decode") or [call("base64encode", value)])[0]
        if argument.form == "o":
            return (arguments_of(value, "format") or [call("parseint", value, 8)])[-1]
        return value
    if argument.form in "np" and type(value) is str and re.fullmatch(r"-?\d{1,19}", value, re.ASCII):
        return int(value)
    if argument.form == "o" and re.fullmatch(r"[0-7]{1,6}", str(value)):
        return int(str(value), 8)
    if argument.form == "x" and type(value) is str:
        return base64_of(value)
    if argument.form == "b" and value in ("true", "false"):
        return value == "true"
    if argument.form == "m" and type(value) is dict:
        return {key: _text(member) for key, member in value.items() if member is not None}
    if argument.form == "l" and type(value) is list and argument.key != "supplementalGroups":
        is_codes = argument.field == "PodFailurePolicyOnExitCodesRequirement.values"
        return value if is_codes else ["" if element is None else _text(element) for element in value]
    return _text(value) if argument.form == "s" else value


def _text(value: Any) -> Any:
    """Terraform turns a number or a boolean into text where text is wanted."""
    return str(value).lower() if type(value) in (bool, int, float) else value


def _lean(block: BlockType, members: Any) -> Any:
    if type(members) is not dict:
        return members
    kept = dict(members)
    for key, value in members.items():
        argument = block.by_key.get(key)
        if argument and argument.form == "B":
            kept[key] = _lean(argument.block, value)
        elif argument and argument.form == "L" and type(value) is list:
            kept[key] = [_lean(argument.block, element) for element in value]
    if block.struct == "StatefulSetUpdateStrategy":
        return {} if kept == {"type": "RollingUpdate", "rollingUpdate": {}} else kept
    for key in list(kept):
        if key in block.by_key and _is_usual(block.by_key[key], kept):
            del kept[key]
    return kept


def _is_usual(argument: Argument, members: Members) -> bool:
    value = members[argument.key]
    if argument.field in _KEPT:
        return False
    if (value == "" and "?" in argument.flags) or (value == {} and argument.field in NOTHING_IF_EMPTY):
        return True
    default = ALWAYS_WRITTEN.get(argument.field)
    if default is None and argument.key != "replicas":
        default = WRITTEN_ONCE_REMOVED.get(argument.field)
    return default is not None and same(value_of(default, without(members, argument.key)), value)


def _settle_non_root(spec: Members) -> None:
    """A container's security context always has runAsNonRoot, which is false unless it is written."""
    if dig(spec, "securityContext", "runAsNonRoot"):
        for _, container in containers_in(spec):
            mapping_at(container, "securityContext").setdefault("runAsNonRoot", False)
