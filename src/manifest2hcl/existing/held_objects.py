"""Every object in some sources that are Terraform files, plans or states."""

from collections.abc import Sequence

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Document, Files, Source
from manifest2hcl.existing.modules import SourceModule
from manifest2hcl.existing.plain import Held, make_plain
from manifest2hcl.existing.show_json import ShowJson
from manifest2hcl.kube.catalog import Catalog
from manifest2hcl.read.terraform_module import modules_of


class TerraformObjects:
    def __init__(
        self, sources: Sequence[Source], plans: Sequence[Document], files: Files | None, *, guesses: bool
    ) -> None:
        """With `guesses`, an unknown condition is taken to hold, which is enough to check an object."""
        wanted = [blocks for blocks in modules_of(sources, files) if guesses or not blocks.is_alternative]
        self.modules = [SourceModule(blocks, files, guesses=guesses) for blocks in wanted]
        self.findings = list(dict.fromkeys(finding for module in self.modules for finding in module.findings))
        self.held: list[Held] = []
        # The address and the place of each resource with an object that cannot be told.
        self.unfollowed: list[tuple[str, Place]] = []
        resources = [resource for module in self.modules for resource in module.resources]
        for resource in resources:
            self.held += [Held(manifest, resource.type) for _, manifest in resource.instances if manifest]
            if not all(manifest for _, manifest in resource.instances):
                block, document = resource.entries[0]
                place = Place(document.source, document.span.start, len(block.type))
                self.unfollowed.append((".".join(block.labels), place))
        for document in plans:
            plan = ShowJson(document)
            self.held += [instance.held for instance in plan.instances]
            self.unfollowed += [(address, Place(document.source)) for address in plan.unfollowed]

    def make_plain(self, kubernetes_version: str | None) -> list[Finding]:
        """For `convert`, which gives exact objects or none."""
        catalog = Catalog([], kubernetes_version)
        findings = [finding for held in self.held for finding in make_plain(held, catalog)]
        for manifest, _ in self.held:
            is_named = manifest.get("metadata", "name") or manifest.get("metadata", "generateName")
            if not is_named and type(manifest.get("metadata")) is not Expression:
                message = f"this {manifest.kind} has no metadata.name"
                findings.append(Finding(rules.INCOMPLETE_OBJECT, message, manifest))
        for address, place in self.unfollowed:
            findings.append(Finding(rules.UNKNOWN_VALUE, f"there is no telling what {address} holds", at=place))
        return [*self.findings, *findings]
