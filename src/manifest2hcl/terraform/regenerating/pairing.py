"""Tell which old resource holds each object."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Generic, TypeVar

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression, joined
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Identity
from manifest2hcl.terraform.resources import OldResource, Resource, Resources

Templated = TypeVar("Templated", OldResource, Resource)
Plain = TypeVar("Plain", OldResource, Resource)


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
    news = [resource for resource in resources if not resource.previous] if olds else []
    forward = _Matcher([item for item in news if _is_templated(item.identity)], list(olds))
    for resource, old in forward.pairs.items():
        resource.previous = old
    taken = set(forward.pairs.values())
    backward = _Matcher(
        [old for old in olds if old not in taken and _is_templated(old.identity)],
        [item for item in news if not item.previous],
    )
    for old, resource in backward.pairs.items():
        resource.previous = old
    doubts = [(resource, old) for resource, found in forward.doubts.items() for old in found]
    doubts += [(resource, old) for old, found in backward.doubts.items() for resource in found]
    findings = list(_doubts(doubts, taken | backward.pairs.keys()))
    for code, value in (forward.values | backward.values).items():
        message = f'{code} is taken to stand for "{value}". With another value, Terraform replaces the objects'
        findings.append(Finding(rules.CHANGED_OBJECTS, message))
    return [old for old in olds if old not in taken and old not in backward.pairs], findings


def _doubts(doubts: list[tuple[Resource, OldResource]], taken: set[OldResource]) -> Iterator[Finding]:
    first = {resource: old for resource, old in reversed(doubts) if not resource.previous and old not in taken}
    for resource, old in first.items():
        message = f"there is no telling whether {old.address} holds this object or another"
        advice = "Bring the variable in for one object at a time, or give the state with --state."
        yield Finding(rules.UNSAFE_REGENERATION, message, resource.manifest, advice=advice)


def _is_templated(identity: Identity) -> bool:
    return type(identity.namespace) is Expression or type(identity.name) is Expression


class _Matcher(Generic[Templated, Plain]):
    """Each match tells what the variables stand for, which finds the other objects at once."""

    def __init__(self, templated: list[Templated], others: list[Plain]) -> None:
        self.pairs: dict[Templated, Plain] = {}
        self.doubts: dict[Templated, list[Plain]] = {}
        self.values: dict[str, str] = {}
        self._free: dict[tuple[str, str], dict[str, Plain]] = {}
        for other in others if templated else ():
            self._free.setdefault(other.identity[:2], {})[_spelled(other.identity, {})] = other
        # More literal text leaves fewer candidates. A second round has the values that the first one found.
        for item in sorted(templated, key=_literal_length, reverse=True):
            self._match(item)
        for item in list(self.doubts):
            self._match(item)

    def _match(self, item: Templated) -> None:
        free = self._free.get(item.identity[:2], {})
        self.doubts.pop(item, None)
        if (known := _spelled(item.identity, self.values)) in free:
            self.pairs[item] = free.pop(known)
            return
        parts = _parts(item.identity)
        pattern = re.compile("".join("([^/]+)" if index % 2 else re.escape(part) for index, part in enumerate(parts)))
        matches = list(islice(filter(None, map(pattern.fullmatch, free)), 2))
        if len(matches) > 1:
            self.doubts[item] = [free[match[0]] for match in matches]
        elif matches:
            self.pairs[item] = free.pop(matches[0][0])
            self.values = dict(zip(parts[1::2], matches[0].groups(), strict=True)) | self.values


def _parts(identity: Identity) -> tuple[str, ...]:
    whole = joined(identity.namespace or "default", "/", identity.name)
    return whole.parts if type(whole) is Expression else (whole,)


def _spelled(identity: Identity, values: Mapping[str, str]) -> str:
    return "".join(values.get(part, f"${{{part}}}") if i % 2 else part for i, part in enumerate(_parts(identity)))


def _literal_length(item: OldResource | Resource) -> int:
    return sum(map(len, _parts(item.identity)[::2]))
