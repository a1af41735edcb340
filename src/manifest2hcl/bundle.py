"""The set of objects that the passes work on, and how an edit changes it."""

import fnmatch
import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.edits import apply_edits
from manifest2hcl.core.findings import REMOVE, Edit, Finding, Set
from manifest2hcl.core.model import Identity, Manifest, group_of
from manifest2hcl.core.values import Path, grouped, show_path
from manifest2hcl.kube.catalog import Catalog
from manifest2hcl.kube.references import OWNER_KEYS
from manifest2hcl.settings.model import ObjectSettings, Settings
from manifest2hcl.settings.selectors import Selector, is_glob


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
        # Each field that --set or one of its kin has set, with the value that it had in the normalised input.
        self.replaced: dict[tuple[Manifest, Path], Any] = {}
        # Each object that stands in for a hook of the same name, with that hook.
        self.hook_twins: dict[Manifest, Manifest] = {}
        # Where --set has put literals that are yet to be normalised.
        self.assigned: dict[Manifest, set[Path]] = {}

    def __iter__(self) -> Iterator[Manifest]:
        return iter(self.manifests)

    def namespace_of(self, manifest: Manifest) -> str:
        """Where the object ends up, whether or not that is written in it yet."""
        namespaced = self.catalog.of(manifest).namespaced
        if namespaced is False:
            return ""
        if manifest.namespace or not namespaced:
            return manifest.namespace
        release = manifest.document.source.release
        return release.namespace if release else self.settings.namespace or "default"

    def identity_of(self, manifest: Manifest) -> Identity:
        return Identity(manifest.group, manifest.kind, self.namespace_of(manifest), manifest.name)

    def owner_identity(self, child: Manifest, reference: dict[str, Any]) -> Identity:
        """An ownerReference names no namespace: the owner is in the child's, or in none."""
        api_version, kind, name = (reference.get(key) or "" for key in OWNER_KEYS)
        api_version, kind = str(api_version), str(kind)
        is_global = self.catalog.lookup(api_version, kind).namespaced is False
        namespace = "" if is_global else self.namespace_of(child)
        return Identity(group_of(api_version), kind, namespace, name if isinstance(name, str) else str(name))

    def matches(self, selector: Selector | None, manifest: Manifest) -> bool:
        if selector is None:
            return True
        given = manifest.as_given
        return selector.matches(given.api_version, given.kind, self.namespace_of(given), given.name)

    def matching(self, selector: Selector) -> list[Manifest]:
        if selector.name == "*":
            candidates = self.manifests
        elif is_glob(selector.name):
            matches = re.compile(fnmatch.translate(selector.name)).match
            candidates = [item for name in filter(matches, self._by_name) for item in self._by_name[name]]
        else:
            candidates = self.named(selector.name)
        return [item for item in candidates if item not in self.left_out and self.matches(selector, item)]

    def named(self, name: str) -> list[Manifest]:
        """The objects that have this name in the input, whether or not they have been left out."""
        return self._by_name.get(str(name), [])

    def settings_for(self, manifest: Manifest) -> Sequence[ObjectSettings]:
        entries = self.settings.per_object
        return entries if len(entries) == 1 else self._settings_by_object.get(manifest, entries[:1])

    def selected_by(self, entry: ObjectSettings) -> list[Manifest]:
        return self.matching(entry.select) if entry.select else self.manifests

    def override(self, manifest: Manifest, path: Path, value: Any) -> Finding:
        """The finding that sets a field of a normalised object on request."""
        self.replaced.setdefault((manifest, path), manifest.get(*path))
        if path[0] == "metadata":
            manifest.keep_given_metadata()
        return Finding(rules.REQUESTED_CHANGE, _set_message(path), manifest, path, Set(value))

    @cached_property
    def _by_name(self) -> dict[str, list[Manifest]]:
        return grouped([*self, *self.left_out], lambda manifest: str(manifest.as_given.name))

    @cached_property
    def _settings_by_object(self) -> dict[Manifest, list[ObjectSettings]]:
        by_object: dict[Manifest, list[ObjectSettings]] = {}
        for entry in self.settings.per_object:
            for manifest in self.selected_by(entry):
                by_object.setdefault(manifest, []).append(entry)
        return by_object

    def apply(self, findings: Sequence[Finding]) -> list[Finding]:
        """Make the edits of one pass. Gives the findings back, each tied to where its value was written."""
        tied = [_tied(finding) for finding in findings]
        already_left_out = len(self.left_out)
        edits: dict[Manifest, list[tuple[Path, Edit]]] = {}
        for finding in tied:
            if finding.manifest and finding.edit is REMOVE and not finding.path:
                self.left_out[finding.manifest] = finding
            elif finding.manifest and finding.edit is not None:
                edits.setdefault(finding.manifest, []).extend(finding.edits)
        for manifest, own in edits.items():
            apply_edits(manifest, own)
        if len(self.left_out) > already_left_out:
            self.manifests = [manifest for manifest in self if manifest not in self.left_out]
        return tied


@lru_cache(maxsize=1024)
def _set_message(path: Path) -> str:
    return f"{show_path(path)} is set"


def _tied(finding: Finding) -> Finding:
    if not finding.manifest or not finding.path:
        return finding
    return finding._replace(written_path=finding.manifest.written_path(finding.path))
