"""What the last run generated. That is not what was applied: each state may be at any earlier output."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Identity
from manifest2hcl.core.values import dig
from manifest2hcl.hcl.syntax import without_keys
from manifest2hcl.kube.helm import HOOK
from manifest2hcl.terraform.remembered import Remembered

_NO_OBJECT: dict[str, Any] = {}


class Former(NamedTuple):
    """An address under which some state may hold an object."""

    address: str
    api_version: str

    @property
    def block_type(self) -> str:
        return ["", *without_keys(self.address).split(".")][-2]


class OldResource(NamedTuple):
    """A resource of the old output or of a state, or what the old output still says of an object that has left."""

    identity: Identity
    api_version: str
    # These two are empty if the object has left.
    address: str = ""
    block_type: str = ""
    # The object, with whatever workarounds it was written with.
    body: dict[str, Any] = _NO_OBJECT
    # The block's arguments, in the form that a state has.
    values: Mapping[str, Any] = {}
    # The alias of its provider.
    cluster: str = ""
    remembered: Mapping[str, Any] = {}
    is_generated: bool = True
    # Its earlier addresses, oldest first.
    formers: tuple[Former, ...] = ()
    # The value of its trigger, and that block's addresses, with the present one last.
    trigger: Any = None
    trigger_addresses: tuple[str, ...] = ()
    has_import: bool = False
    # Whether it has left, and lives on without Terraform.
    is_released: bool = False

    def __str__(self) -> str:
        return "/".join(filter(None, self.identity[1:]))

    def __hash__(self) -> int:
        return id(self)

    def __eq__(self, other: object) -> bool:
        return self is other

    @property
    def hook_events(self) -> str:
        return str(dig(self.body, *HOOK) or "")

    @property
    def was_adopted(self) -> bool:
        return self.has_import or bool(self.remembered.get("shared"))

    @property
    def is_protected(self) -> bool:
        return bool(dig(self.values, "lifecycle", 0, "prevent_destroy"))

    @property
    def lineage(self) -> tuple[Former, ...]:
        return (*self.formers, Former(self.address, self.api_version)) if self.address else self.formers


class HelmRelease(NamedTuple):
    """A helm_release of a state."""

    address: str
    name: str
    namespace: str


class State(NamedTuple):
    resources: Sequence[OldResource] = ()
    helm_releases: Sequence[HelmRelease] = ()


class Memory(NamedTuple):
    """Of one conversion."""

    resources: Sequence[OldResource] = ()
    # Whether there was an old output at all.
    exists: bool = False
    # What --resource was, if it was given.
    asked_types: Sequence[str] = ()
    # What is remembered of each release that has hooks, by its name.
    releases: Mapping[str, Remembered] = {}
    # The addresses of the helm_release resources that it takes over from.
    helm_addresses: Sequence[str] = ()
    variable_defaults: Mapping[str, Any] = {}
    patch_addresses: Sequence[str] = ()
    # By address, the blocks whose objects cannot be told. Only a state can account for them.
    unidentified: Mapping[str, Finding] = {}
    problems: Sequence[Finding] = ()
