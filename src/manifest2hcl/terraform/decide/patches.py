"""Labels and annotations on objects that Terraform does not manage."""

from manifest2hcl.bundle import Bundle
from manifest2hcl.hcl.writer import Block
from manifest2hcl.terraform.blocks import KUBERNETES, Placed, provider_attribute, target_attributes
from manifest2hcl.terraform.decide.resource_names import digest, usual_name

_LONGEST_MANAGER = 128


def patch_blocks(bundle: Bundle) -> list[Placed]:
    """One resource and one field manager for each key. Resources that share a manager erase each other's keys."""
    # A later patch of the same key wins.
    entries = {(*bundle.identity_of(item.patch), item.section, item.key): item for item in bundle.outside_entries}
    blocks = []
    for identity, (patch, section, key, value) in entries.items():
        # The suffix is always there. Were it added on a collision, destroying the old name would remove the key.
        name = usual_name(*identity[1:4], key, digest(*identity))
        resource_type = "kubernetes_labels" if section == "labels" else "kubernetes_annotations"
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
        blocks.append(Placed(patch, Block("resource", (resource_type, name), body), KUBERNETES))
    return blocks
