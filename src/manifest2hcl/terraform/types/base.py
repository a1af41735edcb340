"""What every resource type can say about an object."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from manifest2hcl.core.findings import Finding
from manifest2hcl.hcl.syntax import ReadBlock
from manifest2hcl.hcl.writer import Body

if TYPE_CHECKING:
    from manifest2hcl.terraform.resources import Resource


class ResourceType(ABC):
    # What --resource calls it.
    option: str
    provider = "kubernetes"
    # The attribute that holds the whole object, if one does.
    object_attribute: str | None = None
    # The field manager of its server-side applies. None if it writes in another way.
    field_manager: str | None = None
    # Whether it asks the cluster about a kind while it plans.
    plans_online = False
    # Whether its create takes a live object over, so that it needs no import.
    adopts_on_create = False

    @abstractmethod
    def name_for(self, resource: "Resource") -> str:
        """The block's first label."""

    @abstractmethod
    def is_named(self, block_type: str) -> bool:
        """Whether a block with this first label is of this type."""

    @abstractmethod
    def obstacles(self, resource: "Resource") -> Iterable[Finding]:
        """Why it cannot carry the object, or the edit since `resource.previous`, exactly.

        The type is yet to be chosen, so this changes nothing. `--ignore` accepts any but `rules.CANNOT_CARRY`.
        """

    def prepare(self, resource: "Resource") -> Iterable[Finding]:
        """Work round the provider, once this type has been chosen."""
        return ()

    @abstractmethod
    def body(self, resource: "Resource") -> Body:
        """The block's content, without `provider`, `timeouts`, `lifecycle` and `depends_on`."""

    @abstractmethod
    def read(self, block_type: str, values: Mapping[str, Any]) -> dict[str, Any] | None:
        """The object in a block, or in the values that a state holds for one. None if that cannot be told."""

    def read_block(self, block: ReadBlock) -> dict[str, Any] | None:
        """The object in a block, whose comments may say more than its values do."""
        return self.read(block.labels[0], block.values())

    @abstractmethod
    def import_target(self, resource: "Resource") -> dict[str, Any] | None:
        """The `id` or `identity` of an import block. None if the object is better adopted without one."""

    def uid_attribute(self) -> str | None:
        """Where the resource shows its object's uid, if it does."""
        return None

    def manager_in(self, values: Mapping[str, Any]) -> str | None:
        """The field manager of an existing block."""
        return self.field_manager

    def timed_actions(self, resource: "Resource") -> tuple[str, ...]:
        return ("create",)

    def replaces_by_itself(self, resource: "Resource") -> bool:
        """Whether the provider replaces the object when a field changes that cannot."""
        return False

    def requirement(self, resource: "Resource") -> tuple[str, str]:
        """The provider's source and its least version."""
        return "hashicorp/kubernetes", "2.38"
