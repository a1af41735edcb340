"""kubernetes_manifest, which takes any kind but needs the server to send every value back unchanged."""

from collections.abc import Iterator, Mapping
from typing import Any

from manifest2hcl.core.computed_fields import DEFAULT_COMPUTED
from manifest2hcl.core.expressions import joined
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import header_first
from manifest2hcl.core.values import dig
from manifest2hcl.hcl.writer import Block, Body
from manifest2hcl.terraform.resources import Resource
from manifest2hcl.terraform.types.base import ResourceType
from manifest2hcl.terraform.types.manifest.computed import add_computed_fields
from manifest2hcl.terraform.types.manifest.obstacles import accept_losses, manifest_obstacles
from manifest2hcl.terraform.types.manifest.rewrites import accept_rewrites
from manifest2hcl.terraform.types.manifest.updates import prepare_updates

NAME = "kubernetes_manifest"


class KubernetesManifest(ResourceType):
    option = "manifest"
    object_attribute = "manifest"
    field_manager = "Terraform"
    plans_online = True

    def name_for(self, resource: Resource) -> str:
        return NAME

    def is_named(self, block_type: str) -> bool:
        return block_type == NAME

    def obstacles(self, resource: Resource) -> Iterator[Finding]:
        return manifest_obstacles(resource)

    def prepare(self, resource: Resource) -> Iterator[Finding]:
        yield from accept_losses(resource)
        add_computed_fields(resource)
        yield from prepare_updates(resource)
        accept_rewrites(resource)

    def body(self, resource: Resource) -> Body:
        body: Body = [{"manifest": header_first(resource.manifest.body)}]
        if resource.computed_fields:
            body.append({"computed_fields": list(dict.fromkeys([*DEFAULT_COMPUTED, *resource.computed_fields]))})
        manager: dict[str, Any] = {"name": resource.field_manager} if resource.field_manager else {}
        if resource.forces_conflicts:
            manager["force_conflicts"] = True
        if manager:
            body.append(Block("field_manager", (), [manager]))
        if wait := resource.wait:
            settings = {key: wait[key] for key in ("rollout", "fields") if key in wait}
            body.append(Block("wait", (), [settings, *condition_blocks(wait)]))
        return body

    def read(self, block_type: str, values: Mapping[str, Any]) -> dict[str, Any] | None:
        body = values.get("manifest")
        return body if isinstance(body, dict) else None

    def import_target(self, resource: Resource) -> dict[str, Any]:
        api_version = resource.manifest.api_version
        _, kind, namespace, name = resource.identity
        if type(name) is str and {*name} & {",", "="}:
            where = {"namespace": namespace} if namespace else {}
            return {"identity": {"api_version": api_version, "kind": kind, "name": name, **where}}
        scope = (",namespace=", namespace) if namespace else ()
        return {"id": joined(f"apiVersion={api_version},kind={kind}", *scope, ",name=", name)}

    def manager_in(self, values: Mapping[str, Any]) -> str | None:
        return dig(values.get("field_manager"), 0, "name") or self.field_manager

    def timed_actions(self, resource: Resource) -> tuple[str, ...]:
        return ("create", "update", "delete")


def condition_blocks(wait: Mapping[str, Any]) -> list[Block]:
    conditions = [{"type": item["type"], "status": item.get("status", "True")} for item in wait.get("conditions", ())]
    return [Block("condition", (), [condition]) for condition in conditions]
