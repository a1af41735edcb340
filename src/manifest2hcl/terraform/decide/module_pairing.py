"""Pair the objects of all conversions with the old resources of all, since an object may go from one to another."""

from collections.abc import Sequence
from typing import Any

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.values import dig, without
from manifest2hcl.kube.kinds import Worth, traits_of
from manifest2hcl.terraform.decide.pairing import Pairs, assumptions, pair_exactly, pair_through_variables
from manifest2hcl.terraform.decide.retaining import is_released, retained_by_name
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.memory import Memory, OldResource
from manifest2hcl.terraform.resources import Conversion


class ModulePairing:
    """The surest pairs are made first."""

    def __init__(self, conversions: Sequence[Conversion], orphans: Sequence[Memory], folder: Folder) -> None:
        """`orphans` has what each conversion wrote that is gone."""
        self.pairs: Pairs = {}
        self.findings = [stop for memory in orphans for stop in (*memory.problems, *memory.unidentified.values())]
        self._conversions, self._orphans = conversions, orphans
        self._left = [old for memory in orphans for old in memory.resources]
        self._pair_exactly()
        # The input itself says that these have left it.
        self._given_up = {old for item in conversions for old in retained_by_name(self._left, item.bundle)}
        defaults = _defaults([*orphans, *(conversion.memory for conversion in conversions)], folder)
        known = {f"var.{name}": value for name, value in defaults.items() if type(value) is str}
        values = dict(known)
        turns = [(conversion, offer) for offer in (self._own, self._of_others) for conversion in conversions]
        for conversion, offer in turns:
            self._pair_through_variables(conversion, offer(conversion), values)
        retained = {old for item in conversions for old in self._left if is_released(old, item.bundle)}
        if values:
            for conversion, offer in turns:
                self._pair_against_values(conversion, [old for old in offer(conversion) if old not in retained])
        self.findings = [*dict.fromkeys(self.findings), *assumptions(without(values, *known))]
        # What each variable has stood for so far, by its name.
        self.variable_values = defaults | {code.removeprefix("var."): text for code, text in values.items()}

    def with_heritage(self) -> list[Conversion]:
        """A conversion that has the objects of one that is gone also remembers what that did."""
        conversions = list(self._conversions)
        for gone in self._orphans:
            olds = set(gone.resources)
            shares = [sum(self.pairs.get(manifest) in olds for manifest in item.bundle) for item in conversions]
            retains = [any(is_released(old, item.bundle) for old in olds) for item in conversions]
            if not any(shares) and not any(retains):
                continue
            index = shares.index(max(shares)) if any(shares) else retains.index(True)
            own = conversions[index].memory
            memory = own._replace(
                asked_types=own.asked_types if own.exists else gone.asked_types,
                releases={**gone.releases, **own.releases},
                helm_addresses=[*own.helm_addresses, *gone.helm_addresses],
            )
            conversions[index] = conversions[index]._replace(memory=memory)
        return conversions

    def leaving(self) -> list[list[OldResource]]:
        """For each conversion. An orphan goes to the first that retains it, or else to the first of all."""
        left = set(self._left)
        leaving = [[old for old in item.memory.resources if old in left] for item in self._conversions]
        orphans = [old for memory in self._orphans for old in memory.resources if old in left]
        for old in orphans:
            retains = [is_released(old, item.bundle) for item in self._conversions]
            leaving[retains.index(True) if any(retains) else 0].append(old)
        return leaving

    def _pair_exactly(self) -> None:
        own = [pair_exactly(item.memory.resources, item.bundle, self.pairs) for item in self._conversions]
        self._left[:0] = [old for olds in own for old in olds]
        for conversion in self._conversions:
            offered = self._of_others(conversion)
            self._settle(offered, pair_exactly(offered, conversion.bundle, self.pairs))

    def _own(self, conversion: Conversion) -> list[OldResource]:
        own = set(conversion.memory.resources) if self._left else ()
        return [old for old in self._left if old in own]

    def _of_others(self, conversion: Conversion) -> list[OldResource]:
        """The same object in another cluster is another object."""
        own = set(self._own(conversion))
        return [old for old in self._left if old not in own and old.cluster == conversion.bundle.settings.cluster]

    def _settle(self, offered: Sequence[OldResource], left: Sequence[OldResource]) -> None:
        paired = {*offered} - {*left}
        self._left = [old for old in self._left if old not in paired]

    def _pair_through_variables(
        self, conversion: Conversion, offered: list[OldResource], values: dict[str, str] | None
    ) -> None:
        declared = [old for old in offered if old.address and old not in self._given_up]
        left, ambiguities = pair_through_variables(declared, conversion.bundle, self.pairs, values)
        self.findings += ambiguities
        # What has left earlier says nothing of what a variable in a name stands for now.
        released = [old for old in offered if old.is_released and _has_namesake(old, conversion.bundle)]
        left += pair_through_variables(released, conversion.bundle, self.pairs, values)[0]
        self._settle([*declared, *released], left)

    def _pair_against_values(self, conversion: Conversion, offered: list[OldResource]) -> None:
        """Each state may give a variable another value than the one that is known. If not, the object is replaced."""
        unpaired = [manifest for manifest in conversion.bundle if manifest not in self.pairs]
        self._pair_through_variables(conversion, offered, None)
        paired = [manifest for manifest in unpaired if manifest in self.pairs]
        if paired:
            names = ", ".join(str(self.pairs[manifest]) for manifest in paired)
            message = f"with the known values of the variables, Terraform will replace: {names}"
            self.findings.append(Finding(rules.CHANGED_OBJECTS, message))
        for manifest in paired:
            old, traits = self.pairs[manifest], traits_of(manifest.group_kind)
            is_guarded = old.identity.kind == "Service" and dig(old.values, "lifecycle", 0, "create_before_destroy")
            if traits.worth is Worth.DATA or old.is_protected or is_guarded:
                message = f"with the known values of the variables it is not {old}, and replacing that {traits.cost}"
                advice = "If the two are one object in each state, or you mean to replace it, write with --force."
                self.findings.append(Finding(rules.DESTROYS_DATA, message, manifest, advice=advice))


def _defaults(memories: Sequence[Memory], folder: Folder) -> dict[str, Any]:
    generated = {name: value for memory in memories for name, value in memory.variable_defaults.items()}
    declared = [block for _, block in folder.blocks if block.type == "variable"]
    return generated | {"".join(block.labels): block.attributes.get("default") for block in declared}


def _has_namesake(old: OldResource, bundle: Bundle) -> bool:
    return any(item.identity[:2] == old.identity[:2] for item in bundle.named(old.identity.name))
