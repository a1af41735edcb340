"""The provider's typed resources, such as kubernetes_deployment_v1.

Most runs need only Secrets from here, so the rest is imported where it is used.
"""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import joined
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.values import dig
from manifest2hcl.hcl.syntax import ReadBlock
from manifest2hcl.hcl.writer import Body
from manifest2hcl.terraform.resources import Resource
from manifest2hcl.terraform.types.base import ResourceType
from manifest2hcl.terraform.types.typed import secrets
from manifest2hcl.terraform.types.typed.inheritance import check_account, drop_inherited
from manifest2hcl.terraform.types.typed.mapping import TypedKind, kind_named, typed_kinds

if TYPE_CHECKING:
    from manifest2hcl.terraform.types.typed.draft import Draft

_SECRET_TYPES = (secrets.SECRET, "kubernetes_secret")


class TypedResource(ResourceType):
    option = "typed"

    def name_for(self, resource: Resource) -> str:
        known = _kind(resource)
        return known.resource_type if known else secrets.SECRET

    def is_named(self, block_type: str) -> bool:
        return block_type in _SECRET_TYPES or kind_named(block_type) is not None

    def obstacles(self, resource: Resource) -> Iterator[Finding]:
        yield from (loss._replace(rule=rules.CANNOT_CARRY) for loss in resource.losses)
        if resource.manifest.is_secret:
            yield from secrets.obstacles(resource)
        elif draft := _draft(resource):
            yield from draft.obstacles
        else:
            yield Finding(rules.CANNOT_CARRY, "there is no typed resource for its kind", resource.manifest)

    def prepare(self, resource: Resource) -> Iterator[Finding]:
        if not (draft := _draft(resource)):
            return
        from manifest2hcl.terraform.types.typed.ignoring import reference_to

        resource.notes += tuple(draft.notes)
        references = (reference_to(draft.known.block, path) for path in draft.ignored)
        if listed := list(dict.fromkeys(filter(None, references))):
            resource.lifecycle = {**resource.lifecycle, "ignore_changes": listed}
            resource.notes += tuple(dict.fromkeys(filter(None, draft.ignored.values())))
        yield from check_account(resource)

    def body(self, resource: Resource) -> Body:
        draft = _draft(resource)
        return draft.body() if draft else secrets.secret_body(resource)

    def read(self, block_type: str, values: Mapping[str, Any]) -> dict[str, Any] | None:
        if block_type in _SECRET_TYPES:
            return secrets.read(values)
        from manifest2hcl.terraform.types.typed.reading import as_meant

        known = kind_named(block_type, has_metrics=bool(dig(values, "spec", 0, "metric")))
        return as_meant(known, dict(values)) if known else None

    def read_block(self, block: ReadBlock) -> dict[str, Any] | None:
        body = super().read_block(block)
        if body and block.comments and block.labels[0] not in _SECRET_TYPES:
            drop_inherited(body, block.comments)
        return body

    def import_target(self, resource: Resource) -> dict[str, Any]:
        _, _, namespace, name = resource.identity
        return {"id": joined(namespace, "/", name) if namespace else name}

    def uid_attribute(self) -> str:
        return "metadata[0].uid"

    def timed_actions(self, resource: Resource) -> tuple[str, ...]:
        known = _kind(resource)
        return known.timeouts if known else ("create",)

    def replaces_by_itself(self, resource: Resource) -> bool:
        return resource.manifest.group_kind not in ("Job.batch", "Pod")

    def requirement(self, resource: Resource) -> tuple[str, str]:
        source, version = super().requirement(resource)
        draft = _draft(resource)
        return source, "3.0" if draft and draft.needs_version_3 else version


def _kind(resource: Resource) -> TypedKind | None:
    manifest = resource.manifest
    return None if manifest.is_secret else typed_kinds().get((manifest.api_version, manifest.kind))


def _draft(resource: Resource) -> "Draft | None":
    """It is made once, to see whether the object fits, and then kept for writing."""
    if resource.draft is None and (known := _kind(resource)):
        from manifest2hcl.terraform.types.typed.draft import Draft

        resource.draft = Draft(resource, known)
    return resource.draft
