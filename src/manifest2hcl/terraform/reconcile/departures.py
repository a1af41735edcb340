"""What becomes of an object that has left the input: it is destroyed, or Terraform lets go of it."""

import shlex
from collections.abc import Iterator, Sequence

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import group_kind_of
from manifest2hcl.core.values import dig
from manifest2hcl.kube.helm import KEEP_POLICY, has_keep_policy, hook_of
from manifest2hcl.kube.kinds import Worth, traits_of
from manifest2hcl.settings.selectors import Selector
from manifest2hcl.terraform.decide.pairing import spellings
from manifest2hcl.terraform.memory import OldResource


def is_released(old: OldResource, bundle: Bundle) -> bool:
    rules_for_it = [entry for entry in bundle.settings.per_object if entry.retain is not None]
    choices = [entry.retain for entry in rules_for_it if not entry.select or is_selected(old, entry.select, bundle)]
    if choices and (old.address or choices[-1]):
        return bool(choices[-1])
    is_kept = old.remembered.get("kept") or has_keep_policy(dig(old.body, *KEEP_POLICY))
    return bool(old.is_released or is_kept or old.values.get("apply_only") is True)


def is_selected(old: OldResource, selector: Selector, bundle: Bundle) -> bool:
    identities = spellings(old, bundle)
    return any(selector.matches(old.api_version, kind, namespace, name) for _, kind, namespace, name in identities)


def check_destroyed(destroyed: Sequence[OldResource], bundle: Bundle) -> Iterator[Finding]:
    """Destroying is right only if the object has left the input or was excluded, and nothing is lost with it."""
    unasked = [item for item, why in bundle.left_out.items() if why.rule is not rules.REQUESTED_CHANGE]
    left_out = {bundle.identity_of(manifest): manifest for manifest in unasked if destroyed}
    present = {bundle.identity_of(manifest): manifest for manifest in bundle if destroyed and not hook_of(manifest)}
    for old in destroyed:
        traits = traits_of(group_kind_of(old.api_version, old.identity.kind))
        selector = shlex.quote(str(old))
        advice = f"To keep the object without Terraform, add --retain {selector}. To destroy it, write with --force."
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
        elif dig(old.values, "lifecycle", 0, "prevent_destroy"):
            yield Finding(rules.DESTROYS_DATA, f"{old} has left the input, and has prevent_destroy", advice=advice)


def check_retain_selectors(leaving: Sequence[OldResource], bundle: Bundle) -> Iterator[Finding]:
    for entry in bundle.settings.per_object:
        if not (entry.retain and entry.select) or entry.is_default or bundle.matching(entry.select):
            continue
        if not any(is_selected(old, entry.select, bundle) for old in leaving):
            yield Finding(rules.UNUSED_SETTING, f'the selector "{entry.select.text}" matches no object')
