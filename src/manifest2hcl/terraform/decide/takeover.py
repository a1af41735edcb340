"""Pair objects with the resources that a state holds them under."""

import re
import shlex
from collections.abc import Iterator, Sequence

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, with_steps
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import grouped
from manifest2hcl.hcl.syntax import INSTANCE_KEY, without_keys
from manifest2hcl.terraform.decide.pairing import Pairs, assumptions, pair_exactly, pair_through_variables, spellings
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.memory import HelmRelease, Memory, OldResource, State


class Takeover:
    """Adds to `pairs` what the state knows and the old output does not. Nothing that the output knew is dropped."""

    def __init__(self, state: State, bundle: Bundle, memory: Memory, pairs: Pairs, folder: Folder) -> None:
        self.findings: list[Finding] = []
        self._module = folder.caller.module if folder.caller else None
        inside = [old._replace(address=self._relative(old.address) or old.address) for old in state.resources]
        outside = {new for old, new in zip(state.resources, inside, strict=True) if not self._relative(old.address)}
        self._taken: set[OldResource] = set()
        self._blocks = grouped(inside, lambda old: without_keys(old.address))
        held = self._pair(inside, bundle)
        for manifest, old in held.items():
            known = pairs.get(manifest)
            if known and any(former.address in (old.address, without_keys(old.address)) for former in known.lineage):
                continue
            if old in outside:
                self.findings.append(self._from_outside(old, manifest))
            else:
                self._taken.add(old)
                pairs[manifest] = _joined(old, known) if known else old
        self.helm_addresses = [item.address for item in state.helm_releases if _is_release_of(item, bundle)]
        self.findings += self._old_blocks(memory)
        if not held and not self.helm_addresses:
            advice = "Check that it comes from the right folder and workspace."
            self.findings.append(Finding(rules.UNUSED_SETTING, "--state holds no object of the input", advice=advice))

    def accounts_for(self, address: str) -> bool:
        """Whether every instance of this block is taken over."""
        return address in self._blocks and self._taken.issuperset(self._blocks[address])

    def _pair(self, olds: Sequence[OldResource], bundle: Bundle) -> Pairs:
        held: Pairs = {}
        left = pair_exactly(olds, bundle, held)
        by_identity = {bundle.identity_of(manifest): manifest for manifest in held}
        for old in left:
            for twin in filter(None, map(by_identity.get, spellings(old, bundle))):
                advice = f"Take one out with: terraform state rm {shlex.quote(old.address)}"
                message = f"{old.address} is a second resource for it in the state"
                self.findings.append(Finding(rules.UNSAFE_REGENERATION, message, twin, advice=advice))
        values: dict[str, str] = {}
        self.findings += pair_through_variables(left, bundle, held, values)[1]
        self.findings += assumptions(values)
        return held

    def _old_blocks(self, memory: Memory) -> Iterator[Finding]:
        overwritten = {*memory.unidentified, *(old.address for old in memory.resources)}
        remaining = [address for address in self._blocks if address not in overwritten]
        releases = [without_keys(address) for address in self.helm_addresses if address not in memory.helm_addresses]
        if whole := [*filter(self.accounts_for, remaining), *releases]:
            message = f"delete these blocks: {', '.join(whole)}"
            yield Finding(rules.OLD_BLOCKS, message, advice="Then run terraform apply, which destroys nothing.")
        others = (old for address in remaining if not self.accounts_for(address) for old in self._blocks[address])
        if parts := [old.address for old in others if old in self._taken]:
            message = f"their blocks hold other objects too, so stop declaring only these: {', '.join(parts)}"
            yield Finding(rules.OLD_BLOCKS, message)

    def _relative(self, address: str) -> str | None:
        """A `moved` block names addresses from its own module. None for one that lies outside it."""
        if self._module is None:
            return address
        inside = re.match(rf"(?:.*\.)?module\.{re.escape(self._module)}(?:{INSTANCE_KEY})?\.", address)
        return address[inside.end() :] if inside else None

    def _from_outside(self, held: OldResource, manifest: Manifest) -> Finding:
        name = without_keys(held.address).rpartition(".")[2]
        key = held.address.rpartition(f".{name}")[2]
        target = f"module.{self._module}.{held.block_type}.{name}{key}"
        steps = [
            f"terraform state mv {shlex.quote(held.address)} {shlex.quote(target)}",
            "terraform show -json > state.json",
            "convert again with that state, and delete the old block",
        ]
        message = f"it is held by {held.address}, outside this module, from where a moved block here cannot fetch it"
        return Finding(rules.UNSAFE_REGENERATION, message, manifest, advice=with_steps("To take it over:", steps))


def _joined(held: OldResource, known: OldResource) -> OldResource:
    """Another state may have applied the old output."""
    history = {"trigger": known.trigger, "trigger_addresses": known.trigger_addresses, "has_import": known.has_import}
    return held._replace(formers=known.lineage, remembered=known.remembered, **history)


def _is_release_of(release: HelmRelease, bundle: Bundle) -> bool:
    for manifest in bundle:
        if rendered := manifest.document.source.release:
            name, namespace = rendered.name, bundle.settings.force_namespace or rendered.namespace
        else:
            name, namespace = manifest.get("metadata", "labels", "app.kubernetes.io/instance"), manifest.namespace
        # A variable may stand for any namespace.
        if name == release.name and namespace and (namespace == release.namespace or type(namespace) is not str):
            return True
    return False
