"""An object, with all that is known of it before its resource type is chosen."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Identity, Manifest
from manifest2hcl.core.values import Path
from manifest2hcl.kube.catalog import KindFacts
from manifest2hcl.kube.helm import Hook
from manifest2hcl.kube.kinds import JOB, RUNNING_KINDS, traits_of
from manifest2hcl.settings.model import ObjectSettings, Settings
from manifest2hcl.terraform.memory import OldResource
from manifest2hcl.terraform.remembered import Remembered

_AUTOSCALERS = ("HorizontalPodAutoscaler.autoscaling", "ScaledObject.keda.sh")


class Peers:
    """The objects that the conversions of a module put into one cluster."""

    def __init__(self, members: Sequence[tuple[Manifest, Identity, Bundle]]) -> None:
        self.by_identity = {identity: manifest for manifest, identity, _ in members}
        self.autoscaled = {
            (target.get("kind", "Deployment"), identity.namespace, target.get("name"))
            for manifest, identity, _ in members
            if manifest.group_kind in _AUTOSCALERS
            and (target := manifest.mapping("spec", "scaleTargetRef"))
            and all(isinstance(value, str | None) for value in target.values())
        }
        crds = {manifest: bundle.catalog.of(manifest).crd for manifest, _, bundle in members}
        self.crd_of = {
            instance: self.by_identity[crd.identity._replace(namespace="")]
            for instance, crd in crds.items()
            if crd and crd.identity._replace(namespace="") in self.by_identity
        }
        self.crds_in_use = set(self.crd_of.values())


class Subject(NamedTuple):
    manifest: Manifest
    identity: Identity
    # The name of its resource, unless an earlier API version has had that.
    name: str
    bundle: Bundle
    peers: Peers
    rules: Sequence[ObjectSettings]
    old: OldResource | None
    # What the passes found that kubernetes_manifest would lose, with their edits yet to be made.
    losses: Sequence[Finding]
    hook: Hook | None
    # Whether a live object is to be taken over.
    is_adopted: bool
    # Whether its chart asks never to delete it, and the settings do not object.
    is_kept: bool

    def __hash__(self) -> int:
        return id(self)

    def __eq__(self, other: object) -> bool:
        return self is other

    @property
    def settings(self) -> Settings:
        return self.bundle.settings

    @property
    def facts(self) -> KindFacts:
        return self.bundle.catalog.of(self.manifest)

    @property
    def remembered(self) -> Remembered:
        return self.old.remembered if self.old else {}

    @property
    def is_run(self) -> bool:
        """Whether it is a hook that is waited for, and made anew each time."""
        return self.hook is not None and self.manifest.group_kind in RUNNING_KINDS

    @property
    def ends_at_upgrade(self) -> bool:
        """Whether it is a Job, and no hook, that its chart has only in an install."""
        return self.manifest.document.source.is_install_only and self.manifest.group_kind == JOB and not self.hook

    @property
    def is_created_once(self) -> bool:
        """Helm never updates an install hook. An import needs an update to complete it."""
        is_install_hook = self.hook is not None and self.hook.occasions == {"install"} and not self.is_run
        awaits_import = self.old and self.old.has_import and (self.old.formers or self.remembered.get("returned"))
        return is_install_hook and not self.is_adopted and not awaits_import

    @property
    def edited(self) -> OldResource | None:
        """Its old resource, if an apply will edit the object that this holds."""
        return self.old if self.old and self.old.address and not (self.is_run or self.is_created_once) else None

    @property
    def asked_types(self) -> tuple[str, ...]:
        return next((entry.resource for entry in reversed(self.rules) if entry.resource), ("manifest",))

    @property
    def is_retained(self) -> bool:
        choices = [entry.retain for entry in self.rules if entry.retain is not None]
        return choices[-1] if choices else self.is_kept and "kubectl" in self.asked_types

    @property
    def is_autoscaled(self) -> bool:
        return self.identity[1:] in self.peers.autoscaled

    @property
    def wait(self) -> Mapping[str, Any]:
        """What the settings ask to wait for, as far as this object can ever get there."""
        waits = [entry.wait for entry in self.rules if entry.wait]
        if waits and "rollout" in waits[-1] and not self._rolls_out():
            waits = [wait for wait in waits if "rollout" not in wait]
        return waits[-1] if waits else {}

    @property
    def given_computed_fields(self) -> list[Path]:
        return [
            path for entry in self.rules for item in entry.computed_fields for path in item.spread(self.manifest.body)
        ]

    @property
    def given_dependencies(self) -> list[str]:
        """The Terraform addresses that the settings name."""
        return [item for entry in self.rules for item in entry.depends_on if isinstance(item, str)]

    def forces_conflicts(self, *, by_default: bool) -> bool:
        choices = [entry.force_conflicts for entry in self.rules if entry.force_conflicts is not None]
        return choices[-1] if choices else by_default

    def is_imported_as(self, block_type: str) -> bool:
        """Whether a block of this type may have to take a live object over."""
        return self.is_adopted or (self.old is not None and self.old.block_type != block_type)

    def _rolls_out(self) -> bool:
        manifest = self.manifest
        is_held = manifest.get("spec", "paused") or manifest.get("spec", "updateStrategy", "type") == "OnDelete"
        return (traits_of(manifest.group_kind).rolls_out and not is_held) or manifest.kind == "ReplicationController"


def of_kind(subjects: Iterable[Subject], *group_kinds: str) -> list[Subject]:
    return [subject for subject in subjects if subject.manifest.group_kind in group_kinds]
