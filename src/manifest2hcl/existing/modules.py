"""The objects that the resources of a module's source hold."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Document, Files, Manifest, Source, has_literal_kind
from manifest2hcl.core.values import Path, dig, show_path
from manifest2hcl.existing.decoding import Undecodable, decode_one
from manifest2hcl.existing.follower import Follower, TooMuch
from manifest2hcl.existing.traced import FollowedDocument, Guessing, Scope, Traced
from manifest2hcl.hcl.syntax import ReadBlock
from manifest2hcl.read.terraform import read_terraform_blocks
from manifest2hcl.terraform.types import MANIFEST, type_named
from manifest2hcl.terraform.types.base import ResourceType


class Held(NamedTuple):
    """An object, and the type of the resource that holds it."""

    manifest: Manifest
    type: ResourceType


class Unfollowed(NamedTuple):
    address: str
    place: Place


class Module:
    """The named files of one folder. Its other files are read too, for their locals."""

    def __init__(self, sources: Sequence[Source], files: Files | None, *, guesses: bool) -> None:
        self.held: list[Held] = []
        self.unfollowed: list[Unfollowed] = []
        self.findings: list[Finding] = []
        self._files = files
        self._folder = os.path.abspath(os.path.dirname(sources[0].name))
        self._named = {source: read_terraform_blocks(source) for source in sources}
        # A later one is asked only about what those before it cannot follow.
        self._followers = [
            Follower(self._folder, self._declared, files, guessing=guessing, is_root=lambda: self._is_root)
            for guessing in ((Guessing.HOLDS, Guessing.BRANCHES) if guesses else (Guessing.NEVER,))
        ]
        for blocks, error in self._named.values():
            self.findings += filter(None, [error])
            for block, document in blocks:
                if block.type == "resource" and len(block.labels) == 2 and (found := type_named(block.labels[0])):
                    self._add(block, document, found)
        # Terraform does not mind a file that is missing in a branch that it does not take.
        self.findings += {(item.message, item.at): item for item in self._followers[0].findings}.values()

    @cached_property
    def _blocks(self) -> list[tuple[ReadBlock, Document]]:
        others = self._files.terraform_in(self._folder) if self._files else []
        readings = [*self._named.values(), *(read_terraform_blocks(item) for item in others if item not in self._named)]
        return [entry for blocks, _ in readings for entry in blocks]

    @cached_property
    def _is_root(self) -> bool:
        return any(block.type == "provider" or "backend" in block.values() for block, _ in self._blocks)

    @cached_property
    def _declarations(self) -> dict[str, Traced]:
        found: dict[str, Traced] = {}
        for block, document in self._blocks:
            whole = Traced(document.value, document, ())
            if block.type == "locals":
                found |= {f"local.{name}": whole.member(name) for name in block.attributes}
            elif block.type == "data":
                found[".".join(block.header)] = whole
            elif block.type == "resource":
                found[".".join(block.labels)] = whole
        return found

    def _declared(self, name: str) -> Traced | None:
        return self._declarations.get(name) if name.startswith(("local.", "local_", "data.")) else None

    def _add(self, block: ReadBlock, document: Document, resource_type: ResourceType) -> None:
        whole = Traced(document.value, document, ())
        for follower in self._followers:
            try:
                found = [
                    None if scope is None else self._object(follower, block, whole, resource_type, scope)
                    for scope in _scopes(follower, whole)
                ]
            except (TooMuch, RecursionError):
                found = [None]
                break
            if all(found):
                break
        self.held += [Held(manifest, resource_type) for manifest in found if manifest]
        if not all(found):
            place = Place(document.source, document.span.start, len(block.type))
            self.unfollowed.append(Unfollowed(".".join(block.labels), place))

    def _object(
        self, follower: Follower, block: ReadBlock, whole: Traced, resource_type: ResourceType, scope: Scope
    ) -> Manifest | None:
        attribute = resource_type.object_attribute
        if attribute is None:
            written = follower.follow(whole, scope)
            body = resource_type.read_block(block._replace(attributes=written.value, blocks=[]))
        elif attribute in whole.value:
            written = _content(follower, whole.member(attribute), scope, is_text=resource_type is not MANIFEST)
            values = {
                key: follower.follow(whole.member(key), scope).value
                for key in whole.value.keys() & {"override_namespace"}
            }
            body = resource_type.read(block.labels[0], values | {attribute: written.value})
        else:
            return None
        if not body or not has_literal_kind(body):
            return None
        if (
            resource_type is MANIFEST
            and not scope
            and body == whole.value[attribute]
            and not any(written.misread_paths())
        ):
            return Manifest(whole.value[attribute], whole.document, ("manifest",))
        respell = partial(_block_path, written.value) if attribute is None else lambda path: path
        body = _copy(follower, body) if written.members or scope or written.document is not whole.document else body
        document = FollowedDocument(whole.document, whole.value | {"manifest": body}, written, respell)
        document.is_guessed = follower.guessing is Guessing.BRANCHES or _has_directives(written)
        manifest = Manifest(body, document, ("manifest",))
        manifest.in_manifest_resource = resource_type is MANIFEST
        for path in written.misread_paths():
            message = f"yamldecode reads {show_path(path)} differently from kubectl"
            self.findings.append(Finding(rules.AMBIGUOUS_SCALAR, message, manifest, path))
        return manifest


def _scopes(follower: Follower, block: Traced) -> Iterator[Scope | None]:
    """One for each instance. None where there is no telling which there are."""
    key = next((key for key in ("for_each", "count") if key in block.value), None)
    instances = follower.follow(block.member(key), {}) if key else block
    if not key:
        yield {}
    elif key == "count" and type(instances.value) is int:
        follower.spend(max(instances.value, 0) * 1000)
        yield from ({"count": instances.here({"index": index})} for index in range(instances.value))
    elif key == "for_each" and isinstance(instances.value, dict | list):
        yield from ({"each": _each(instances, step, member)} for step, member in instances.items())
    else:
        yield {} if follower.guessing else None


def _content(follower: Follower, attribute: Traced, scope: Scope, *, is_text: bool) -> Traced:
    if not is_text:
        return follower.follow(attribute, scope)
    try:
        return decode_one(follower.text(attribute, scope))
    except Undecodable as error:
        follower.findings += filter(None, [error.finding])
        return attribute.here(None)


def _copy(follower: Follower, value: Any) -> Any:
    """Locals and files are shared between resources, and the passes edit each object."""
    follower.spend(len(value) if isinstance(value, str) else 32)
    if isinstance(value, dict):
        return {key: _copy(follower, member) for key, member in value.items()}
    return [_copy(follower, element) for element in value] if isinstance(value, list) else value


def _has_directives(written: Traced) -> bool:
    source, span = written.document.source, written.document.span
    return source.text.find("%{", span.start, span.stop) >= 0 or any(map(_has_directives, written.members.values()))


def _each(instances: Traced, step: str | int, member: Traced) -> Traced:
    return instances.holding({"key": member if isinstance(step, int) else instances.here(step), "value": member})


def _block_path(values: Any, path: Path) -> Path:
    """Where a typed resource has a field, for as far as its name tells."""
    found: Path = ()
    for step in path:
        if isinstance(step, str) and isinstance(dig(values, *found), list):
            found += (0,)
        snake = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", str(step)).lower()
        names = [name for name in (step, snake, snake[:-1]) if dig(values, *found, name) is not None]
        if not names:
            break
        found += (names[0],)
    return found
