"""One Terraform resource for each object."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Identity, Manifest
from manifest2hcl.hcl.syntax import ReadBlock
from manifest2hcl.settings.model import ObjectSettings, Settings
from manifest2hcl.terraform.resource_names import resource_names

if TYPE_CHECKING:
    from manifest2hcl.terraform.types.base import ResourceType
    from manifest2hcl.terraform.types.typed.draft import Draft

_AUTOSCALERS = ("HorizontalPodAutoscaler.autoscaling", "ScaledObject.keda.sh")
_NOTHING: Mapping[str, Any] = {}


class OldResource:
    """A resource of the output that is being replaced, or of a state."""

    # Addresses that it has replaced, which `removed` blocks let go of.
    handed_over_from: tuple[str, ...] = ()
    has_import = False

    def __init__(
        self, file: str, address: str, block: ReadBlock, type: "ResourceType", body: dict[str, Any], identity: Identity
    ) -> None:
        self.file = file
        self.address = address
        self.block = block
        self.type = type
        # The object that it holds, with whatever workarounds it was written with.
        self.body = body
        self.identity = identity

    def __str__(self) -> str:
        return "/".join(filter(None, self.identity[1:]))

    def note(self, opening: str) -> str | None:
        """The comment above it that starts with these words. That is how a run tells later ones what it decided."""
        return next((comment for comment in self.block.comments if comment.startswith(opening)), None)


class Move(NamedTuple):
    old: str
    new: str


class Resource:
    # Chosen once, before anything refers to the address.
    type: "ResourceType"

    def __init__(self, manifest: Manifest, name: str, siblings: "Resources") -> None:
        # An attribute that is first set later would give each resource a dict of its own, which is twice the size.
        self.manifest = manifest
        self.name = name
        self.siblings = siblings
        self.identity: Identity = siblings.bundle.identity_of(manifest)
        self.per_object: Sequence[ObjectSettings] = siblings.bundle.settings_for(manifest)
        # Dicts serve as ordered sets.
        self.depends_on: dict[Resource, None] = {}
        # Owners, on which it depends through their uids.
        self.owners: tuple[Resource, ...] = ()
        self.previous: OldResource | None = None
        # The resource of another object, which this one replaces under a new name.
        self.succeeds: OldResource | None = None
        # The ConfigMaps, Secrets and account of its pods.
        self.uses: Sequence[Resource] = ()
        # What the passes found that kubernetes_manifest would lose, with their edits yet to be made.
        self.losses: Sequence[Finding] = ()
        # Comments that say why the block has a workaround.
        self.notes: tuple[str, ...] = ()
        self.computed_fields: tuple[str, ...] = ()
        # Set if it is not the type's own.
        self.field_manager: str | None = None
        self.needs_force = False
        self.default_wait: Mapping[str, Any] = _NOTHING
        self.lifecycle: Mapping[str, Any] = _NOTHING
        # What replaces the object whenever it changes.
        self.replace_trigger: Any = None
        self.moves: tuple[Move, ...] = ()
        self.handed_over_from: tuple[str, ...] = ()
        self.has_import = False
        # What a typed resource worked out to see whether the object fits.
        self.draft: Draft | None = None
        self._is_needed = False

    @property
    def settings(self) -> Settings:
        return self.siblings.bundle.settings

    @property
    def address(self) -> str:
        return f"{self.type.name_for(self)}.{self.name}"

    @property
    def is_retained(self) -> bool:
        return any(entry.retain for entry in self.per_object)

    @property
    def is_autoscaled(self) -> bool:
        return self.identity[1:] in self.siblings.autoscaled

    @property
    def forces_conflicts(self) -> bool:
        choices = [entry.force_conflicts for entry in self.per_object if entry.force_conflicts is not None]
        return choices[-1] if choices else self.needs_force

    @property
    def wait(self) -> Mapping[str, Any]:
        return next((entry.wait for entry in reversed(self.per_object) if entry.wait), self.default_wait)

    @property
    def given_computed_fields(self) -> list[str]:
        return [path for entry in self.per_object for path in entry.computed_fields]

    @property
    def given_dependencies(self) -> list[str]:
        """The Terraform addresses that the settings name."""
        return [item for entry in self.per_object for item in entry.depends_on if isinstance(item, str)]

    def is_imported_as(self, block_type: str) -> bool:
        """Whether a block of this type would have to take a live object over."""
        return self.previous.block.labels[0] != block_type if self.previous else self.settings.adopt

    def prerequisites(self) -> Iterator["Resource"]:
        """Everything that must exist before it, however indirectly."""
        seen, queue = set(), [self]
        while queue:
            current = queue.pop()
            for other in (*current.depends_on, *current.owners):
                if other not in seen:
                    seen.add(other)
                    queue.append(other)
                    yield other

    def follow(self, other: "Resource", *, as_owner: bool = False) -> bool:
        """Depend on `other`, unless that would close a cycle."""
        if other is self or (self._is_needed and self in other.prerequisites()):
            return False
        other._is_needed = True
        if as_owner:
            self.owners += (other,)
        else:
            self.depends_on[other] = None
        return True


class Resources(list[Resource]):
    """Those of one conversion."""

    def __init__(self, bundle: Bundle, losses: Sequence[Finding] = (), state: Sequence[OldResource] = ()) -> None:
        self.bundle = bundle
        # What --state says is held already, here or elsewhere.
        self.state = state
        names = resource_names(bundle)
        super().__init__(Resource(manifest, name, self) for manifest, name in zip(bundle, names, strict=True))
        self.by_identity = {resource.identity: resource for resource in self}
        self.autoscaled = {
            (target.get("kind", "Deployment"), resource.identity.namespace, target.get("name"))
            for resource in self
            if resource.manifest.group_kind in _AUTOSCALERS
            and (target := resource.manifest.mapping("spec", "scaleTargetRef"))
            and all(isinstance(value, str | None) for value in target.values())
        }
        by_manifest: dict[Manifest | None, list[Finding]] = {}
        for loss in losses:
            by_manifest.setdefault(loss.manifest, []).append(loss)
        for resource in self if losses else ():
            resource.losses = by_manifest.get(resource.manifest, ())

    def crd_of(self, instance: Resource) -> Resource | None:
        """Its CRD, if that is one of these resources."""
        crd = self.bundle.catalog.of(instance.manifest).crd
        return self.by_identity.get(self.bundle.identity_of(crd)) if crd else None
