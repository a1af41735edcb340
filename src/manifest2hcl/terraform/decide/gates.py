"""A webhook or a policy follows what it could block, since no pod answers it yet."""

from collections.abc import Mapping, Sequence
from typing import Any

from manifest2hcl.core.model import Identity
from manifest2hcl.core.values import grouped, list_at
from manifest2hcl.kube.kinds import ADMISSION
from manifest2hcl.terraform.decide.graph import Graph
from manifest2hcl.terraform.subject import Subject

# An API group, and a plural if it is known.
_Kind = tuple[str, str | None]


def put_gates_last(graph: Graph, subjects: Sequence[Subject], by_identity: Mapping[Identity, Subject]) -> None:
    """A gate follows an earlier one in place of that one's objects."""
    gates = [subject for subject in subjects if subject.identity.group == ADMISSION]
    if not gates:
        return
    # The server exempts admission objects from admission.
    others = [subject for subject in subjects if subject.identity.group != ADMISSION]
    by_kind = grouped(others, lambda subject: (subject.identity.group, subject.facts.plural))
    by_group = grouped(by_kind, lambda kind: kind[0])
    leaders: dict[frozenset[_Kind], Subject] = {}
    for gate in gates:
        blocked: dict[_Kind, list[Subject]] = {}
        for matcher in _matchers(graph, gate, by_identity):
            groups = list(map(str, list_at(matcher, "apiGroups")))
            for group in by_group if "*" in groups else groups:
                blocked |= {kind: by_kind[kind] for kind in by_group.get(group, ()) if _covers(matcher, kind[1])}
        kinds = frozenset(blocked)
        if kinds and not (kinds in leaders and graph.follow(gate, leaders[kinds])):
            leaders[kinds] = gate
            graph.follow_all(gate, (other for own in blocked.values() for other in own))


def _matchers(graph: Graph, gate: Subject, by_identity: Mapping[Identity, Subject]) -> list[dict[str, Any]]:
    manifest = gate.manifest
    if manifest.kind.endswith("WebhookConfiguration"):
        return [rule for path, _ in manifest.elements("webhooks") for _, rule in manifest.elements(*path, "rules")]
    if not manifest.kind.endswith("PolicyBinding"):
        return []
    name = manifest.get("spec", "policyName")
    identity = Identity(ADMISSION, manifest.kind.removesuffix("Binding"), "", name if isinstance(name, str) else "")
    if not (policy := by_identity.get(identity)):
        return [{"apiGroups": ["*"], "resources": ["*"]}]
    graph.follow(gate, policy)
    return [rule for _, rule in policy.manifest.elements("spec", "matchConstraints", "resourceRules")]


def _covers(matcher: dict[str, Any], plural: str | None) -> bool:
    return not plural or any(item in ("*", "*/*", plural) for item in list_at(matcher, "resources"))
