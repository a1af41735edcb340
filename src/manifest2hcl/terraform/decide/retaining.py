"""Which of the objects that have left the input Terraform is to let go of, and not destroy."""

from collections.abc import Sequence

from manifest2hcl.bundle import Bundle
from manifest2hcl.core.values import dig
from manifest2hcl.kube.helm import KEEP_POLICY, has_keep_policy
from manifest2hcl.settings.selectors import Selector
from manifest2hcl.terraform.decide.pairing import spellings
from manifest2hcl.terraform.memory import OldResource


def is_released(old: OldResource, bundle: Bundle) -> bool:
    rules_for_it = [entry for entry in bundle.settings.per_object if entry.retain is not None]
    choices = [entry.retain for entry in rules_for_it if not entry.select or is_selected(old, entry.select, bundle)]
    if choices and (old.address or choices[-1]):
        return bool(choices[-1])
    is_kept = old.remembered.get("kept") or has_keep_policy(dig(old.body, *KEEP_POLICY))
    # Helm forgets a hook, and the workloads may still read a password from it.
    is_kept = is_kept or ("install" in old.hook_events and old.identity[:2] == ("", "Secret"))
    return bool(old.is_released or is_kept or old.values.get("apply_only") is True)


def is_selected(old: OldResource, selector: Selector, bundle: Bundle) -> bool:
    identities = spellings(old, bundle)
    return any(selector.matches(old.api_version, kind, namespace, name) for _, kind, namespace, name in identities)


def retained_by_name(olds: Sequence[OldResource], bundle: Bundle) -> list[OldResource]:
    """Those that a selector retains which matches nothing in the input, and so says that they have left it."""
    selectors = [entry.select for entry in bundle.settings.per_object if entry.retain and entry.select]
    unmatched = [selector for selector in selectors if olds and not bundle.matching(selector)]
    return [old for old in olds if any(is_selected(old, selector, bundle) for selector in unmatched)]
