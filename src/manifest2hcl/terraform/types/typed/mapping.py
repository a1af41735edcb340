"""Which argument of a typed resource holds which field, read from mapping.txt only as far as the input needs.

The file has a line `API-VERSION KIND RESOURCE-TYPE BLOCK TIMEOUT...` for each kind, a blank line, and then a line
`BLOCK FIELD:ARGUMENT:FLAGS[:BLOCK]...` for each block, with the arguments in the order in which they are written.
A BLOCK is named after its struct. The FIELD `*` is a block that only groups fields of the struct around it.

The first flag is the form: B a block, L a list of blocks, s text, n a number, b a boolean, p a number or text, l a
list, m a map, o a file mode, x bytes. The others: ! required, 1 at most one element, u a set, c the provider keeps
the last value when it is left out, ? the server takes the zero value for none, + needs version 3 of the provider.
"""

import os
from functools import cache
from typing import NamedTuple

GROUP = "*"
# Types whose name is not that of today's type without `_v1`, or None if no current type has their arguments.
_OTHER_NAMES = {
    "kubernetes_daemonset": "kubernetes_daemon_set_v1",
    "kubernetes_default_service_account": "kubernetes_service_account_v1",
    "kubernetes_default_service_account_v1": "kubernetes_service_account_v1",
    "kubernetes_horizontal_pod_autoscaler_v2beta2": "kubernetes_horizontal_pod_autoscaler_v2",
    "kubernetes_ingress": None,
}
# Deprecated types that send an API version which is no longer served.
_OLD_VERSIONS = {
    "kubernetes_cron_job": "batch/v1beta1",
    "kubernetes_csi_driver": "storage.k8s.io/v1beta1",
    "kubernetes_horizontal_pod_autoscaler_v2beta2": "autoscaling/v2beta2",
    "kubernetes_pod_disruption_budget": "policy/v1beta1",
}


class TypedKind(NamedTuple):
    api_version: str
    kind: str
    resource_type: str
    block_id: str
    timeouts: tuple[str, ...]

    @property
    def block(self) -> "BlockType":
        return block_type(self.block_id)


class Argument:
    __slots__ = ("block_id", "field", "flags", "form", "key", "name")

    def __init__(self, struct: str, key: str, name: str, flags: str, block_id: str = "") -> None:
        self.key = key
        self.name = name
        self.form, self.flags = flags[0], flags[1:]
        self.block_id = block_id
        # How the hand-kept tables name it: `Container.image`.
        self.field = f"{struct}.{key}"

    @property
    def block(self) -> "BlockType":
        return block_type(self.block_id)


class BlockType:
    def __init__(self, block_id: str, entries: list[str]) -> None:
        self.struct = block_id.partition("#")[0]
        arguments = [Argument(self.struct, *entry.split(":")) for entry in entries]
        self.by_key = {argument.key: argument for argument in arguments}
        self.by_name = {argument.name: argument for argument in arguments}


@cache
def _sections() -> list[str]:
    with open(os.path.join(os.path.dirname(__file__), "mapping.txt"), encoding="utf-8") as file:
        return file.read().split("\n\n")


@cache
def typed_kinds() -> dict[tuple[str, str], TypedKind]:
    """By API version and kind."""
    rows = (line.split() for line in _sections()[0].splitlines()[1:])
    return {(row[0], row[1]): TypedKind(row[0], row[1], row[2], row[3], tuple(row[4:])) for row in rows}


@cache
def kind_named(resource_type: str, *, has_metrics: bool = False) -> TypedKind | None:
    """What a resource type holds, be it a deprecated one. The old autoscaler's version goes by its arguments."""
    names = (_OTHER_NAMES.get(resource_type, resource_type), f"{resource_type}_v{2 if has_metrics else 1}")
    known = next((known for known in typed_kinds().values() if names[0] and known.resource_type in names), None)
    return known and known._replace(api_version=_OLD_VERSIONS.get(resource_type, known.api_version))


@cache
def block_type(block_id: str) -> BlockType:
    blocks = "\n" + _sections()[1]
    start = blocks.index(f"\n{block_id} ") + 1
    return BlockType(block_id, blocks[start : blocks.index("\n", start)].split()[1:])
