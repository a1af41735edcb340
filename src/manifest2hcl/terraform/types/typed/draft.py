"""What the typed resource of one object would be, and what stands in its way."""

from collections.abc import Iterator, Mapping
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Finding, Rule
from manifest2hcl.core.values import Path, dig, overlap, same, show_path, without
from manifest2hcl.hcl.writer import Body
from manifest2hcl.kube.frozen_fields import frozen_changes
from manifest2hcl.kube.kinds import CLAIM, JOB_TTL, RUNNING_KINDS, VOLUME, Worth, traits_of
from manifest2hcl.terraform.blocks import KUBERNETES
from manifest2hcl.terraform.memory import OldResource
from manifest2hcl.terraform.subject import Subject
from manifest2hcl.terraform.types.base import Declaration, Sharing
from manifest2hcl.terraform.types.typed.common import CommonDraft
from manifest2hcl.terraform.types.typed.edit_limits import Snag, TypedEdit
from manifest2hcl.terraform.types.typed.ignoring import (
    argument_path,
    cleared_parts,
    ignored_parts,
    reference_to,
    variable_identity,
    was_ignored,
)
from manifest2hcl.terraform.types.typed.inheritance import check_account, notes_on, with_inherited
from manifest2hcl.terraform.types.typed.mapping import kind_named, typed_kinds
from manifest2hcl.terraform.types.typed.read_back import as_written, lean
from manifest2hcl.terraform.types.typed.unsupported import Unsupported, is_valid_name
from manifest2hcl.terraform.types.typed.wait_arguments import UNTIL_DONE, wait_arguments, wait_problem
from manifest2hcl.terraform.types.typed.writing import Writing

_GUARDED = (CLAIM, VOLUME, "Service")
_GUARD = "With create_before_destroy, a replacement fails before it deletes anything."
# The first has no import. The second would be replaced for lacking the provider's defaults.
_NOT_IMPORTABLE = ("EndpointSlice", "ReplicationController")
_DEFAULT_ACCOUNT = "kubernetes_default_service_account_v1"
_REPLICAS = ("spec", "replicas")


