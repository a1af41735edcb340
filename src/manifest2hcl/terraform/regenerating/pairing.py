"""Tell which old resource holds each object."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Identity
from manifest2hcl.terraform.resources import OldResource, Resource, Resources


def pair_exactly(olds: Sequence[OldResource], resources: Resources) -> list[OldResource]:
    """Sets `previous` on the resources. Gives the old ones that are left."""
    left = []
    for old in olds:
        candidates = (resources.by_identity.get(identity) for identity in spellings(old, resources))
        if resource := next((item for item in candidates if item and not item.previous), None):
            resource.previous = old
        else:
            left.append(old)
    return left


def spellings(old: OldResource, resources: Resources) -> list[Identity]:
    """tfk8s keeps a meaningless namespace, and leaves a missing one out."""
    identity, bundle = old.identity, resources.bundle
    if bundle.catalog.lookup(old.body["apiVersion"], identity.kind).namespaced is False:
        return [identity._replace(namespace="")]
    if identity.namespace:
        return [identity]
    return [identity._replace(namespace=name) for name in ("default", "", bundle.settings.namespace or "")]


def pair_through_variables(
    olds: Sequence[OldResource], resources: Resources
) -> tuple[list[OldResource], list[Finding]]:
    """A variable may stand for the literal that it replaces, or a literal for the variable."""
    values: dict[str, str] = {}
    by_kind: dict[tuple[str, str], _Matcher] = {}
    for old in olds:
        by_kind.setdefault(old.identity[:2], _Matcher(values)).olds[old] = None
    for resource in resources if olds else ():
        if not resource.previous and resource.identity[:2] in by_kind:
            by_kind[resource.identity[:2]].news[resource] = None
    # The second round has the values that the first one found.
    for matcher in [*by_kind.values()] * 2:
        matcher.match()

    findings = [finding for matcher in by_kind.values() for finding in matcher.doubts()]
    for code, value in values.items():
        message = f'{code} is taken to stand for "{value}". With another value, Terraform replaces the objects'
        findings.append(Finding(rules.CHANGED_OBJECTS, message))
    return [old for old in olds if old in by_kind[old.identity[:2]].olds], findings


class _Matcher:
    """For one kind. Each match tells what the variables stand for, which finds the other objects at once."""

    def __init__(self, values: dict[str, str]) -> None:
        self.values = values
        self.olds: dict[OldResource, None] = {}
        self.news: dict[Resource, None] = {}

    def match(self) -> None:
        if not self._has_templated():
            return
        self._match_by_values()
        self._match_namesakes()
        # More literal text leaves fewer candidates.
        for resource in sorted(self.news, key=lambda item: -len("".join(_parts(item.identity.name)[::2]))):
            olds = self._candidates(resource) if resource in self.news else []
            if len(olds) != 1:
                continue
            rivals = (other for other in self.news if other is not resource and _values(olds[0], other) is not None)
            if all(len(self._candidates(rival)) > 1 for rival in rivals):
                self._pair(olds[0], resource)
                self._learn(_values(olds[0], resource) or {})

    def doubts(self) -> Iterator[Finding]:
        for resource in self.news if self._has_templated() else ():
            if olds := self._candidates(resource):
                message = f"there is no telling whether {olds[0].address} holds this object or another"
                advice = "Bring the variable in for one object at a time, or give the state with --state."
                yield Finding(rules.UNSAFE_REGENERATION, message, resource.manifest, advice=advice)

    def _has_templated(self) -> bool:
        return any(_is_templated(item.identity) for side in (self.olds, self.news) for item in side)

    def _learn(self, values: dict[str, str]) -> None:
        if new := {code: text for code, text in values.items() if code not in self.values}:
            self.values |= new
            self._match_by_values()

    def _match_by_values(self) -> None:
        by_spelling = {self._spelled(old.identity): old for old in self.olds}
        for resource in list(self.news):
            if old := by_spelling.pop(self._spelled(resource.identity), None):
                self._pair(old, resource)

    def _match_namesakes(self) -> None:
        """Where only the namespace is spelled anew, the name leaves no doubt."""
        old_counts = Counter(old.identity.name for old in self.olds)
        new_counts = Counter(resource.identity.name for resource in self.news)
        olds = {old.identity.name: old for old in self.olds if old_counts[old.identity.name] == 1}
        for resource in [item for item in self.news if new_counts[item.identity.name] == 1]:
            old = olds.get(resource.identity.name)
            if old and old in self.olds and resource in self.news and (values := _values(old, resource)) is not None:
                self._pair(old, resource)
                self._learn(values)

    def _candidates(self, resource: Resource) -> list[OldResource]:
        return list(islice((old for old in self.olds if _values(old, resource) is not None), 2))

    def _pair(self, old: OldResource, resource: Resource) -> None:
        resource.previous = old
        del self.olds[old], self.news[resource]

    def _spelled(self, identity: Identity) -> tuple[str, ...]:
        def spelled(text: str) -> str:
            parts = enumerate(_parts(text))
            return "".join(self.values.get(part, f"${{{part}}}") if index % 2 else part for index, part in parts)

        return spelled(identity.namespace or "default"), spelled(identity.name)


def _is_templated(identity: Identity) -> bool:
    return type(identity.namespace) is Expression or type(identity.name) is Expression


def _parts(text: str) -> tuple[str, ...]:
    return text.parts if type(text) is Expression else (text,)


def _values(old: OldResource, resource: Resource) -> dict[str, str] | None:
    """What the variables must stand for if the two are one object. None if they cannot be."""
    name = _values_in(old.identity.name, resource.identity.name)
    if name is None:
        return None
    namespace = _values_in(old.identity.namespace or "default", resource.identity.namespace or "default")
    if namespace is None or any(name.get(code, text) != text for code, text in namespace.items()):
        return None
    return name | namespace


def _values_in(one: str, other: str) -> dict[str, str] | None:
    if type(one) is not Expression:
        one, other = other, one
    if type(one) is not Expression:
        return {} if one == other else None
    if type(other) is Expression:
        starts, ends = (sorted((one.parts[at], other.parts[at]), key=len) for at in (0, -1))
        return {} if starts[1].startswith(starts[0]) and ends[1].endswith(ends[0]) else None
    found = _pattern(one).fullmatch(other)
    return dict(zip(one.codes, found.groups(), strict=True)) if found else None


@cache
def _pattern(template: Expression) -> re.Pattern[str]:
    return re.compile("(.*)".join(map(re.escape, template.parts[::2])))
