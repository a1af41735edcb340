"""Send objects to a cluster as server-side dry runs, and judge its answers."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.cluster.client import Answer, Client, Located, fits_in_path, side_by_side
from manifest2hcl.cluster.discretion import is_confidential, reason_for
from manifest2hcl.cluster.rewrites import Rewrite, rewrite_finding, rewrites_in, uncovered, unforeseen
from manifest2hcl.core import rules
from manifest2hcl.core.computed_fields import DEFAULT_COMPUTED, listed_fields
from manifest2hcl.core.expressions import expressions_in
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import dig, mappings_in, without
from manifest2hcl.kube.kinds import CRD, is_disposable
from manifest2hcl.terraform.types import BY_OPTION, MANIFEST
from manifest2hcl.terraform.types.manifest.updates import computable

_QUERY = f"?dryRun=All&fieldManager={MANIFEST.field_manager}"
_LOOKED_UP = ("ClusterRole", "PriorityClass", "Role", "RuntimeClass", "ServiceAccount")
_MISSING = r'"([^"]+)" not found$|with name (\S+) was found$'
_FROZEN = r"field is immutable|cannot change roleRef|pod updates may not change"


class NotAsked(NamedTuple):
    # Completes the sentence "It was not asked about, since ...".
    reason: str


class _Question(NamedTuple):
    bundle: Bundle
    manifest: Manifest
    place: Located
    body: dict[str, Any]


class DryRun:
    def __init__(self, client: Client, manifests: Sequence[Manifest], live_crds: Sequence[dict[str, Any]]) -> None:
        """`manifests` are all that the apply may create."""
        self.client = client
        self._live_versions = {dig(crd, "metadata", "name"): dig(crd, "spec", "versions") for crd in live_crds}
        self._names = {str(item.name) for item in manifests if item.kind in _LOOKED_UP}
        self._crds = {
            f"{item.get('spec', 'names', 'kind')}.{item.get('spec', 'group')}": item
            for item in manifests
            if item.group_kind == CRD
        }

    def outcomes(self, bundles: Sequence[Bundle]) -> Iterator[Finding | NotAsked]:
        prepared = [self._question(bundle, manifest) for bundle in bundles for manifest in bundle]
        questions = [item for item in prepared if isinstance(item, _Question)]
        yield from (item for item in prepared if not isinstance(item, _Question))
        for question, answer in zip(questions, side_by_side(self._ask, questions), strict=True):
            if answer.ok:
                yield from _remarks(question, answer)
            else:
                yield self._refusal(question.manifest, answer)

    def _question(self, bundle: Bundle, manifest: Manifest) -> _Question | Finding | NotAsked:
        namespace = bundle.settings.namespace or "default"
        is_open = any(expressions_in([manifest.body, manifest.namespace or namespace]))
        if is_open or manifest.document.is_guessed:
            return NotAsked("a value is known only later")
        if not fits_in_path(manifest.identity):
            return NotAsked("the name is missing or invalid")
        if place := self.client.locate(manifest.api_version, manifest.identity, namespace):
            metadata = without(manifest.metadata, "namespace")
            return _Question(bundle, manifest, place, manifest.body | {"metadata": metadata})
        if manifest.group_kind in self._crds:
            return NotAsked("the CRD is still to be applied")
        message = f"the cluster does not serve {manifest.kind} in {manifest.api_version}"
        advice = "Install its CRD, or use a version that kubectl api-resources lists."
        return Finding(rules.CLUSTER_REFUSAL, message, manifest, ("apiVersion",), advice=advice)

    def _ask(self, question: _Question) -> Answer:
        path = question.place.path + _QUERY
        answer = self.client.send("PATCH", f"{path}&force=true", question.body, "apply-patch+yaml")
        if answer.lacks_right:
            raise self.client.failure(answer)
        entries = mappings_in(dig(answer.body, "metadata", "managedFields"))
        is_shared = any(entry.get("manager") != MANIFEST.field_manager for entry in entries)
        if is_shared and _rewrites(question, answer):
            # The answer has what other managers set, too. A replacement shows what admission alone does.
            version = {"resourceVersion": dig(answer.body, "metadata", "resourceVersion")}
            alone = self.client.send("PUT", path, question.body | {"metadata": question.body["metadata"] | version})
            return alone if alone.ok else answer
        return answer

    def _refusal(self, manifest: Manifest, answer: Answer) -> Finding | NotAsked:
        if answer.code == 404 and dig(answer.body, "details", "kind") == "namespaces":
            return NotAsked("the namespace is still to be created")
        if answer.code in (403, 404) and self._awaits_another(answer):
            return NotAsked("an object that is needed first is still to be created")
        crd = self._crds.get(manifest.group_kind)
        if crd and crd.get("spec", "versions") != self._live_versions.get(crd.name):
            return NotAsked("the CRD is still to be applied")
        if is_disposable(manifest) and re.search(_FROZEN, answer.message):
            return NotAsked("the live object is to be replaced")
        return Finding(rules.CLUSTER_REFUSAL, f"the cluster refuses it: {reason_for(answer, manifest)}", manifest)

    def _awaits_another(self, answer: Answer) -> bool:
        """Admission looks up a Pod's account and classes, and the role of a binding."""
        missing = re.search(_MISSING, answer.message)
        return bool(missing and (missing[1] or missing[2]) in self._names)


def _remarks(question: _Question, answer: Answer) -> Iterator[Finding]:
    manifest = question.manifest
    # Pod security lets a workload in, and then refuses its pods.
    for warning in answer.warnings:
        if found := re.search(r'would violate PodSecurity.*(?="$)', warning):
            details = "would violate PodSecurity" if is_confidential(manifest) else found[0].replace('\\"', '"')
            yield Finding(rules.CLUSTER_REFUSAL, f"its pods {details}", manifest, harmless=True)
    rewrites = _rewrites(question, answer)
    if rewrites and not manifest.in_manifest_resource:
        rewrites = unforeseen(rewrites, manifest.body)
    if rewrites:
        yield rewrite_finding(manifest, rewrites)


def _rewrites(question: _Question, answer: Answer) -> list[Rewrite]:
    """Without those that the resource or the settings provide for."""
    bundle, manifest = question.bundle, question.manifest
    facts = bundle.catalog.of(manifest)
    found = list(rewrites_in(question.body, answer.body, facts.shape))
    if not facts.built_in and not facts.crd:
        # Without a schema, any addition may be a default, and no part is known to be free-form.
        found = [item._replace(needs_kubectl=False) for item in found if not item.is_addition]
    if manifest.in_manifest_resource:
        listed = listed_fields(manifest)
        return [] if listed is None else uncovered(found, listed)
    if manifest.document.syntax == "hcl":
        return []
    entries = bundle.settings_for(manifest)
    types = next((entry.resource for entry in reversed(entries) if entry.resource), ())
    if types and BY_OPTION[types[0]].accepts_additions:
        found = [item for item in found if not item.is_addition]
    paths = [path for entry in entries for item in entry.computed_fields for path in item.spread(manifest.body)]
    return uncovered(found, [*DEFAULT_COMPUTED, *(computable(path, facts.shape, with_elements=True) for path in paths)])
