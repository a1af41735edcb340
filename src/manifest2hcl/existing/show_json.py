"""The objects in what `terraform show -json` prints of a plan or a state."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Place
from manifest2hcl.core.model import Document, Manifest, Node, has_literal_kind
from manifest2hcl.core.values import Path, dig, list_at, mappings_in
from manifest2hcl.existing.decoding import Undecodable, decode_one
from manifest2hcl.existing.modules import Held, Unfollowed
from manifest2hcl.existing.traced import Traced
from manifest2hcl.hcl.syntax import ReadBlock
from manifest2hcl.terraform.types import MANIFEST, type_named
from manifest2hcl.terraform.types.base import ResourceType

UNKNOWN = Expression.of("known after apply")


class Instance(NamedTuple):
    address: str
    block: ReadBlock
    held: Held


class ShowJson:
    def __init__(self, document: Document) -> None:
        self.instances: list[Instance] = []
        self.unfollowed: list[Unfollowed] = []
        self._source = document.source
        # Its one line holds every value, so nothing may quote it or point into it.
        self._source.rendered = True
        root = document.value
        for resource in _planned(root) if "planned_values" in root else _stored(dig(root, "values", "root_module")):
            is_managed = resource.get("mode") == "managed" and isinstance(resource.get("values"), dict)
            if is_managed and (resource_type := type_named(str(resource.get("type")))):
                self._add(resource, resource_type)

    def _add(self, resource: dict[str, Any], resource_type: ResourceType) -> None:
        address, values = str(resource.get("address")), resource["values"]
        block = ReadBlock("resource", (resource["type"], str(resource.get("name"))), values, [])
        document = Document(self._source, "hcl", range(0), dict(values), lambda _: Node(0, 0))
        body = _object(resource_type, block, document)
        if not body or not has_literal_kind(body):
            self.unfollowed.append(Unfollowed(address, Place(self._source)))
            return
        document.value["manifest"] = body
        document.is_followed = True
        manifest = Manifest(body, document, ("manifest",))
        manifest.address = address
        manifest.in_manifest_resource = resource_type is MANIFEST
        marks = resource.get("sensitive_values")
        if resource_type is MANIFEST:
            manifest.sensitive_paths = list(_marked(dig(marks, "manifest"), ()))
        elif resource_type.object_attribute:
            # The provider marks all of its text, but shows it in plans apart from these.
            manifest.sensitive_paths = [tuple(str(name).split(".")) for name in list_at(values, "sensitive_fields")]
        elif any(_marked(marks, ())):
            manifest.sensitive_paths = [()]
        self.instances.append(Instance(address, block, Held(manifest, resource_type)))


def _object(resource_type: ResourceType, block: ReadBlock, document: Document) -> dict[str, Any] | None:
    values, attribute = block.attributes, resource_type.object_attribute
    if attribute and isinstance(values.get(attribute), str):
        try:
            values = values | {attribute: decode_one(Traced(values[attribute], document, ())).value}
        except Undecodable:
            return None
    elif attribute and values.get(attribute) is None:
        values = values | {attribute: values.get("object")}  # As after an import.
    return resource_type.read(block.labels[0], values)


def _stored(module: Any) -> Iterator[dict[str, Any]]:
    yield from (resource for resource in mappings_in(dig(module, "resources")) if not resource.get("deposed_key"))
    for child in mappings_in(dig(module, "child_modules")):
        yield from _stored(child)


def _planned(plan: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """In the form that a state has."""
    for resource in mappings_in(plan.get("resource_changes")):
        if (after := dig(resource, "change", "after")) is not None and not resource.get("deposed"):
            values = _with_unknowns(after, dig(resource, "change", "after_unknown"))
            yield resource | {"values": values, "sensitive_values": dig(resource, "change", "after_sensitive")}


def _with_unknowns(value: Any, marks: Any) -> Any:
    if marks is True:
        return UNKNOWN
    if isinstance(marks, dict) and isinstance(value, dict):
        return value | {key: _with_unknowns(value.get(key), mark) for key, mark in marks.items() if mark}
    if isinstance(marks, list) and isinstance(value, list):
        return [_with_unknowns(element, dig(marks, index)) for index, element in enumerate(value)]
    return value


def _marked(marks: Any, path: Path) -> Iterator[Path]:
    if marks is True:
        yield path
    elif isinstance(marks, dict | list):
        for step, inner in marks.items() if isinstance(marks, dict) else enumerate(marks):
            yield from _marked(inner, (*path, step))
