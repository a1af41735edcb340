"""The provider's typed resources, such as kubernetes_secret_v1."""

from collections.abc import Iterator, Mapping
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import joined
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import dig
from manifest2hcl.hcl.writer import Body
from manifest2hcl.terraform.resources import Resource
from manifest2hcl.terraform.types.base import ResourceType
from manifest2hcl.terraform.types.typed import secrets


class TypedResource(ResourceType):
    option = "typed"

    def name_for(self, resource: Resource) -> str:
        return secrets.SECRET

    def is_named(self, block_type: str) -> bool:
        return block_type in (secrets.SECRET, "kubernetes_secret")

    def obstacles(self, resource: Resource) -> Iterator[Finding]:
        yield from (loss._replace(rule=rules.CANNOT_CARRY) for loss in resource.losses)
        if resource.manifest.group_kind == "Secret":
            yield from secrets.obstacles(resource)
        else:
            yield Finding(rules.CANNOT_CARRY, "there is no typed resource for its kind", resource.manifest)

    def body(self, resource: Resource) -> Body:
        return secrets.secret_body(resource)

    def read(self, block_type: str, values: Mapping[str, Any]) -> dict[str, Any] | None:
        metadata = dig(values.get("metadata"), 0)
        fields = {key: values[key] for key in ("type", "immutable") if key in values}
        return {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, **fields}

    def import_target(self, resource: Resource) -> dict[str, Any]:
        _, _, namespace, name = resource.identity
        return {"id": joined(namespace, "/", name) if namespace else name}

    def uid_attribute(self) -> str:
        return "metadata[0].uid"

    def replaces_by_itself(self, resource: Resource) -> bool:
        return resource.manifest.group_kind not in ("Job.batch", "Pod")
