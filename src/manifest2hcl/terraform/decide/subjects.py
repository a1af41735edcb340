"""Join each object with its settings and its old resource."""

from collections.abc import Sequence
from typing import NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Identity, Manifest
from manifest2hcl.core.values import grouped
from manifest2hcl.kube.helm import hook_of, is_kept
from manifest2hcl.terraform.decide.module_pairing import ModulePairing
from manifest2hcl.terraform.decide.resource_names import resource_names
from manifest2hcl.terraform.decide.takeover import Takeover
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.memory import OldResource
from manifest2hcl.terraform.resources import Conversion
from manifest2hcl.terraform.subject import Peers, Subject


class Paired(NamedTuple):
    """Of one conversion."""

    subjects: list[Subject]
    leaving: list[OldResource]
    helm_addresses: list[str]
    findings: list[Finding]


def gather_subjects(conversions: Sequence[Conversion], pairing: ModulePairing, folder: Folder) -> list[Paired]:
    pairs = pairing.pairs
    members: dict[str, list[tuple[Manifest, Identity, Bundle]]] = {}
    identities = {manifest: bundle.identity_of(manifest) for bundle, *_ in conversions for manifest in bundle}
    for bundle, *_ in conversions:
        members.setdefault(bundle.settings.cluster, []).extend((item, identities[item], bundle) for item in bundle)
    peers = {cluster: Peers(own) for cluster, own in members.items()}
    paired = []
    for conversion, own_leaving in zip(conversions, pairing.leaving(), strict=True):
        bundle, losses, memory, state, _ = conversion
        takeover = Takeover(state, bundle, memory, pairs, folder) if state else None
        own_findings = [*memory.problems, *(takeover.findings if takeover else ())]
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
        paired.append(Paired(subjects, own_leaving, helm_addresses, own_findings))
    paired[0].findings.extend(pairing.findings)
    return paired
