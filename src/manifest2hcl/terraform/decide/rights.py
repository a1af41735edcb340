"""What the RBAC objects say: which bindings an account has, and which workload serves a custom resource."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from manifest2hcl.core.model import Identity
from manifest2hcl.core.values import grouped, list_at, mapping_at
from manifest2hcl.kube.kinds import BINDINGS, RBAC, traits_of
from manifest2hcl.kube.pod_parts import account_name, pod_spec
from manifest2hcl.terraform.subject import Subject, of_kind

# Taking a finalizer off needs one of these.
_WRITING = ("*", "patch", "update")
_EVERYTHING = {"apiGroups": ["*"], "resources": ["*"], "verbs": ["*"]}


class _Grant(NamedTuple):
    workload: Subject
    # Empty if it holds in the whole cluster.
    namespace: str
    group: str
    resources: list[str]


class Rights:
    def __init__(self, subjects: Sequence[Subject], by_identity: Mapping[Identity, Subject]) -> None:
        self._subjects = subjects
        self._by_identity = by_identity
        self._bindings: dict[Identity, list[Subject]] = {}
        self._operators: dict[tuple[str, ...], list[Subject]] = {}
        for binding in of_kind(subjects, *BINDINGS):
            for _, holder in binding.manifest.elements("subjects"):
                namespace, name = holder.get("namespace") or binding.identity.namespace, holder.get("name")
                if holder.get("kind") == "ServiceAccount" and isinstance(namespace, str) and isinstance(name, str):
                    self._bindings.setdefault(Identity("", "ServiceAccount", namespace, name), []).append(binding)

    def bindings_of(self, account: Identity) -> list[Subject]:
        return self._bindings.get(account, [])

    def operators_of(self, instance: Subject) -> list[Subject]:
        key = instance.identity[:3]
        if key not in self._operators:
            self._operators[key] = self._find_operators(instance)
        return self._operators[key]

    def _find_operators(self, instance: Subject) -> list[Subject]:
        plural, namespaces = instance.facts.plural, ("", instance.identity.namespace)

        def holders(group: str) -> list[Subject]:
            grants = [item for item in self._grants.get(group, ()) if item.namespace in namespaces]
            return [item.workload for item in grants if not plural or {"*", plural}.intersection(item.resources)]

        # A workload that may write anything counts only if it comes with the CRD.
        crd = instance.peers.crd_of.get(instance.manifest)
        origin = self._by_identity[crd.identity].bundle if crd else None
        found = holders(instance.identity.group) or [item for item in holders("*") if item.bundle is origin]
        return list(dict.fromkeys(found))

    @cached_property
    def _grants(self) -> dict[str, list[_Grant]]:
        """What the workloads may write, by API group."""
        workloads = [subject for subject in self._subjects if traits_of(subject.manifest.group_kind).rolls_out]
        return grouped((grant for item in workloads for grant in self._grants_of(item)), lambda grant: grant.group)

    def _grants_of(self, workload: Subject) -> Iterator[_Grant]:
        for binding in self.bindings_of(account_of(workload)):
            for rule in self._rules(role_of(binding)):
                if any(verb in _WRITING for verb in list_at(rule, "verbs")):
                    resources = [str(name).partition("/")[0] for name in list_at(rule, "resources")]
                    for group in list_at(rule, "apiGroups"):
                        yield _Grant(workload, binding.identity.namespace, str(group), resources)

    def _rules(self, identity: Identity) -> Iterator[dict[str, Any]]:
        if not (role := self._by_identity.get(identity)):
            yield from [_EVERYTHING] if identity.name == "cluster-admin" else []
            return
        yield from (rule for _, rule in role.manifest.elements("rules"))
        for _, selector in role.manifest.elements("aggregationRule", "clusterRoleSelectors"):
            wanted = mapping_at(selector, "matchLabels")
            for part in self._cluster_roles:
                labels = part.manifest.mapping("metadata", "labels")
                if wanted and all(labels.get(key) == value for key, value in wanted.items()):
                    yield from (rule for _, rule in part.manifest.elements("rules"))

    @cached_property
    def _cluster_roles(self) -> list[Subject]:
        return of_kind(self._subjects, f"ClusterRole.{RBAC}")


def account_of(workload: Subject) -> Identity:
    _, spec = pod_spec(workload.manifest.body)
    return Identity("", "ServiceAccount", workload.identity.namespace, account_name(spec))


def role_of(binding: Subject) -> Identity:
    kind, name = (binding.manifest.get("roleRef", key) for key in ("kind", "name"))
    namespace = binding.identity.namespace if kind == "Role" else ""
    return Identity(RBAC, str(kind), namespace, name if isinstance(name, str) else "")
