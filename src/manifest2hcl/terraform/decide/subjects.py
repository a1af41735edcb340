"""Join each object with its old resource, across all conversions, since an object may go from one to another."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Identity, Manifest
from manifest2hcl.core.values import grouped
from manifest2hcl.kube.helm import hook_of, is_kept
from manifest2hcl.terraform.decide.pairing import Pairs, pair_exactly, pair_through_variables
from manifest2hcl.terraform.decide.resource_names import resource_names
from manifest2hcl.terraform.decide.takeover import Takeover
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.memory import Memory, OldResource
from manifest2hcl.terraform.resources import Conversion
from manifest2hcl.terraform.subject import Peers, Subject


class Paired(NamedTuple):
    """Of one conversion."""

    subjects: list[Subject]
    leaving: list[OldResource]
    helm_addresses: list[str]
    findings: list[Finding]
    # What each variable has stood for so far, by its name.
    variable_values: dict[str, Any]


def gather_subjects(conversions: Sequence[Conversion], orphans: Memory, folder: Folder) -> list[Paired]:
    """`orphans` is what conversions wrote that are gone. The first conversion answers for it."""
    pairs: Pairs = {}
    values: list[dict[str, str]] = [{} for _ in conversions]
    leaving, findings = _pair(conversions, orphans, pairs, values)
    members: dict[str, list[tuple[Manifest, Identity, Bundle]]] = {}
    identities = {manifest: bundle.identity_of(manifest) for bundle, *_ in conversions for manifest in bundle}
    for bundle, *_ in conversions:
        members.setdefault(bundle.settings.cluster, []).extend((item, identities[item], bundle) for item in bundle)
    peers = {cluster: Peers(own) for cluster, own in members.items()}
    findings[0] += [*orphans.problems, *orphans.unidentified.values()]
    paired = []
    for conversion, own_leaving, own_findings, own_values in zip(conversions, leaving, findings, values, strict=True):
        bundle, losses, memory, state, _ = conversion
        takeover = Takeover(state, bundle, memory, pairs, folder) if state else None
        own_findings += [*memory.problems, *(takeover.findings if takeover else ())]
        unidentified = memory.unidentified.items()
        own_findings += [stop for address, stop in unidentified if not (takeover and takeover.accounts_for(address))]
        helm_addresses = list(dict.fromkeys([*memory.helm_addresses, *(takeover.helm_addresses if takeover else ())]))
        is_adopted = bundle.settings.adopt or bool(helm_addresses)
        by_manifest = grouped(losses, lambda loss: loss.manifest)
        subjects = []
        for manifest, name in zip(bundle, resource_names(bundle), strict=True):
            own_rules = bundle.settings_for(manifest)
            subject = Subject(
                manifest,
                identities[manifest],
                name,
                bundle,
                peers[bundle.settings.cluster],
                own_rules,
                pairs.get(manifest),
                by_manifest.get(manifest, ()),
                hook_of(manifest),
                is_adopted,
                is_kept(manifest) and all(entry.retain is None for entry in own_rules),
            )
            subjects.append(subject)
        in_use = {**memory.variable_defaults, **{code.removeprefix("var."): text for code, text in own_values.items()}}
        paired.append(Paired(subjects, own_leaving, helm_addresses, own_findings, in_use))
    return paired


def _pair(
    conversions: Sequence[Conversion], orphans: Memory, pairs: Pairs, values: Sequence[dict[str, str]]
) -> tuple[list[list[OldResource]], list[list[Finding]]]:
    """Gives, for each conversion, the old resources that are left, and the findings."""
    own = [pair_exactly(item.memory.resources, item.bundle, pairs) for item in conversions]
    unpaired = [*(old for olds in own for old in olds), *orphans.resources]
    for bundle, *_ in conversions:
        if unpaired and any(manifest not in pairs for manifest in bundle):
            # The same object in another cluster is another object.
            others = [old for old in unpaired if old.cluster != bundle.settings.cluster]
            offered = [old for old in unpaired if old.cluster == bundle.settings.cluster]
            unpaired = [*others, *pair_exactly(offered, bundle, pairs)]
    remaining = set(unpaired)
    findings = []
    for conversion, olds, own_values in zip(conversions, own, values, strict=True):
        nearby = [old for old in orphans.resources if old.cluster == conversion.bundle.settings.cluster]
        offered = [old for old in [*olds, *nearby] if old in remaining]
        left, found = pair_through_variables(offered, conversion.bundle, pairs, own_values)
        remaining -= {*offered} - {*left}
        findings.append(found)
    own[0] += orphans.resources
    return [[old for old in olds if old in remaining] for olds in own], findings
