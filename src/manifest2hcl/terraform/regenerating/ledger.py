"""Every old resource stays, is moved, is handed over, or is named as one that Terraform will destroy."""

from collections.abc import Iterator, Sequence

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Finding
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.regenerating import moves, pairing, summary
from manifest2hcl.terraform.regenerating.previous import OldFile, Previous
from manifest2hcl.terraform.resources import OldResource, Resources


class Ledger:
    """For all the conversions that write to one module, since an object may go from one to another."""

    def __init__(
        self, conversions: Sequence[tuple[Resources, list[OldFile]]], orphans: list[OldFile], folder: Folder
    ) -> None:
        """`orphans` were written by conversions that are gone. Sets `previous` on the resources."""
        self._groups = [resources for resources, _ in conversions]
        self._previous = [Previous(files) for files in [*(files for _, files in conversions), orphans]]
        self._had_output = {id(resources) for resources, files in conversions if files or orphans}
        self.history = moves.History({old: new for item in self._previous for old, (new, _) in item.moves.items()})
        self.triggers = {address for item in self._previous for address in item.triggers}
        self._findings: list[Finding] = []
        self.leaving = self._pair()
        for resources, previous in zip(self._groups, self._previous, strict=False):
            if resources.state:
                self._take_over(resources, previous, folder)

    def _take_over(self, resources: Resources, previous: Previous, folder: Folder) -> None:
        from manifest2hcl.terraform.regenerating.takeover import Takeover

        takeover = Takeover(resources, self.history, folder)
        replaced = {*previous.unidentified, *(old.address for old in previous.resources)}
        self._findings += [*takeover.findings, *takeover.old_blocks(replaced)]
        previous.resources = [old for old in previous.resources if old not in takeover.superseded]
        for address in list(filter(takeover.accounts_for, previous.unidentified)):
            del previous.unidentified[address]
        self._had_output.add(id(resources))

    def _pair(self) -> dict[OldResource, None]:
        own = [
            pairing.pair_exactly(previous.resources, resources)
            for resources, previous in zip(self._groups, self._previous, strict=False)
        ]
        leaving = dict.fromkeys(old for olds in [*own, self._previous[-1].resources] for old in olds)
        for resources in self._groups if len(self._groups) > 1 or self._previous[-1].resources else ():
            if leaving and not all(resource.previous for resource in resources):
                # The same object in another cluster is another object.
                offered = [old for old in leaving if _alias(old) == _alias_of(resources)]
                _strike(leaving, offered, pairing.pair_exactly(offered, resources))
        for resources, olds in zip(self._groups, own, strict=True):
            offered = [old for old in [*olds, *self._previous[-1].resources] if old in leaving]
            left, findings = pairing.pair_through_variables(offered, resources)
            _strike(leaving, offered, left)
            self._findings += [*findings, *summary.check_leaving(left, resources)]
        return leaving

    def add_moves(self, resources: Resources) -> None:
        for resource in resources:
            if old := resource.previous or resource.succeeds:
                moves.add_moves(resource, old, self.history, self.triggers)

    def close(self, patch_addresses: set[str]) -> Iterator[Finding]:
        """Once every address is settled."""
        resources = [resource for group in self._groups for resource in group]
        olds = [old for previous in self._previous for old in previous.resources]
        for previous in self._previous:
            yield from previous.problems
            yield from previous.unidentified.values()
        yield from self._findings
        yield from moves.check_addresses(resources, olds, self.history)
        moves.release_declared(resources)
        known = {resource for group in self._groups if id(group) in self._had_output for resource in group}
        new = [str(resource.manifest) for resource in resources if not resource.previous and resource in known]
        patches = [address for item in self._previous for address in item.patch_addresses]
        gone = [address for address in patches if address not in patch_addresses]
        yield from summary.summarise(new, list(self.leaving), gone)


def _strike(leaving: dict[OldResource, None], offered: list[OldResource], left: list[OldResource]) -> None:
    for old in set(offered) - set(left):
        del leaving[old]


def _alias(old: OldResource) -> str:
    provider = old.block.attributes.get("provider")
    return (provider.code or "").partition(".")[2] if type(provider) is Expression else ""


def _alias_of(resources: Resources) -> str:
    settings = resources.bundle.settings
    return (settings.provider or settings.kubectl_provider or "").partition(".")[2]
