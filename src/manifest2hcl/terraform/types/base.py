"""What every resource type can say about an object."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path
from manifest2hcl.hcl.syntax import ReadBlock
from manifest2hcl.hcl.writer import Block, Body
from manifest2hcl.kube.catalog import KindFacts
from manifest2hcl.settings.model import Settings
from manifest2hcl.terraform.blocks import KUBERNETES
from manifest2hcl.terraform.subject import Subject


class Sharing(NamedTuple):
    """Who owns the fields of an object, in the server's eyes."""

    # Set if it is not the type's own.
    field_manager: str | None = None
    # Whether an earlier manager may own some too.
    is_shared: bool = False


class Declaration(NamedTuple):
    """What a type makes of an object."""

    # The block's content, without `provider`, `count`, `timeouts`, `lifecycle` and `depends_on`. It is made as it is
    # written, so that the processes share the work and hold one body at a time.
    body: Callable[[], Body]
    # Comments that say why the block has a workaround.
    notes: Sequence[str] = ()
    findings: Sequence[Finding] = ()
    lifecycle: Mapping[str, Any] = {}
    remembered: Mapping[str, Any] = {}
    timed_actions: Sequence[str] = ("create",)
    # The provider's source and its least version.
    requirement: tuple[str, str] = KUBERNETES
    postconditions: Sequence[Block] = ()


class Draft(ABC):
    """An object as one type would hold it. Making one changes nothing, since the type is yet to be chosen."""

    # The block's first label.
    block_type: str
    # Why it cannot carry the object exactly. `--ignore` accepts any but `rules.CANNOT_CARRY`.
    obstacles: Sequence[Finding] = ()
    # What it would get wrong of the edit since the old output.
    edit_problems: Sequence[Finding] = ()
    # Whether its create takes a live object over, so that it needs no import.
    adopts_on_create = False
    # Whether the provider replaces the object when a field changes that cannot.
    replaces_by_itself = False
    # Whether it needs create_before_destroy, under which such a replacement fails and deletes nothing.
    needs_guard = False

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        # The object as it is written, which may be a copy.
        self.members = subject.manifest.body

    @abstractmethod
    def declare(self, sharing: Sharing) -> Declaration:
        """Work round the provider, once this type has been chosen. That may change the object."""

    @abstractmethod
    def path_in_block(self, path: Path) -> Path:
        """Where the block has a field of the object, or the nearest thing that holds it."""

    @abstractmethod
    def content_at(self, address: str) -> Expression:
        """What holds the data of a ConfigMap or Secret, and is known while planning."""

    def import_target(self) -> dict[str, Any]:
        """The `id` or `identity` of an import block."""
        return {}


class ResourceType(ABC):
    # What --resource calls it.
    option: str
    provider = "kubernetes"
    # The attribute that holds the whole object, if one does.
    object_attribute: str | None = None
    # Whether that is a value, in which a null is left out, and which the server must send back as it is.
    takes_value = False
    # Whether it passes over the keys that the server adds to a map.
    accepts_additions = False
    # The field manager of its server-side applies. None if it writes in another way.
    field_manager: str | None = None
    # Where the resource shows its object's uid, if it does.
    uid_attribute: str | None = None
    # Where it shows the name, which is known while planning.
    name_attribute: str
    # Whether it asks the cluster about a kind while it plans.
    plans_online = False
    # Whether its plans print the values of a Secret.
    prints_secrets = False
    # Whether its own wait fails the apply when a Job or a Pod does.
    notices_failure = False

    @abstractmethod
    def is_named(self, block_type: str) -> bool:
        """Whether a block with this first label is of this type."""

    def provider_alias(self, settings: Settings) -> str | None:
        return settings.provider

    def has_kind(self, manifest: Manifest) -> bool:
        return True

    @abstractmethod
    def draft(self, subject: Subject) -> Draft: ...

    @abstractmethod
    def read(self, block_type: str, values: Mapping[str, Any]) -> dict[str, Any] | None:
        """The object in a block, or in the values that a state holds for one. None if that cannot be told."""

    def read_block(self, block: ReadBlock) -> dict[str, Any] | None:
        """The object in a block, whose comments may say more than its values do."""
        return self.read(block.labels[0], block.values())

    def manager_in(self, values: Mapping[str, Any]) -> str | None:
        """The field manager of an existing block."""
        return self.field_manager

    def lost_in_plan(self, old: Manifest, new: Manifest, planned: Mapping[str, Any], facts: KindFacts) -> Path | None:
        """Where the planned values of an update are not what the new object says."""
        return None
