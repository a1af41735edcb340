"""The objects that the resources of a module's source hold."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Failure, Finding
from manifest2hcl.core.model import Files, Manifest, has_literal_kind
from manifest2hcl.existing.decoding import decode
from manifest2hcl.existing.follower import GUESS, Follower, TooMuch
from manifest2hcl.existing.traced import FollowedDocument, Scope, Traced
from manifest2hcl.read.decoders import yaml_body
from manifest2hcl.read.terraform_module import Entry, ModuleBlocks, lifecycle_of
from manifest2hcl.terraform.types import type_named
from manifest2hcl.terraform.types.base import ResourceType


class SourceResource(NamedTuple):
    # Its block, and those that override it.
    entries: Sequence[Entry]
    type: ResourceType
    # Each instance's object. None if that cannot be told, or if there is no telling which instances there are.
    instances: list[tuple[Scope | None, Manifest | None]]
    # The names of the locals and the paths of the files that it draws on.
    inputs: set[str]


class SourceModule:
    def __init__(self, blocks: ModuleBlocks, files: Files | None, *, guesses: bool) -> None:
        self.blocks = blocks
        self.follower = Follower(blocks, files, guesses=guesses)
        self.findings = blocks.errors
        self.resources = [
            self._resource(entries, found)
            for entries in blocks.resources()
            if len(labels := entries[0][0].labels) == 2 and (found := type_named(labels[0]))
        ]

    def scopes(self, block: Traced) -> Iterator[Scope | None]:
        """One for each instance. None where there is no telling which there are."""
        key = next((key for key in ("for_each", "count") if key in block.value), None)
        # OpenTofu's `enabled` cannot be combined with the other two.
        switch = block.member(key) if key else block.here(lifecycle_of(block.value).get("enabled", True))
        instances = self.follower.follow(switch, {})
        if key != "for_each":
            self.follower.met.discard(GUESS)  # It says nothing of what the object holds.
        if not key and type(instances.value) is bool:
            yield from [{}] if instances.value else []
        elif key == "count" and type(instances.value) is int:
            self.follower.spend(max(instances.value, 0) * 1000)
            yield from ({"count": instances.here({"index": index})} for index in range(instances.value))
        elif key == "for_each" and (instances.is_set or type(instances.value) is dict) and self._may_list(instances):
            yield from ({"each": instances.holding({"key": name, "value": value})} for name, value in instances.items())
        else:
            yield {} if self.follower.guesses else None

    def _may_list(self, instances: Traced) -> bool:
        return instances.is_collection or self.follower.guesses

    def _resource(self, entries: Sequence[Entry], kind: ResourceType) -> SourceResource:
        whole = _overridden(entries)
        self.follower.met = set()
        try:
            instances = [(scope, self._object(entries[0], whole, kind, scope)) for scope in self.scopes(whole)]
        except (TooMuch, RecursionError):
            instances = [(None, None)]
        met = self.follower.met
        for manifest in filter(None, (manifest for _, manifest in instances)):
            manifest.document.is_guessed = GUESS in met
            manifest.document.may_be_off = self.blocks.is_alternative or "enabled" in lifecycle_of(whole.value)
        problems = sorted((item for item in met if isinstance(item, Finding)), key=lambda item: item.message)
        self.findings += [item for item in problems if GUESS not in met or item.rule is not rules.MISSING_FILE]
        return SourceResource(entries, kind, instances, {item for item in met if isinstance(item, str)})

    def _object(self, entry: Entry, whole: Traced, kind: ResourceType, scope: Scope | None) -> Manifest | None:
        (block, document), attribute = entry, kind.object_attribute
        if scope is None or (attribute and attribute not in whole.value):
            return None
        if attribute:
            written = (self.follower.follow if kind.takes_value else self._decoded)(whole.member(attribute), scope)
            namespace = self.follower.follow(whole.here(whole.value.get("override_namespace")), scope).value
            body = kind.read(block.labels[0], {attribute: written.value, "override_namespace": namespace})
        else:
            written = self.follower.follow(whole, scope)
            body = kind.read_block(block._replace(attributes=written.value, blocks=[]))
        if not body or not has_literal_kind(body):
            return None
        if kind.takes_value and not scope and not whole.members and body == whole.value["manifest"]:
            return Manifest(whole.value["manifest"], document, ("manifest",))
        # Locals and files are shared between resources, and the passes edit each object.
        body = self.follower.copy(body) if written.members or scope or written.document is not document else body
        followed = FollowedDocument(document, whole.value | {"manifest": body}, written, is_typed=not attribute)
        manifest = Manifest(body, followed, ("manifest",))
        manifest.in_manifest_resource = kind.takes_value
        return manifest

    def _decoded(self, attribute: Traced, scope: Scope) -> Traced:
        text = self.follower.text(attribute, scope)
        try:
            return text.encodes or decode(text, yaml_body)
        except Failure as failure:
            self.follower.met.update(failure.findings)
            return text


def _overridden(entries: Sequence[Entry]) -> Traced:
    """A later block replaces each argument and each type of nested block that it has. Only `lifecycle` is merged."""
    blocks = [Traced(document.value, document) for _, document in entries]
    members = {key: block.member(key) for block in blocks for key in block.value}
    lifecycle = {key: value for block in blocks for key, value in lifecycle_of(block.value).items()}
    if any("enabled" in lifecycle_of(block.value) for block in blocks[1:]):
        lifecycle["enabled"] = Expression.of("overridden")  # OpenTofu 1.11 ignores it, and a later one may not.
    return blocks[0].holding(members | {"lifecycle": blocks[0].here([lifecycle])}) if blocks[1:] else blocks[0]
