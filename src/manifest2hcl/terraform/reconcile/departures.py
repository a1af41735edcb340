"""What becomes of an object that has left the input: it is destroyed, or Terraform lets go of it."""

import shlex
from collections.abc import Iterator, Sequence

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import group_kind_of
from manifest2hcl.kube.helm import hook_of
from manifest2hcl.kube.kinds import Worth, traits_of
from manifest2hcl.terraform.decide.pairing import spellings
from manifest2hcl.terraform.decide.retaining import is_selected
from manifest2hcl.terraform.memory import OldResource


def check_destroyed(destroyed: Sequence[OldResource], bundle: Bundle) -> Iterator[Finding]:
    """Destroying is right only if the object has left the input or was excluded, and nothing is lost with it."""
    unasked = [item for item, why in bundle.left_out.items() if why.rule is not rules.REQUESTED_CHANGE]
    left_out = {bundle.identity_of(manifest): manifest for manifest in unasked if destroyed}
    present = {bundle.identity_of(manifest): manifest for manifest in bundle if destroyed and not hook_of(manifest)}
    for old in destroyed:
        traits = traits_of(group_kind_of(old.api_version, old.identity.kind))
        selector = shlex.quote(str(old))
        advice = f"To keep the object without Terraform, add --retain {selector}. To destroy it, write with --force."
        advice += "\nFor sync, list it under retain in a conversion."
        identities = spellings(old, bundle)
        twin = next(filter(None, map(present.get, identities)), None)
        if twin and old.cluster == bundle.settings.cluster:
            message = f"{old.address} is a second resource for it, whose end would delete it"
            advice = f"Run terraform state rm {old.address}, and write with --force."
            yield Finding(rules.UNSAFE_REGENERATION, message, twin, advice=advice)
        elif manifest := next(filter(None, map(left_out.get, identities)), None):
            message = f"{old.address} is left out now: {bundle.left_out[manifest].message}"
            yield Finding(rules.UNSAFE_REGENERATION, message, manifest, advice=advice)
        elif traits.worth is Worth.DATA:
            yield Finding(
                rules.DESTROYS_DATA, f"{old} has left the input, and destroying it {traits.cost}", advice=advice
            )
        elif old.is_protected:
            yield Finding(rules.DESTROYS_DATA, f"{old} has left the input, and has prevent_destroy", advice=advice)


def check_retain_selectors(leaving: Sequence[OldResource], bundle: Bundle) -> Iterator[Finding]:
    for entry in bundle.settings.per_object:
        if not (entry.retain and entry.select) or entry.is_default or bundle.matching(entry.select):
            continue
        if not any(is_selected(old, entry.select, bundle) for old in leaving):
            yield Finding(rules.UNUSED_SETTING, f'the selector "{entry.select.text}" matches no object')
