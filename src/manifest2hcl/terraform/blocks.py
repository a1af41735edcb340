"""Blocks on their way to a file, and the parts that several kinds of them share."""

from typing import Any, NamedTuple

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.model import Identity, Manifest
from manifest2hcl.hcl.writer import Block, Body

TRIGGER_TYPE = "terraform_data"
PATCH_TYPES = ("kubernetes_labels", "kubernetes_annotations")
# The first reads one object, and fails without it. The second gives a list, which may be empty.
READ_TYPE, LOOKUP_TYPE = "kubernetes_resource", "kubernetes_resources"
KUBERNETES = ("hashicorp/kubernetes", "2.38")


class Placed(NamedTuple):
    """A block, the object into whose file it goes, and what it needs."""

    manifest: Manifest
    block: Block
    # The provider's source and its least version.
    provider: tuple[str, str] | None = None
    # The least minor version of Terraform 1.
    terraform: int = 3


def provider_attribute(alias: str | None) -> dict[str, Any]:
    return {"provider": Expression.of(alias)} if alias else {}


def target_attributes(api_version: str, identity: Identity) -> Body:
    """How the provider's other blocks point at an existing object."""
    metadata = {"name": identity.name} | ({"namespace": identity.namespace} if identity.namespace else {})
    return [{"api_version": api_version, "kind": identity.kind}, Block("metadata", (), [metadata])]


def postcondition(condition: str, message: str) -> Block:
    return Block("postcondition", (), [{"condition": Expression.of(condition), "error_message": message}])


def lifecycle(*content: dict[str, Any] | Block) -> Block:
    return Block("lifecycle", (), content)


def live_objects(name: str) -> str:
    """The code for a list of one live object or none. `name` is that of the subject."""
    return f"data.{LOOKUP_TYPE}.{name}.objects"
