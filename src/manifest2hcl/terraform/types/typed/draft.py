"""What the typed resource of one object would be, and what stands in its way."""

from collections.abc import Iterator
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Rule
from manifest2hcl.core.values import Path, dig, same, show_path
from manifest2hcl.hcl.writer import Body
from manifest2hcl.terraform.resources import OldResource, Resource
from manifest2hcl.terraform.types.typed.edit_limits import Edit, Snag
from manifest2hcl.terraform.types.typed.ignoring import ignored_parts, was_ignored
from manifest2hcl.terraform.types.typed.inheritance import with_inherited
from manifest2hcl.terraform.types.typed.mapping import TypedKind
from manifest2hcl.terraform.types.typed.reading import as_written, lean
from manifest2hcl.terraform.types.typed.unsupported import Unsupported, is_valid_name
from manifest2hcl.terraform.types.typed.waits import wait_arguments, wait_problem
from manifest2hcl.terraform.types.typed.writing import Writing

# These serve traffic or hold data, so a resource that would replace one unasked is never the last resort.
_GUARDED = (
    *("DaemonSet", "Deployment", "ReplicationController", "StatefulSet"),
    *("APIService", "EndpointSlice", "Service"),
    *("PersistentVolume", "PersistentVolumeClaim"),
)
# No resource type can make their frozen edits in place, so there is nothing to fall back on.
_REPLACED_ANYWAY = ("CSIDriver", "PriorityClass", "ResourceQuota", "RuntimeClass", "StorageClass")
# The first has no import. The second would be replaced for lacking the provider's defaults.
_NOT_IMPORTABLE = ("EndpointSlice", "ReplicationController")
_MUTABLE_IN_STORAGE_CLASS = (("allowedTopologies",), ("mountOptions",))
_REPLICAS = ("spec", "replicas")


class Draft:
    def __init__(self, resource: Resource, known: TypedKind) -> None:
        self.resource = resource
        self.known = known
        self.ignored = ignored_parts(resource, known)
        self._members = resource.manifest.body
        self.needs_version_3 = False
        self.obstacles: list[Finding] = []
        # Comments that say why a value is written.
        self.notes: list[str] = []
        try:
            self._try_out()
        except Unsupported as limit:
            self.obstacles.insert(0, self._finding(rules.CANNOT_CARRY, limit.problem, limit.path))

    def body(self) -> Body:
        """Made anew, since keeping it for every object would take more memory than the objects do."""
        blocks = Writing().resource_body(self.known.block, self._members)
        return [*blocks, wait_arguments(self.resource.manifest, self.resource.wait)]

    def _try_out(self) -> None:
        resource, manifest = self.resource, self.resource.manifest
        if not is_valid_name(manifest.api_version, manifest.metadata.get("name")):
            raise Unsupported("cannot hold the value of", "metadata", "name")
        if manifest.kind in _NOT_IMPORTABLE and resource.is_imported_as(self.known.resource_type):
            raise Unsupported("cannot be imported")
        members = self._after_edit(resource.previous) if resource.previous else manifest.body
        self._members, self.notes = with_inherited(resource, members)
        writing = Writing()
        writing.resource_body(self.known.block, self._members)
        self.needs_version_3 = writing.needs_version_3
        for limit in writing.differences:
            self.obstacles.append(self._finding(rules.TYPED_DIFFERENCE, limit.problem, limit.path, harmless=True))
        if problem := wait_problem(manifest.kind, resource.wait):
            self.obstacles.append(self._finding(rules.TYPED_WAIT, problem, (), harmless=True))

    def _after_edit(self, old: OldResource) -> dict[str, Any]:
        """The object as it must be written for the edit to arrive."""
        manifest = self.resource.manifest
        # A binding with another role is made anew.
        if old.body["apiVersion"] != manifest.api_version or _role(old.body) != _role(manifest.body):
            return manifest.body
        is_typed = old.type.option == "typed"
        before = as_written(self.known, old.block.values()) if is_typed else old.body
        if self.resource.is_autoscaled and type(before.get("spec")) is dict:
            before = before | {"spec": {key: value for key, value in before["spec"].items() if key != "replicas"}}
        if manifest.kind in ("Job", "Pod"):
            snags, members = list(self._snags_beside_trigger(old)), manifest.body
        else:
            edit = Edit(self.known.block, before, manifest.body)
            snags, members = [*edit.snags, *self._ignored_edits(before)], edit.body
        self._report(snags)
        return members

    def _snags_beside_trigger(self, old: OldResource) -> Iterator[Snag]:
        """Any other edit to the spec replaces the object."""
        new = self.resource.manifest.body
        templates = [dig(lean(self.known, body), "spec", "template") for body in (old.body, new)]
        if self.known.kind != "Job" or templates[0] != templates[1]:
            return
        if not same(*(dig(body, "spec", "ttlSecondsAfterFinished") for body in (old.body, new))):
            yield Snag(("spec", "ttlSecondsAfterFinished"), replaces=False)
        for path in (("spec", "activeDeadlineSeconds"), ("metadata", "labels")):
            if dig(old.body, *path) and not dig(new, *path):
                yield Snag(path, replaces=False)

    def _ignored_edits(self, before: dict[str, Any]) -> Iterator[Snag]:
        """A controller's own fields may change in the input as they like. It would overwrite them anyway."""
        for path, reason in self.ignored.items():
            was, now = dig(before, *path), self.resource.manifest.get(*path)
            is_controllers = reason and (
                was is None or path == _REPLICAS or was_ignored(self.resource, self.known, path)
            )
            if not is_controllers and not same(was, now):
                yield Snag(path, replaces=False)

    def _report(self, snags: list[Snag]) -> None:
        kind, address = self.known.kind, f"{self.known.resource_type}.{self.resource.name}"
        for path, replaces in snags:
            if replaces and kind in _REPLACED_ANYWAY and path not in _MUTABLE_IN_STORAGE_CLASS:
                continue
            problem = "cannot make the edit in place, to" if replaces else "would keep the old value of"
            advice = (
                f"Make that edit with kubectl first, or run: terraform apply -replace={address}\n"
                "That deletes the object and creates it anew."
            )
            finding = self._finding(rules.TYPED_EDIT, problem, path, harmless=not (replaces and kind in _GUARDED))
            self.obstacles.append(finding._replace(advice=advice))

    def _finding(self, rule: Rule, problem: str, path: Path, *, harmless: bool = False) -> Finding:
        message = f"{self.known.resource_type} {problem} {show_path(path)}".strip()
        return Finding(rule, message, self.resource.manifest, path, harmless=harmless)


def _role(body: dict[str, Any]) -> list[Any]:
    return [dig(body, "roleRef", key) for key in ("kind", "name")]
