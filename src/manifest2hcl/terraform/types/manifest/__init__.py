"""kubernetes_manifest, which takes any kind but needs the server to send every value back unchanged."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.computed_fields import DEFAULT_COMPUTED
from manifest2hcl.core.edits import apply_edits
from manifest2hcl.core.expressions import Expression, joined
from manifest2hcl.core.model import Manifest, header_first
from manifest2hcl.core.values import Path, dig, show_path
from manifest2hcl.hcl.writer import Block, Body
from manifest2hcl.kube.catalog import KindFacts
from manifest2hcl.terraform.subject import Subject
from manifest2hcl.terraform.types.base import Declaration, Draft, ResourceType, Sharing
from manifest2hcl.terraform.types.controller_fields import taken_over
from manifest2hcl.terraform.types.manifest.computed import added_to, rewritten_fields
from manifest2hcl.terraform.types.manifest.obstacles import manifest_obstacles
from manifest2hcl.terraform.types.manifest.updates import Updates, computable, stuck_default
from manifest2hcl.terraform.types.wait_blocks import condition_blocks, wait_of

NAME = "kubernetes_manifest"
_ESTABLISHED = {"conditions": [{"type": "Established", "status": "True"}]}
_GATED = "What is computed here is dropped by a cluster that has not turned its feature on."
_REWRITTEN = "A well-known controller may respell or add to what is computed here."


class KubernetesManifest(ResourceType):
    option = "manifest"
    object_attribute = "manifest"
    takes_value = True
    field_manager = "Terraform"
    name_attribute = "manifest.metadata.name"
    plans_online = True
    prints_secrets = True

    def is_named(self, block_type: str) -> bool:
        return block_type == NAME

    def draft(self, subject: Subject) -> Draft:
        return _Draft(subject)

    def read(self, block_type: str, values: Mapping[str, Any]) -> dict[str, Any] | None:
        body = values.get("manifest")
        return body if isinstance(body, dict) else None

    def manager_in(self, values: Mapping[str, Any]) -> str | None:
        return dig(values.get("field_manager"), 0, "name") or self.field_manager

    def lost_in_plan(self, old: Manifest, new: Manifest, planned: Mapping[str, Any], facts: KindFacts) -> Path | None:
        return stuck_default(old, new, planned.get("object"), facts)


class _Draft(Draft):
    block_type = NAME

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.obstacles = tuple(manifest_obstacles(subject))

    def declare(self, sharing: Sharing) -> Declaration:
        subject, manifest = self.subject, self.subject.manifest
        apply_edits(manifest, [edit for loss in subject.losses for edit in loss.edits])
        gated = [show_path(loss.path) for loss in subject.losses if loss.rule is rules.FEATURE_GATE]
        overwritten = list(map(show_path, taken_over(subject)))
        given = [computable(path, subject.facts.shape, with_elements=True) for path in subject.given_computed_fields]
        computed = [*gated, *added_to(manifest), *overwritten, *given]
        old = subject.edited
        updates = Updates(subject, old if old and old.block_type == NAME else None)
        rewritten, is_taken = rewritten_fields(manifest)
        # Once a controller owns a field, an edit in the input gets through only by force.
        is_contested = is_taken or bool(overwritten) or "imagePullSecrets" in computed
        forces = subject.forces_conflicts(by_default=sharing.is_shared or is_contested)
        return Declaration(
            partial(self._body, [*computed, *updates.computed, *rewritten], sharing.field_manager, forces),
            [*[_GATED] * bool(gated), *updates.notes, *[_REWRITTEN] * bool(rewritten)],
            [*subject.losses, *updates.findings],
            remembered=updates.remembered,
            timed_actions=("create", "update", "delete"),
        )

    def _body(self, computed: list[str], field_manager: str | None, forces: bool) -> Body:
        subject = self.subject
        body: Body = [{"manifest": header_first(subject.manifest.body)}]
        if computed:
            body.append({"computed_fields": list(dict.fromkeys([*DEFAULT_COMPUTED, *computed]))})
        manager: dict[str, Any] = {"name": field_manager} if field_manager else {}
        if forces:
            manager["force_conflicts"] = True
        if manager:
            body.append(Block("field_manager", (), [manager]))
        if wait := wait_of(subject) or (_ESTABLISHED if subject.manifest in subject.peers.crds_in_use else None):
            settings = {key: wait[key] for key in ("rollout", "fields") if key in wait}
            body.append(Block("wait", (), [settings, *condition_blocks(wait)]))
        return body

    def path_in_block(self, path: Path) -> Path:
        return ("manifest", *path)

    def content_at(self, address: str) -> Expression:
        sections = [f"{address}.manifest.{key}" for key in ("data", "binaryData") if key in self.members]
        return Expression.of(f"merge({', '.join(sections)})")

    def import_target(self) -> dict[str, Any]:
        api_version = self.subject.manifest.api_version
        _, kind, namespace, name = self.subject.identity
        if type(name) is str and {*name} & {",", "="}:
            where = {"namespace": namespace} if namespace else {}
            return {"identity": {"api_version": api_version, "kind": kind, "name": name, **where}}
        scope = (",namespace=", namespace) if namespace else ()
        return {"id": joined(f"apiVersion={api_version},kind={kind}", *scope, ",name=", name)}
