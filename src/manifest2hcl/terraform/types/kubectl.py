"""kubectl_manifest from alekc/kubectl, which sends the object as it is written."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.edits import apply_edits
from manifest2hcl.core.expressions import Expression, arguments_of
from manifest2hcl.core.findings import REMOVE, Finding, Set
from manifest2hcl.core.model import header_first
from manifest2hcl.core.values import Path, show_path
from manifest2hcl.hcl import exact_text
from manifest2hcl.hcl.writer import Block, Body, Call
from manifest2hcl.kube.defaults import Reach
from manifest2hcl.kube.kinds import CRD, traits_of
from manifest2hcl.settings.model import Settings
from manifest2hcl.terraform.subject import Subject
from manifest2hcl.terraform.types.base import Declaration, Draft, ResourceType, Sharing
from manifest2hcl.terraform.types.controller_fields import counted, taken_over
from manifest2hcl.terraform.types.server_defaults import write_defaults
from manifest2hcl.terraform.types.wait_blocks import condition_blocks, wait_of

NAME = "kubectl_manifest"
SOURCE = "alekc/kubectl"


class KubectlManifest(ResourceType):
    option = "kubectl"
    provider = "kubectl"
    object_attribute = "yaml_body"
    accepts_additions = True
    field_manager = "kubectl"
    uid_attribute = "uid"
    name_attribute = "name"

    def is_named(self, block_type: str) -> bool:
        return block_type == NAME

    def provider_alias(self, settings: Settings) -> str | None:
        return settings.kubectl_provider

    def draft(self, subject: Subject) -> Draft:
        return _Draft(subject)

    def read(self, block_type: str, values: Mapping[str, Any]) -> dict[str, Any] | None:
        text = values.get("yaml_body")
        arguments = arguments_of(text, "yamlencode") or arguments_of(text, "jsonencode")
        body = arguments[0] if arguments else exact_text.read(text) or text
        if not isinstance(body, dict):
            return None
        if (namespace := values.get("override_namespace")) and isinstance(body.get("metadata"), dict):
            return body | {"metadata": body["metadata"] | {"namespace": namespace}}
        return body

    def manager_in(self, values: Mapping[str, Any]) -> str | None:
        # By default it applies as kubectl does without --server-side.
        return (values.get("field_manager") or self.field_manager) if values.get("server_side_apply") is True else None


class _Draft(Draft):
    block_type = NAME
    adopts_on_create = True

    def declare(self, sharing: Sharing) -> Declaration:
        subject, manifest = self.subject, self.subject.manifest
        # ignore_fields only hides drift: the value would still be sent, and would reset the controller's.
        paths = [*taken_over(subject), *counted(manifest)]
        findings = [Finding(rules.CONTROLLER_FIELD, f"{show_path(path)} is left out", manifest, path) for path in paths]
        findings += [loss for loss in subject.losses if loss.rule is rules.FEATURE_GATE]
        apply_edits(manifest, [(path, REMOVE) for path in paths])
        write_defaults(subject, Reach.CONDITIONAL)
        _keep_spelling(subject)
        return Declaration(partial(self._body, sharing), findings=findings, requirement=(SOURCE, "2.1"))

    def path_in_block(self, path: Path) -> Path:
        return ("yaml_body", 0, *path)

    def content_at(self, address: str) -> Expression:
        return Expression.of(f"{address}.yaml_body")

    def _body(self, sharing: Sharing) -> Body:
        subject, kind = self.subject, self.subject.manifest.group_kind
        wait = wait_of(subject)
        settings: dict[str, Any] = {"server_side_apply": True}
        if sharing.field_manager:
            settings["field_manager"] = sharing.field_manager
        # Without `wait`, a replacement would be applied to the object that is still being deleted.
        settings["apply_only" if subject.is_retained else "wait"] = True
        if subject.forces_conflicts(by_default=sharing.is_shared):
            settings["force_conflicts"] = True
        if traits_of(kind).rolls_out or subject.identity.kind == "APIService":
            settings["wait_for_rollout"] = bool(wait.get("rollout"))
        if paths := subject.given_computed_fields:
            settings["ignore_fields"] = [".".join(map(str, path)) for path in paths]
        if kind == CRD and subject.settings.lean_crds:
            settings["sensitive_fields"] = ["spec.versions"]
        waits = [*_field_blocks(wait), *condition_blocks(wait)]
        return [{"yaml_body": _encoded(subject)}, settings, Block("wait_for", (), waits) if waits else {}]


def _keep_spelling(subject: Subject) -> None:
    """The provider replaces the object if its namespace is spelled anew, also where that means the same."""
    manifest, old = subject.manifest, subject.old
    if not old or old.block_type != NAME:
        return
    # A state has it as an argument.
    spelled = old.values.get("namespace", old.identity.namespace) or ""
    # Without a namespace, it is paired only with what may have had one filled in.
    is_same = (
        subject.facts.namespaced is False or not manifest.namespace or (spelled, manifest.namespace) == ("", "default")
    )
    if is_same and type(spelled) is str and spelled != manifest.namespace:
        apply_edits(manifest, [(("metadata", "namespace"), Set(spelled, after="name") if spelled else REMOVE)])


def _encoded(subject: Subject) -> Call:
    body = header_first(subject.manifest.body)
    return (exact_text.encoded(body) if subject.losses else None) or Call("yamlencode", body)


def _field_blocks(wait: Mapping[str, Any]) -> Iterator[Block]:
    for path, pattern in wait.get("fields", {}).items():
        # Its paths have a dot before an index, and `*`, which kubernetes_manifest takes for any value, is no pattern.
        key = re.sub(r"(?<!\.)\[(?=\d)", ".[", path)
        yield Block("field", (), [{"key": key, "value": ".*" if pattern == "*" else pattern, "value_type": "regex"}])
