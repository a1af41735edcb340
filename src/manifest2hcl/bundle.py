"""The set of objects that the passes work on, and how an edit changes it."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from manifest2hcl.core.edits import apply_edits
from manifest2hcl.core.findings import REMOVE, Edit, Finding
from manifest2hcl.core.model import Identity, Manifest, Path, group_of
from manifest2hcl.kube.catalog import Catalog
from manifest2hcl.settings.model import ObjectSettings, Settings
from manifest2hcl.settings.selectors import Selector


class OutsideEntry(NamedTuple):
    """A label or annotation for an object that is not in the input."""

    patch: Manifest
    # labels, annotations or template_annotations.
    section: str
    key: str
    value: str


class Bundle:
    def __init__(
        self, manifests: list[Manifest], settings: Settings, catalog: Catalog, patches: Sequence[Manifest] = ()
    ) -> None:
        self.manifests = manifests
        self.settings = settings
        self.catalog = catalog
        self.patches = patches
        self.outside_entries: list[OutsideEntry] = []
        # Objects of the input that will not be emitted, each with the finding that says why.
        self.left_out: dict[Manifest, Finding] = {}

    def __iter__(self) -> Iterator[Manifest]:
        return iter(self.manifests)

    def namespace_of(self, manifest: Manifest) -> str:
        """Where the object ends up, whether or not that is written in it yet."""
        namespaced = self.catalog.of(manifest).namespaced
        if namespaced is False:
            return ""
        return manifest.namespace or ((self.settings.namespace or "default") if namespaced else "")

    def identity_of(self, manifest: Manifest) -> Identity:
        return Identity(manifest.group, manifest.kind, self.namespace_of(manifest), manifest.name)

    def owner_identity(self, child: Manifest, reference: dict[str, Any]) -> Identity:
        """An ownerReference names no namespace: the owner is in the child's, or in none."""
        api_version, kind, name = (reference.get(key) or "" for key in ("apiVersion", "kind", "name"))
        api_version, kind = str(api_version), str(kind)
        is_global = self.catalog.lookup(api_version, kind).namespaced is False
        namespace = "" if is_global else self.namespace_of(child)
        return Identity(group_of(api_version), kind, namespace, name if isinstance(name, str) else str(name))

    def matches(self, selector: Selector | None, manifest: Manifest) -> bool:
        if selector is None:
            return True
        return selector.matches(manifest.api_version, manifest.kind, self.namespace_of(manifest), manifest.name)

    def matching(self, selector: Selector) -> list[Manifest]:
        return [manifest for manifest in self if self.matches(selector, manifest)]

    def settings_for(self, manifest: Manifest) -> Sequence[ObjectSettings]:
        entries = self.settings.per_object
        return entries if len(entries) == 1 else [entry for entry in entries if self.matches(entry.select, manifest)]

    def selected_by(self, entry: ObjectSettings) -> list[Manifest]:
        return [manifest for manifest in self if self.matches(entry.select, manifest)]

    def apply(self, findings: Sequence[Finding]) -> list[Finding]:
        """Make the edits of one pass. Gives the findings back, each tied to where its value was written."""
        tied = [_tied(finding) for finding in findings]
        edits: dict[Manifest, list[tuple[Path, Edit]]] = {}
        for finding in tied:
            if finding.manifest and finding.edit is REMOVE and not finding.path:
                self.left_out[finding.manifest] = finding
            elif finding.manifest and finding.edit is not None:
                edits.setdefault(finding.manifest, []).extend(finding.edits)
        for manifest, own in edits.items():
            apply_edits(manifest, own)
        if self.left_out:
            self.manifests = [manifest for manifest in self if manifest not in self.left_out]
        return tied


def _tied(finding: Finding) -> Finding:
    if not finding.manifest or not finding.path:
        return finding
    return finding._replace(written_path=finding.manifest.written_path(finding.path))
