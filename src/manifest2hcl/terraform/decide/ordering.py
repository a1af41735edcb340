"""What has to exist before what. A destroy goes through the same order backwards."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.expressions import LIVE_UID
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Identity, Manifest
from manifest2hcl.core.values import dig
from manifest2hcl.kube.kinds import BINDINGS, CLAIM, VOLUME, pod_spec_path
from manifest2hcl.kube.references import used_by
from manifest2hcl.settings.model import ObjectSettings
from manifest2hcl.settings.selectors import Selector
from manifest2hcl.terraform.decide.gates import put_gates_last
from manifest2hcl.terraform.decide.graph import Graph
from manifest2hcl.terraform.decide.hooks import order_hooks
from manifest2hcl.terraform.decide.rights import Rights, account_of, role_of
from manifest2hcl.terraform.resources import HookedRelease
from manifest2hcl.terraform.subject import Subject, of_kind


class Ordering:
    """For the objects of one cluster. Edges that cannot be given up come first, and later ones yield to them."""

    def __init__(self, graph: Graph, subjects: Sequence[Subject], releases: Sequence[HookedRelease]) -> None:
        self.findings: list[Finding] = []
        # The ConfigMaps, Secrets and account of each workload's pods.
        self.uses: dict[Subject, list[Subject]] = {}
        self._graph = graph
        self._by_identity = {subject.identity: subject for subject in subjects}
        self._by_manifest = {subject.manifest: subject for subject in subjects}
        for subject in subjects:
            self._add_needs(subject)
        bundles = list(dict.fromkeys(subject.bundle for subject in subjects))
        for bundle in bundles:
            for entry in bundle.settings.per_object:
                self.findings += self._add_requested(entry, bundle, bundles)
        for release in releases:
            order_hooks(graph, release)
        rights = Rights(subjects, self._by_identity)
        self._add_volumes(subjects)
        for binding in of_kind(subjects, *BINDINGS):
            # A namespace's admin may bind only a role that exists.
            graph.follow_all(binding, self._found([role_of(binding)]))
        for subject in subjects:
            if pod_spec_path(subject.manifest.group_kind):
                self._add_pod_references(subject, rights)
        for subject in subjects:
            if not subject.facts.built_in:
                # Its finalizer is taken off by the operator, which must outlive it.
                graph.follow_all(subject, rights.operators_of(subject))
        put_gates_last(graph, subjects, self._by_identity)

    def _found(self, identities: Sequence[Identity]) -> list[Subject]:
        return [self._by_identity[identity] for identity in identities if identity in self._by_identity]

    def _add_needs(self, subject: Subject) -> None:
        manifest = subject.manifest
        self._graph.follow_all(subject, self._found(_needs(subject)))
        if crd := subject.peers.crd_of.get(manifest):
            self._graph.follow(subject, self._by_manifest[crd])
        for path, reference in manifest.elements("metadata", "ownerReferences"):
            owner = self._by_identity.get(subject.bundle.owner_identity(manifest, reference))
            if owner and reference.get("uid") is LIVE_UID and not self._graph.follow(subject, owner):
                message = f"its owner {owner.manifest} cannot be created before it"
                self.findings.append(Finding(rules.ILLEGAL_OWNER, message, manifest, path))

    def _add_requested(self, entry: ObjectSettings, bundle: Bundle, bundles: Sequence[Bundle]) -> Iterator[Finding]:
        needed: dict[Manifest, None] = {}
        for selector in entry.depends_on:
            if isinstance(selector, Selector):
                # Its own conversion is searched first.
                matches = bundle.matching(selector) or [item for peer in bundles for item in peer.matching(selector)]
                needed |= dict.fromkeys(matches)
                if not matches:
                    yield Finding(rules.UNUSED_SETTING, f'the selector "{selector.text}" matches no object')
        # A selector that covers the objects to wait for means the others.
        waiting = [manifest for manifest in bundle.selected_by(entry) if manifest not in needed] if needed else []
        for manifest, other in product(waiting, needed):
            if not self._graph.follow(self._by_manifest[manifest], self._by_manifest[other]):
                message = f"it cannot depend on {other}, which has to be created after it"
                advice = "Take it out of depends_on, or narrow the selector."
                yield Finding(rules.INVALID_SETTING, message, manifest, advice=advice)

    def _add_volumes(self, subjects: Sequence[Subject]) -> None:
        """A volume cannot go while its claim is there, and would hold one of Terraform's slots meanwhile."""
        unclaimed: dict[str, list[Subject]] = {}
        claims = of_kind(subjects, CLAIM)
        named = {_text(claim.manifest.get("spec", "volumeName")) for claim in claims}
        for volume in of_kind(subjects, VOLUME):
            reference = volume.manifest.mapping("spec", "claimRef")
            identity = Identity("", CLAIM, _text(reference.get("namespace")), _text(reference.get("name")))
            if claim := self._by_identity.get(identity):
                self._graph.follow(claim, volume)
            elif not reference and volume.identity.name not in named:
                unclaimed.setdefault(_text(volume.manifest.get("spec", "storageClassName")), []).append(volume)
        for claim in claims:
            storage_class = _text(claim.manifest.get("spec", "storageClassName"))
            if name := _text(claim.manifest.get("spec", "volumeName")):
                self._graph.follow_all(claim, self._found([Identity("", VOLUME, "", name)]))
            elif volumes := unclaimed.get(storage_class):
                # It may get any volume of its class. Later claims follow the first, to keep their lists short.
                self._graph.follow_all(claim, volumes)
                unclaimed[storage_class] = volumes if len(volumes) == 1 else [claim]

    def _add_pod_references(self, workload: Subject, rights: Rights) -> None:
        manifest, namespace = workload.manifest, workload.identity.namespace
        used = self._found([Identity("", kind, namespace, name) for kind, name in used_by(manifest.body)])
        self.uses[workload] = [other for other in used if self._graph.follow(workload, other)]
        volumes = manifest.elements(*pod_spec_path(manifest.group_kind), "volumes")
        names = [_text(dig(volume, "persistentVolumeClaim", "claimName")) for _, volume in volumes]
        claims = self._found([Identity("", CLAIM, namespace, name) for name in names if name])
        # A claim that is waited for may be bound only once its pod exists.
        self._graph.follow_all(workload, [claim for claim in claims if not claim.wait])
        account = account_of(workload)
        self._graph.follow_all(workload, [*self._found([account]), *rights.bindings_of(account)])


def _needs(subject: Subject) -> list[Identity]:
    manifest, namespace = subject.manifest, subject.identity.namespace
    needs = [Identity("", "Namespace", "", namespace)] if namespace else []
    if manifest.group_kind == "Pod":
        # Admission refuses a Pod whose references are missing.
        needs += [] if subject.is_run else [account_of(subject)]
        needs.append(
            Identity("scheduling.k8s.io", "PriorityClass", "", _text(manifest.get("spec", "priorityClassName")))
        )
        needs.append(Identity("node.k8s.io", "RuntimeClass", "", _text(manifest.get("spec", "runtimeClassName"))))
    elif manifest.is_secret:
        # The token controller deletes a token whose account does not exist.
        account = manifest.get("metadata", "annotations", "kubernetes.io/service-account.name")
        needs.append(Identity("", "ServiceAccount", namespace, _text(account)))
    return needs


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""
