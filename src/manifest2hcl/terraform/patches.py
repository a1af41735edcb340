"""Labels and annotations on objects that Terraform does not manage."""

from manifest2hcl.bundle import Bundle
from manifest2hcl.hcl.writer import Block
from manifest2hcl.model import Manifest
from manifest2hcl.terraform.blocks import provider_attribute, target_attributes
from manifest2hcl.terraform.names import digest, distinct, usual_name

_LONGEST_MANAGER = 128


def patch_blocks(bundle: Bundle) -> list[tuple[Manifest, Block]]:
    """One resource and one field manager for each key. Resources that share a manager erase each other's keys."""
    # A later patch of the same key wins.
    entries = {(*bundle.identity_of(item.patch), item.section, item.key): item for item in bundle.outside_entries}
    usual = [
        usual_name(kind, namespace, name, "template" if section.startswith("template") else "", key)
        for _, kind, namespace, name, section, key in entries
    ]
    types = ["kubernetes_labels" if item.section == "labels" else "kubernetes_annotations" for item in entries.values()]
    addresses = distinct([f"{type_}.{name}" for type_, name in zip(types, usual, strict=True)], list(entries))
    blocks = []
    for address, (patch, section, key, value) in zip(addresses, entries.values(), strict=True):
        manager = f"manifest2hcl/{section}/{key}"
        if len(manager) > _LONGEST_MANAGER:
            manager = f"{manager[: _LONGEST_MANAGER - 9]}-{digest(key)}"
        body = [
            provider_attribute(bundle.settings.provider),
            *target_attributes(patch.api_version, bundle.identity_of(patch)),
            {section: {key: value}},
            # A patch means "make it so", also where the cluster's own tools set the key.
            {"field_manager": manager, "force": True},
        ]
        blocks.append((patch, Block("resource", tuple(address.split(".")), body)))
    return blocks
