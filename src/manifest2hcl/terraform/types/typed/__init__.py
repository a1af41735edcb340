"""The provider's typed resources, such as kubernetes_deployment_v1.

Most runs need only Secrets from here, and the rest takes long to import.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import dig
from manifest2hcl.hcl.syntax import ReadBlock
from manifest2hcl.terraform.remembered import remembered_in
from manifest2hcl.terraform.subject import Subject
from manifest2hcl.terraform.types.base import Draft, ResourceType
from manifest2hcl.terraform.types.typed import secrets
from manifest2hcl.terraform.types.typed.inheritance import drop_inherited
from manifest2hcl.terraform.types.typed.mapping import kind_named, typed_kinds

_SECRET_TYPES = (secrets.SECRET, "kubernetes_secret")


class TypedResource(ResourceType):
    option = "typed"
    uid_attribute = "metadata[0].uid"
    name_attribute = "metadata[0].name"
    notices_failure = True

    def is_named(self, block_type: str) -> bool:
        return block_type in _SECRET_TYPES or kind_named(block_type) is not None

    def has_kind(self, manifest: Manifest) -> bool:
        return manifest.is_secret or (manifest.api_version, manifest.kind) in typed_kinds()

    def draft(self, subject: Subject) -> Draft:
        if subject.manifest.is_secret:
            return secrets.SecretDraft(subject)
        from manifest2hcl.terraform.types.typed.draft import TypedDraft

        return TypedDraft(subject)

    def read(self, block_type: str, values: Mapping[str, Any]) -> dict[str, Any] | None:
        if block_type in _SECRET_TYPES:
            return secrets.read(values)
        from manifest2hcl.terraform.types.typed.read_back import as_meant

        known = kind_named(block_type, has_metrics=bool(dig(values, "spec", 0, "metric")))
        body = as_meant(known, dict(values)) if known else None
        if body and block_type.startswith("kubernetes_default_service_account") and dig(body, "metadata"):
            body["metadata"].setdefault("name", "default")
        return body

    def read_block(self, block: ReadBlock) -> dict[str, Any] | None:
        body = super().read_block(block)
        if body and block.comments:
            with suppress(ValueError, RecursionError):
                drop_inherited(body, remembered_in(block.comments).get("inherited", ()))
        return body
