"""What the decide stage is given, and what it gives."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Identity
from manifest2hcl.terraform.blocks import READ_TYPE, TRIGGER_TYPE, Placed
from manifest2hcl.terraform.memory import Memory, OldResource, State
from manifest2hcl.terraform.remembered import Remembered
from manifest2hcl.terraform.subject import Subject
from manifest2hcl.terraform.types.base import Declaration, Draft, ResourceType


class Conversion(NamedTuple):
    bundle: Bundle
    # What the passes found that kubernetes_manifest would lose.
    losses: Sequence[Finding] = ()
    memory: Memory = Memory()
    # What --state says is held already, here or elsewhere.
    state: State | None = None
    # The same objects from a second rendering, if a chart makes random values.
    again: Bundle | None = None


class Placement(NamedTuple):
    """The type and the address of an object's resource."""

    subject: Subject
    type: ResourceType
    draft: Draft
    name: str

    @property
    def address(self) -> str:
        return f"{self.draft.block_type}.{self.name}"

    @property
    def is_checked(self) -> bool:
        """Whether a data source has to tell if this hook has failed."""
        return self.subject.is_run and not self.type.notices_failure

    @property
    def last_address(self) -> str:
        """What to depend on."""
        return f"data.{READ_TYPE}.{self.name}_ended" if self.is_checked else self.address

    @property
    def trigger_address(self) -> str:
        # With --eject it has another value, which at the old address would replace the object.
        return (
            f"{TRIGGER_TYPE}.{self.subject.name}_content"
            if self.subject.settings.eject
            else f"{TRIGGER_TYPE}.{self.name}"
        )


class Resource(NamedTuple):
    placement: Placement
    declaration: Declaration
    field_manager: str | None
    notes: Sequence[str]
    remembered: Remembered
    lifecycle: Mapping[str, Any]
    depends_on: Sequence[str]
    # What replaces the object whenever it changes.
    trigger: Any
    # For a hook: the code that says whether it runs now. Empty if it always exists.
    condition: str
    # The object that it replaces under a new name.
    succeeds: OldResource | None
    # With --eject, the resources whose names it refers to.
    references: Mapping[Identity, Placement]

    @property
    def is_triggered(self) -> bool:
        """Whether the edit since the old output replaces the object."""
        old = self.placement.subject.old
        return old is not None and None not in (old.trigger, self.trigger) and old.trigger != self.trigger


class HookedRelease(NamedTuple):
    """The objects of one chart, if it has hooks to run."""

    name: str
    subjects: Sequence[Subject]
    digest: str
    # If the release may be live already: the objects that tell, and what a state's first apply then counts as.
    witnesses: Sequence[Subject] = ()
    event_if_live: str = ""
    # Whether a state's first apply may have been a takeover. It counts as one until the release changes.
    may_be_taken_over: bool = False

    @property
    def address(self) -> str:
        return f"{TRIGGER_TYPE}.release_{self.name}"


class Part(NamedTuple):
    """What one conversion adds to the module."""

    conversion: Conversion
    resources: Sequence[Resource]
    releases: Sequence[HookedRelease]
    # Variables and the look-ups of owners, and then the patches of outside objects.
    opening: Sequence[Placed]
    closing: Sequence[Placed]
    # The old resources whose objects are not in the input, or have left it earlier.
    leaving: Sequence[OldResource]
    # The helm_release resources that it takes over from.
    helm_addresses: Sequence[str]
    findings: Sequence[Finding]


class Module(NamedTuple):
    parts: Sequence[Part]
    # What to apply with -target before Terraform can plan the rest.
    first_step: Sequence[str]
    # Of the objects that have left, those that live on without Terraform.
    released: Collection[OldResource]
