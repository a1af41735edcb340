"""kubectl_manifest from alekc/kubectl, which sends the object as it is written."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.edits import apply_edits
from manifest2hcl.core.expressions import arguments_of, joined
from manifest2hcl.core.findings import REMOVE, Finding
from manifest2hcl.core.model import header_first
from manifest2hcl.core.values import show_path
from manifest2hcl.hcl import exact_text
from manifest2hcl.hcl.writer import Block, Body, Call
from manifest2hcl.kube.defaults import Reach
from manifest2hcl.settings.selectors import FieldPath
from manifest2hcl.terraform.resources import Resource
from manifest2hcl.terraform.types.base import ResourceType
from manifest2hcl.terraform.types.manifest import condition_blocks
from manifest2hcl.terraform.types.manifest.computed import taken_over
from manifest2hcl.terraform.types.server_defaults import write_defaults

NAME = "kubectl_manifest"
SOURCE = "alekc/kubectl"
_WAITS_BY_DEFAULT = ("APIService", "DaemonSet", "Deployment", "StatefulSet")


class KubectlManifest(ResourceType):
    option = "kubectl"
    provider = "kubectl"
    object_attribute = "yaml_body"
    field_manager = "kubectl"
    adopts_on_create = True

    def name_for(self, resource: Resource) -> str:
        return NAME

    def is_named(self, block_type: str) -> bool:
        return block_type == NAME

    def obstacles(self, resource: Resource) -> list[Finding]:
        return []

    def prepare(self, resource: Resource) -> list[Finding]:
        # ignore_fields only hides drift: the value would still be sent, and would reset the controller's.
        paths = taken_over(resource)
        findings = [
            Finding(rules.CONTROLLER_FIELD, f"{show_path(path)} is left out", resource.manifest, path) for path in paths
        ]
        findings += [loss for loss in resource.losses if loss.rule is rules.FEATURE_GATE]
        apply_edits(resource.manifest, [(path, REMOVE) for path in paths])
        write_defaults(resource, Reach.CONDITIONAL)
        return findings

    def body(self, resource: Resource) -> Body:
        settings: dict[str, Any] = {"server_side_apply": True}
        if resource.field_manager:
            settings["field_manager"] = resource.field_manager
        if resource.is_retained:
            settings["apply_only"] = True
        if resource.forces_conflicts:
            settings["force_conflicts"] = True
        if resource.identity.kind in _WAITS_BY_DEFAULT:
            settings["wait_for_rollout"] = bool(resource.wait.get("rollout"))
        if resource.manifest.group_kind == "Pod":
            settings["wait"] = True  # Or a replacement would be applied to the Pod that is still terminating.
        if paths := resource.given_computed_fields:
            settings["ignore_fields"] = [".".join(map(str, FieldPath.parse(path).steps)) for path in paths]
        waits = [*_field_blocks(resource.wait), *condition_blocks(resource.wait)]
        return [{"yaml_body": _encoded(resource)}, settings, Block("wait_for", (), waits) if waits else {}]

    def read(self, block_type: str, values: Mapping[str, Any]) -> dict[str, Any] | None:
        text = values.get("yaml_body")
        arguments = arguments_of(text, "yamlencode") or arguments_of(text, "jsonencode")
        body = arguments[0] if arguments else exact_text.read(text) or text
        if not isinstance(body, dict):
            return None
        if (namespace := values.get("override_namespace")) and isinstance(body.get("metadata"), dict):
            return body | {"metadata": body["metadata"] | {"namespace": namespace}}
        return body

    def import_target(self, resource: Resource) -> dict[str, Any] | None:
        # An import would print a Secret's values.
        if resource.manifest.is_secret:
            return None
        _, kind, namespace, name = resource.identity
        # The provider pastes the id into YAML, where a name such as 123 or no is not text. It also splits at "//".
        if any(type(part) is str and not _is_plain_yaml(part) for part in (name, namespace or "default")):
            return None
        return {"id": joined(f"{resource.manifest.api_version}//{kind}//", name, "//" if namespace else "", namespace)}

    def uid_attribute(self) -> str:
        return "uid"

    def manager_in(self, values: Mapping[str, Any]) -> str | None:
        # By default it applies as kubectl does without --server-side.
        return (values.get("field_manager") or self.field_manager) if values.get("server_side_apply") is True else None

    def requirement(self, resource: Resource) -> tuple[str, str]:
        return SOURCE, "2.1"


def _encoded(resource: Resource) -> Call:
    body = header_first(resource.manifest.body)
    return (exact_text.encoded(body) if resource.losses else None) or Call("yamlencode", body)


def _is_plain_yaml(name: str) -> bool:
    is_word = name.lower() in ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
    return not is_word and re.fullmatch(r"[A-Za-z](?:[\w.:-]*[\w.-])?", name) is not None


def _field_blocks(wait: Mapping[str, Any]) -> Iterator[Block]:
    for path, pattern in wait.get("fields", {}).items():
        # Its paths have a dot before an index, and `*`, which kubernetes_manifest takes for any value, is no pattern.
        key = re.sub(r"(?<!\.)\[(?=\d)", ".[", path)
        yield Block("field", (), [{"key": key, "value": ".*" if pattern == "*" else pattern, "value_type": "regex"}])
