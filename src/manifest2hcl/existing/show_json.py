"""The objects in what `terraform show -json` prints of a plan or a state."""

from typing import Any, NamedTuple

from manifest2hcl.core.expressions import UNSET_IN_PLAN
from manifest2hcl.core.model import Document, Manifest, Node, has_literal_kind
from manifest2hcl.core.values import Path, dig, list_at, walk
from manifest2hcl.existing.plain import Held
from manifest2hcl.hcl.syntax import ReadBlock
from manifest2hcl.read.decoders import yaml_body
from manifest2hcl.read.parsed import Unreadable
from manifest2hcl.read.plans import resources_in
from manifest2hcl.terraform.types import type_named
from manifest2hcl.terraform.types.base import ResourceType


class Instance(NamedTuple):
    address: str
    block: ReadBlock
    held: Held


class ShowJson:
    def __init__(self, document: Document) -> None:
        self.instances: list[Instance] = []
        self.unfollowed: list[str] = []
        self._source = document.source
        # Its one line holds every value, so nothing may quote it or point into it.
        self._source.rendered = True
        for resource in resources_in(document.value):
            is_managed = resource.get("mode") == "managed" and isinstance(resource.get("values"), dict)
            if is_managed and (resource_type := type_named(str(resource.get("type")))):
                self._add(resource, resource_type)

    def _add(self, resource: dict[str, Any], resource_type: ResourceType) -> None:
        address, values = str(resource.get("address")), resource["values"]
        block = ReadBlock("resource", (resource["type"], str(resource.get("name"))), values, [])
        document = Document(self._source, "hcl", range(0), dict(values), lambda _: Node(0, 0))
        body = _object(resource_type, block)
        if not body or not has_literal_kind(body):
            self.unfollowed.append(address)
            return
        document.value["manifest"] = body
        document.is_followed = True
        manifest = Manifest(body, document, ("manifest",))
        manifest.address = address
        manifest.in_manifest_resource = resource_type.takes_value
        marks = resource.get("sensitive_values")
        if resource_type.takes_value:
            manifest.sensitive_paths = _marked(dig(marks, "manifest"))
        elif resource_type.object_attribute:
            # The provider marks all of its text, but shows it in plans apart from these.
            manifest.sensitive_paths = [tuple(str(name).split(".")) for name in list_at(values, "sensitive_fields")]
        elif any(_marked(marks)):
            manifest.sensitive_paths = [()]
        self.instances.append(Instance(address, block, Held(manifest, resource_type)))


def _object(resource_type: ResourceType, block: ReadBlock) -> dict[str, Any] | None:
    values, attribute = block.attributes, resource_type.object_attribute
    if attribute and isinstance(values.get(attribute), str):
        try:
            values = values | {attribute: yaml_body(values[attribute]).value}
        except Unreadable:
            return None
    elif attribute and values.get(attribute) is None:
        values = values | {attribute: values.get("object")}  # As after an import.
    elif values.get("data") is UNSET_IN_PLAN:
        values = values | {"data": None}  # A controller may fill a Secret in.
    return resource_type.read(block.labels[0], values)


def _marked(marks: Any) -> list[Path]:
    return [path for path, mark in walk(marks) if mark is True]