class TypedDraft(CommonDraft):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        manifest = subject.manifest
        if not (known := typed_kinds().get((manifest.api_version, manifest.kind))):
            self.block_type = ""
            self.obstacles = [Finding(rules.CANNOT_CARRY, "there is no typed resource for its kind", manifest)]
            return
        self.known = known
        self.block_type = known.resource_type
        if manifest.kind == "ServiceAccount" and manifest.name == "default" and not self._was(known.resource_type):
            self.block_type, self.adopts_on_create = _DEFAULT_ACCOUNT, True
        self.replaces_by_itself = manifest.group_kind not in RUNNING_KINDS
        self.needs_guard = manifest.group_kind in _GUARDED
        self._ignored = ignored_parts(subject, known)
        self._inherited: list[str] = []
        self._needs_version_3 = False
        self._warnings: list[Finding] = []
        try:
            self.obstacles = [*self.obstacles, *self._try_out()]
        except Unsupported as limit:
            self.obstacles = [*self.obstacles, self._finding(rules.CANNOT_CARRY, limit.problem, limit.path)]

    def declare(self, sharing: Sharing) -> Declaration:
        notes = notes_on(self._inherited)
        lifecycle: dict[str, Any] = {}
        if self.needs_guard:
            lifecycle["create_before_destroy"] = True
            notes.append(_GUARD)
        pinned = variable_identity(self.subject) if self.needs_guard else {}
        references = (reference_to(self.known.block, path) for path in [*self._ignored, *pinned])
        if listed := list(dict.fromkeys(filter(None, references))):
            lifecycle["ignore_changes"] = listed
            notes += dict.fromkeys(filter(None, self._ignored.values()))
        lists = {"inherited": self._inherited, "cleared": cleared_parts(self.subject)}
        remembered = {key: names for key, names in lists.items() if names}
        requirement = (KUBERNETES[0], "3.0") if self._needs_version_3 else KUBERNETES
        checks = list(pinned.values())
        return Declaration(
            self._body, notes, self._warnings, lifecycle, remembered, self.known.timeouts, requirement, checks
        )

    def path_in_block(self, path: Path) -> Path:
        return argument_path(self.known.block, path)[0]

    def content_at(self, address: str) -> Expression:
        # A map that is not set is null at first and empty after a refresh. Merged, both are empty.
        return Expression.of(f"merge({address}.data, {address}.binary_data)")

    def _body(self) -> Body:
        blocks = Writing().resource_body(self.known.block, self.members)
        return [*blocks, wait_arguments(self.subject.manifest, self._wait())]

    def _wait(self) -> Mapping[str, Any]:
        return UNTIL_DONE[self.subject.manifest.kind] if self.subject.is_run else self.subject.wait

    def _was(self, block_type: str) -> bool:
        return self.subject.old is not None and self.subject.old.block_type == block_type

    def _try_out(self) -> list[Finding]:
        """Gives the obstacles that can be accepted. Raises Unsupported."""
        subject, manifest = self.subject, self.subject.manifest
        if not is_valid_name(manifest.api_version, manifest.metadata.get("name")):
            raise Unsupported("cannot hold the value of", "metadata", "name")
        if manifest.kind in _NOT_IMPORTABLE and subject.is_imported_as(self.block_type):
            raise Unsupported("cannot be imported")
        if subject.settings.eject and not subject.is_run and {("spec",), ("spec", "template")} & self._ignored.keys():
            raise Unsupported("would not follow an edit by hand to", "spec")
        members = self._after_edit(subject.edited) if subject.edited else manifest.body
        self.members, self._inherited = with_inherited(subject, members)
        writing = Writing()
        writing.resource_body(self.known.block, self.members)
        self._needs_version_3 = writing.needs_version_3
        found = []
        # Nothing is left of a hook to compare.
        if not subject.is_run:
            for limit in writing.differences:
                found.append(self._finding(rules.TYPED_DIFFERENCE, limit.problem, limit.path, harmless=True))
        if problem := wait_problem(manifest.kind, self._wait()):
            found.append(self._finding(rules.TYPED_WAIT, problem, (), harmless=True))
        for finding in check_account(subject):
            (self._warnings if finding.harmless else found).append(finding)
        return found

    def _after_edit(self, old: OldResource) -> dict[str, Any]:
        """The object as it must be written for the edit to arrive."""
        manifest = self.subject.manifest
        # A binding with another role is made anew.
        if old.body["apiVersion"] != manifest.api_version or _role(old.body) != _role(manifest.body):
            return manifest.body
        is_typed = kind_named(old.block_type) is not None
        before = as_written(self.known, dict(old.values)) if is_typed else old.body
        if self.subject.is_autoscaled and type(before.get("spec")) is dict:
            before = before | {"spec": without(before["spec"], "replicas")}
        if manifest.group_kind in RUNNING_KINDS:
            snags, members = list(self._snags_beside_trigger(old)), manifest.body
        else:
            edit = TypedEdit(self.known.block, before, manifest.body)
            snags, members = [*edit.snags, *self._ignored_edits(before)], edit.body
        self.edit_problems = list(self._problems(snags, old))
        return members

    def _snags_beside_trigger(self, old: OldResource) -> Iterator[Snag]:
        """Any other edit to the spec replaces the object."""
        new = self.subject.manifest.body
        templates = [dig(lean(self.known, body), "spec", "template") for body in (old.body, new)]
        if self.known.kind != "Job" or templates[0] != templates[1]:
            return
        lifetimes = [dig(body, *JOB_TTL) for body in (old.body, new)]
        if lifetimes[1] is not None and not same(*lifetimes):
            yield Snag(JOB_TTL, replaces=False)
        for path in (("spec", "activeDeadlineSeconds"), ("metadata", "labels")):
            if dig(old.body, *path) and not dig(new, *path):
                yield Snag(path, replaces=False)

    def _ignored_edits(self, before: dict[str, Any]) -> Iterator[Snag]:
        """A controller's own fields may change in the input as they like. It would overwrite them anyway."""
        for path, reason in self._ignored.items():
            was, now = dig(before, *path), self.subject.manifest.get(*path)
            is_controllers = reason and (
                was is None or path == _REPLICAS or was_ignored(self.subject, self.known, path)
            )
            if not is_controllers and not same(was, now):
                yield Snag(path, replaces=False)

    def _problems(self, snags: list[Snag], old: OldResource) -> Iterator[Finding]:
        """What the server itself refuses is no fault of the type."""
        manifest = self.subject.manifest
        frozen = frozen_changes(manifest.group_kind, old.body, manifest.body, self.subject.facts) if snags else []
        for path, replaces in snags:
            is_refused = any(overlap(path, other) for other in frozen)
            if not is_refused and not (replaces and traits_of(manifest.group_kind).worth is Worth.NOTHING):
                problem = "cannot make the edit in place, to" if replaces else "would keep the old value of"
                yield self._finding(rules.TYPED_EDIT, problem, path)

    def _finding(self, rule: Rule, problem: str, path: Path, *, harmless: bool = False) -> Finding:
        message = f"{self.known.resource_type} {problem} {show_path(path)}".strip()
        return Finding(rule, message, self.subject.manifest, path, harmless=harmless)


def _role(body: dict[str, Any]) -> list[Any]:
    return [dig(body, "roleRef", key) for key in ("kind", "name")]
