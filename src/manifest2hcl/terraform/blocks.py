"""The blocks that declare one resource."""

from typing import Any

from manifest2hcl.core.expressions import Expression, joined
from manifest2hcl.core.model import Identity, header_first
from manifest2hcl.hcl.writer import Block, Call
from manifest2hcl.settings.model import Settings
from manifest2hcl.terraform.resources import KUBECTL, MANIFEST, SECRET, Resource
from manifest2hcl.terraform.secrets import secret_body
from manifest2hcl.terraform.workarounds.computed import DEFAULT_COMPUTED

Body = list[dict[str, Any] | Block]


def provider_attribute(alias: str | None) -> dict[str, Any]:
    return {"provider": Expression.of(alias)} if alias else {}


def target_attributes(api_version: str, identity: Identity) -> Body:
    """How the provider's other blocks point at an existing object."""
    metadata = {"name": identity.name} | ({"namespace": identity.namespace} if identity.namespace else {})
    return [{"api_version": api_version, "kind": identity.kind}, Block("metadata", (), [metadata])]


def resource_blocks(resource: Resource, settings: Settings) -> list[Block]:
    per_object = resource.per_object
    addresses = {*resource.given_dependencies, *(other.address for other in resource.depends_on)}
    # kubectl_manifest has only a time-out for creating, and so does the typed Secret.
    timeouts = {
        action: duration
        for entry in per_object
        for action, duration in entry.timeouts.items()
        if resource.type == MANIFEST or action == "create"
    }
    body: Body = [provider_attribute(settings.kubectl_provider if resource.type == KUBECTL else settings.provider)]
    body += _BODIES[resource.type](resource)
    if timeouts:
        body.append(Block("timeouts", (), [timeouts]))
    if any(entry.prevent_destroy for entry in per_object):
        body.append(Block("lifecycle", (), [{"prevent_destroy": True}]))
    if addresses:
        body.append({"depends_on": [Expression.of(address) for address in sorted(addresses)]})
    blocks = [Block("resource", (resource.type, resource.name), tuple(filter(None, body)))]
    # Importing a Secret into kubectl_manifest prints its values. Its create adopts a live object just as well.
    if settings.adopt and (resource.type, resource.manifest.group_kind) != (KUBECTL, "Secret"):
        blocks.append(Block("import", (), [{"to": Expression.of(resource.address), **import_target(resource)}]))
    moves = [{"from": Expression.of(old), "to": Expression.of(new)} for old, new in resource.moves]
    return blocks + [Block("moved", (), [move]) for move in moves]


def import_target(resource: Resource) -> dict[str, Any]:
    api_version, (_, kind, namespace, name) = resource.manifest.api_version, resource.identity
    if resource.type == SECRET:
        return {"id": joined(namespace, "/", name)}
    if resource.type == KUBECTL:
        return {"id": joined(f"{api_version}//{kind}//", name, "//" if namespace else "", namespace)}
    if type(name) is str and {*name} & {",", "="}:
        where = {"namespace": namespace} if namespace else {}
        return {"identity": {"api_version": api_version, "kind": kind, "name": name, **where}}
    scope = (",namespace=", namespace) if namespace else ()
    return {"id": joined(f"apiVersion={api_version},kind={kind}", *scope, ",name=", name)}


def _manifest_body(resource: Resource) -> Body:
    body: Body = [{"manifest": header_first(resource.manifest.body)}]
    if resource.computed_fields:
        body.append({"computed_fields": list(dict.fromkeys([*DEFAULT_COMPUTED, *resource.computed_fields]))})
    if _forces_conflicts(resource):
        body.append(Block("field_manager", (), [{"force_conflicts": True}]))
    if wait := _wait(resource):
        settings = {key: wait[key] for key in ("rollout", "fields") if key in wait}
        body.append(Block("wait", (), [settings, *_conditions(wait)]))
    return body


def _kubectl_body(resource: Resource) -> Body:
    wait = _wait(resource)
    settings: dict[str, Any] = {"server_side_apply": True}
    if resource.retained:
        settings["apply_only"] = True
    if _forces_conflicts(resource):
        settings["force_conflicts"] = True
    if resource.identity.kind in ("APIService", "DaemonSet", "Deployment", "StatefulSet"):
        settings["wait_for_rollout"] = bool(wait.get("rollout"))  # Unlike kubectl, the provider waits by default.
    if resource.computed_fields:
        settings["ignore_fields"] = [path.replace("[", ".").replace("]", "") for path in resource.computed_fields]
    fields = [
        Block("field", (), [{"key": key, "value": pattern, "value_type": "regex"}])
        for key, pattern in wait.get("fields", {}).items()
    ]
    body: Body = [{"yaml_body": Call("yamlencode", header_first(resource.manifest.body))}, settings]
    return [*body, Block("wait_for", (), waits)] if (waits := fields + _conditions(wait)) else body


def _forces_conflicts(resource: Resource) -> bool:
    choices = [item.force_conflicts for item in resource.per_object if item.force_conflicts is not None]
    return choices[-1] if choices else resource.force_conflicts


def _wait(resource: Resource) -> Any:
    return next((entry.wait for entry in reversed(resource.per_object) if entry.wait), resource.wait or {})


def _conditions(wait: Any) -> list[Block]:
    conditions = [{"type": item["type"], "status": item.get("status", "True")} for item in wait.get("conditions", ())]
    return [Block("condition", (), [condition]) for condition in conditions]


_BODIES = {MANIFEST: _manifest_body, KUBECTL: _kubectl_body, SECRET: secret_body}
