"""One Terraform resource for each object."""

from collections.abc import Iterator
from typing import Any

from manifest2hcl.bundle import Bundle
from manifest2hcl.core.model import Identity, Manifest
from manifest2hcl.terraform.names import resource_names

MANIFEST = "kubernetes_manifest"
SECRET = "kubernetes_secret_v1"
KUBECTL = "kubectl_manifest"


class Resource:
    def __init__(self, manifest: Manifest, name: str, bundle: Bundle) -> None:
        self.manifest = manifest
        self.name = name
        self.identity: Identity = bundle.identity_of(manifest)
        self.per_object = [item for item in bundle.settings.per_object if bundle.matches(item.select, manifest)]
        self.retained = any(entry.retain for entry in self.per_object)
        self.type = MANIFEST
        if self.retained or bundle.settings.resource[:1] == ("kubectl",):
            self.type = KUBECTL
        elif manifest.group_kind == "Secret" and bundle.settings.secrets == "typed":
            self.type = SECRET
        # Dicts serve as ordered sets.
        self.depends_on: dict[Resource, None] = {}
        # Owners, on which it depends through their uids.
        self.refers_to: dict[Resource, None] = {}
        self.computed_fields: tuple[str, ...] = ()
        self.force_conflicts = bundle.settings.adopt
        self.wait: dict[str, Any] | None = None
        self.moves: tuple[tuple[str, str], ...] = ()

    @property
    def address(self) -> str:
        return f"{self.type}.{self.name}"

    @property
    def given_dependencies(self) -> list[str]:
        """The Terraform addresses that the settings name."""
        return [item for entry in self.per_object for item in entry.depends_on if isinstance(item, str)]

    def prerequisites(self) -> Iterator["Resource"]:
        """Everything that must exist before it, however indirectly."""
        seen, queue = set(), [self]
        while queue:
            current = queue.pop()
            for other in (*current.depends_on, *current.refers_to):
                if other not in seen:
                    seen.add(other)
                    queue.append(other)
                    yield other

    def follow(self, other: "Resource") -> bool:
        """Depend on `other`, unless that would close a cycle."""
        if other is self or self in other.prerequisites():
            return False
        self.depends_on[other] = None
        return True


class Resources(list[Resource]):
    def __init__(self, bundle: Bundle) -> None:
        names = resource_names(bundle)
        super().__init__(Resource(manifest, name, bundle) for manifest, name in zip(bundle, names, strict=True))
        self.by_identity = {resource.identity: resource for resource in self}
