"""Every object in some sources that are Terraform files, plans or states."""

import os
from collections.abc import Sequence

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Document, Files, Source
from manifest2hcl.existing.modules import Held, Module, Unfollowed
from manifest2hcl.existing.plain import make_plain
from manifest2hcl.existing.show_json import ShowJson
from manifest2hcl.existing.traced import FollowedDocument
from manifest2hcl.kube.catalog import Catalog


class TerraformObjects:
    def __init__(
        self, sources: Sequence[Source], shown: Sequence[Document], files: Files | None, *, guesses: bool
    ) -> None:
        """With `guesses`, an unknown condition is taken to hold, which is enough to check an object."""
        by_folder: dict[str, list[Source]] = {}
        for source in sources:
            by_folder.setdefault(os.path.dirname(source.name), []).append(source)
        modules = [Module(group, files, guesses=guesses) for group in by_folder.values()]
        plans = [ShowJson(document) for document in shown]
        self.held: list[Held] = [held for module in modules for held in module.held]
        self.held += [instance.held for plan in plans for instance in plan.instances]
        self.unfollowed: list[Unfollowed] = [item for module in modules for item in module.unfollowed]
        self.unfollowed += [item for plan in plans for item in plan.unfollowed]
        self.findings = [finding for module in modules for finding in module.findings]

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

    def files_given_whole(self) -> set[Source]:
        """The YAML that reaches kubernetes_manifest as it stands, with nothing merged in or excused as computed."""
        found: dict[Source, bool] = {}
        for manifest, _ in self.held:
            if isinstance(document := manifest.document, FollowedDocument):
                origin = document.written.document
                is_whole = origin.syntax != "hcl" and not document.written.path and not origin.source.is_terraform
                is_plain = manifest.in_manifest_resource and "computed_fields" not in document.value
                found[origin.source] = found.get(origin.source, True) and is_whole and is_plain
        return {source for source, is_given_whole in found.items() if is_given_whole}

    def files_read(self) -> set[Source]:
        return {manifest.document.source_at(manifest.prefix) for manifest, _ in self.held}
