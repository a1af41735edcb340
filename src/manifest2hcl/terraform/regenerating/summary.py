"""Say what the next apply will create and destroy."""

from collections.abc import Iterator, Sequence

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.terraform.regenerating.handover import refusal
from manifest2hcl.terraform.regenerating.pairing import spellings
from manifest2hcl.terraform.resources import OldResource, Resources

_WHAT_GOES_WITH_IT = {
    ("", "Namespace"): "everything in it",
    ("", "PersistentVolume"): "the way to its data",
    ("", "PersistentVolumeClaim"): "its data, unless the volume is retained",
    ("apiextensions.k8s.io", "CustomResourceDefinition"): "every object of its kind",
}


def check_leaving(leaving: Sequence[OldResource], resources: Resources) -> Iterator[Finding]:
    """These will be destroyed, which is right only if their objects have left the input or were excluded."""
    bundle = resources.bundle
    unasked = [item for item, why in bundle.left_out.items() if why.rule is not rules.REQUESTED_CHANGE]
    left_out = {bundle.identity_of(manifest): manifest for manifest in unasked}
    for old in leaving:
        for identity in spellings(old, resources):
            if resource := resources.by_identity.get(identity):
                yield refusal(old, resource.manifest, "is a second resource for it, whose end would delete it", None)
            elif manifest := left_out.get(identity):
                yield refusal(old, manifest, f"is left out now: {bundle.left_out[manifest].message}", None)


def summarise(new: Sequence[str], leaving: Sequence[OldResource], patches: Sequence[str]) -> Iterator[Finding]:
    destroyed = [old for old in leaving if old.block.attributes.get("apply_only") is not True]
    forgotten = [str(old) for old in leaving if old.block.attributes.get("apply_only") is True]
    groups = {
        "new": new,
        "Terraform will destroy": [*map(str, destroyed), *patches],
        "retained, and no longer managed": forgotten,
    }
    if parts := [f"{label}: {', '.join(names)}" for label, names in groups.items() if names]:
        yield Finding(rules.CHANGED_OBJECTS, "; ".join(parts))
    for old in destroyed:
        if cost := _WHAT_GOES_WITH_IT.get(old.identity[:2]):
            advice = f"To keep it, put it back in the input, or run: terraform state rm {old.address}"
            yield Finding(rules.DESTROYS_DATA, f"Terraform will destroy {old}, and with it {cost}", advice=advice)
