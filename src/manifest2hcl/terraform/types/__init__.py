"""The resource types that can hold an object. Nothing outside this package tests a type's name."""

from manifest2hcl.settings.model import Settings
from manifest2hcl.terraform.types.base import ResourceType
from manifest2hcl.terraform.types.kubectl import KubectlManifest
from manifest2hcl.terraform.types.manifest import KubernetesManifest
from manifest2hcl.terraform.types.typed import TypedResource

MANIFEST = KubernetesManifest()
TYPED = TypedResource()
KUBECTL = KubectlManifest()
BY_OPTION: dict[str, ResourceType] = {known.option: known for known in (MANIFEST, TYPED, KUBECTL)}


def type_named(block_type: str) -> ResourceType | None:
    return next((known for known in (MANIFEST, KUBECTL, TYPED) if known.is_named(block_type)), None)


def cluster_alias(block_type: str, settings: Settings) -> str:
    """What the provider of such a block calls the cluster of these settings."""
    known = type_named(block_type)
    reference = known.provider_alias(settings) if known else None
    return reference.partition(".")[2] if reference else settings.cluster
