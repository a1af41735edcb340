"""Tell which old resource holds each object."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, islice

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression, joined, parts_of
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Identity, Manifest
from manifest2hcl.core.values import grouped
from manifest2hcl.terraform.memory import OldResource

Pairs = dict[Manifest, OldResource]


def pair_exactly(olds: Sequence[OldResource], bundle: Bundle, pairs: Pairs) -> list[OldResource]:
    """Adds to `pairs`. Gives the old ones that are left."""
    unpaired = {(bundle.identity_of(item), item.run): item for item in bundle if item not in pairs} if olds else {}
    left = []
    for old in olds:
        keys = [(identity, old.remembered.get("run", "")) for identity in spellings(old, bundle)]
        if key := next(filter(unpaired.__contains__, keys), None):
            pairs[unpaired.pop(key)] = old
        else:
            left.append(old)
    return left


def spellings(old: OldResource, bundle: Bundle) -> list[Identity]:
    """tfk8s keeps a meaningless namespace, and leaves a missing one out."""
    identity = old.identity
    namespaced = bundle.catalog.lookup(old.api_version, identity.kind).namespaced
    if namespaced is False:
        return [identity._replace(namespace="")]
    # While its CRD was at hand, that namespace may have been filled in.
    if namespaced is None and identity.namespace == (bundle.settings.namespace or "default"):
        return [identity, identity._replace(namespace="")]
    if identity.namespace:
        return [identity]
    return [identity._replace(namespace=name) for name in ("default", "", bundle.settings.namespace or "")]


def pair_through_variables(
    olds: Sequence[OldResource], bundle: Bundle, pairs: Pairs, values: dict[str, str] | None
) -> tuple[list[OldResource], list[Finding]]:
    """A variable may stand for the literal that it replaces, or a literal for the variable.

    `values` has what each piece of code is known to stand for, and no pair goes against that. With None, each pair
    stands alone. Adds to it and to `pairs`. Gives the old ones that are left, and a stop for each doubtful object.
    """
    if not olds:
        return [], []
    by_kind: dict[tuple[str, str], _Matcher] = {}
    for old in olds:
        by_kind.setdefault(old.identity[:2], _Matcher(values, pairs)).olds[old] = old.identity
    for manifest in bundle:
        if manifest not in pairs and (matcher := by_kind.get((manifest.group, manifest.kind))):
            matcher.news[manifest] = bundle.identity_of(manifest)
    # The second round has the values that the first one found.
    for matcher in [*by_kind.values()] * 2:
        matcher.match()
    findings = [finding for matcher in by_kind.values() for finding in matcher.ambiguities()]
    return [old for old in olds if old in by_kind[old.identity[:2]].olds], findings


def assumptions(values: Mapping[str, str]) -> Iterator[Finding]:
    for code, value in values.items():
        message = f'{code} is taken to stand for "{value}". With another value, Terraform replaces the objects'
        yield Finding(rules.CHANGED_OBJECTS, message)


class _Matcher:
    """For one kind. Each match tells what the variables stand for, which finds the other objects at once."""

    def __init__(self, values: dict[str, str] | None, pairs: Pairs) -> None:
        self.values = {} if values is None else values
        self.learns = values is not None
        self.pairs = pairs
        # Both have the known values filled in.
        self.olds: dict[OldResource, Identity] = {}
        self.news: dict[Manifest, Identity] = {}
        self._olds_by_name: dict[str, list[OldResource]] = {}
        self._olds_by_variables: dict[frozenset[str], list[OldResource]] = {}

    def match(self) -> None:
        if not any(map(_is_templated, [*self.olds.values(), *self.news.values()])):
            return
        self._match_by_values()
        self._olds_by_name = grouped(self.olds, lambda old: self.olds[old].name)
        self._olds_by_variables = grouped(self.olds, lambda old: _variables(self.olds[old].name))
        self._match_namesakes()
        # More literal text leaves fewer candidates.
        for manifest in sorted(self.news, key=lambda item: -len("".join(parts_of(item.name)[::2]))):
            olds = self._candidates(manifest) if manifest in self.news else []
            if len(olds) != 1:
                continue
            rivals = (other for other, identity in self.news.items() if self._fits(olds[0], identity))
            if all(rival is manifest or len(self._candidates(rival)) > 1 for rival in rivals):
                self._pair(olds[0], manifest)

    def ambiguities(self) -> Iterator[Finding]:
        for manifest in self.news:
            if olds := self._candidates(manifest):
                message = f"there is no telling whether {olds[0].address} holds this object or another"
                advice = "Bring the variable in for one object at a time."
                yield Finding(rules.UNSAFE_REGENERATION, message, manifest, advice=advice)

    def _match_by_values(self) -> None:
        self.olds = {old: self._filled_in(identity) for old, identity in self.olds.items()}
        self.news = {manifest: self._filled_in(identity) for manifest, identity in self.news.items()}
        by_identity = {identity: old for old, identity in self.olds.items()}
        for manifest, identity in list(self.news.items()):
            if old := by_identity.pop(identity, None):
                self.pairs[manifest] = old
                del self.olds[old], self.news[manifest]

    def _match_namesakes(self) -> None:
        """Where only the namespace is spelled anew, the name leaves no doubt."""
        old_counts = Counter(old.identity.name for old in self.olds)
        new_counts = Counter(manifest.name for manifest in self.news)
        olds = {old.identity.name: old for old in self.olds if old_counts[old.identity.name] == 1}
        for manifest in [item for item in self.news if new_counts[item.name] == 1]:
            old = olds.get(manifest.name)
            if old and manifest in self.news and self._fits(old, self.news[manifest]):
                self._pair(old, manifest)

    def _candidates(self, manifest: Manifest) -> list[OldResource]:
        identity = self.news[manifest]
        own = _variables(identity.name)
        # Two names that are both literal, or have a variable in common, must be equal.
        others = [olds for used, olds in self._olds_by_variables.items() if (own or used) and own.isdisjoint(used)]
        possible = chain(self._olds_by_name.get(identity.name, ()), *others)
        return list(islice((old for old in possible if self._fits(old, identity)), 2))

    def _pair(self, old: OldResource, manifest: Manifest) -> None:
        self.pairs[manifest] = old
        values = _values(self.olds.pop(old), self.news.pop(manifest))
        if values and self.learns:
            self.values |= values
            self._match_by_values()

    def _fits(self, old: OldResource, identity: Identity) -> bool:
        return old in self.olds and _values(self.olds[old], identity) is not None

    def _filled_in(self, identity: Identity) -> Identity:
        def filled_in(text: str) -> str:
            parts = list(parts_of(text))
            parts[1::2] = [self.values.get(code, Expression.of(code)) for code in parts[1::2]]
            return joined(*parts)

        return identity._replace(namespace=filled_in(identity.namespace or "default"), name=filled_in(identity.name))


def _variables(name: str) -> frozenset[str]:
    return frozenset(parts_of(name)[1::2])


def _is_templated(identity: Identity) -> bool:
    return type(identity.namespace) is Expression or type(identity.name) is Expression


def _values(old: Identity, identity: Identity) -> dict[str, str] | None:
    """What the variables must stand for if the two are one object. None if they cannot be."""
    name = _values_in(old.name, identity.name)
    if name is None:
        return None
    namespace = _values_in(old.namespace or "default", identity.namespace or "default")
    if namespace is None or any(name.get(code, text) != text for code, text in namespace.items()):
        return None
    return name | namespace


def _values_in(one: str, other: str) -> dict[str, str] | None:
    if type(one) is not Expression:
        one, other = other, one
    if type(one) is not Expression:
        return {} if one == other else None
    if type(other) is Expression:
        # With a variable in common, other text around it makes another name.
        if one.references & other.references:
            return {} if one == other else None
        starts, ends = (sorted((one.parts[at], other.parts[at]), key=len) for at in (0, -1))
        return {} if starts[1].startswith(starts[0]) and ends[1].endswith(ends[0]) else None
    found = _pattern(one).fullmatch(other)
    return dict(zip(one.codes, found.groups(), strict=True)) if found else None


@cache
def _pattern(template: Expression) -> re.Pattern[str]:
    return re.compile("(.*)".join(map(re.escape, template.parts[::2])))
