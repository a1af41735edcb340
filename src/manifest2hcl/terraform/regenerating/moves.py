"""Compare addresses with the output that is being replaced, so that regenerating destroys nothing."""

import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Identity, Manifest, Source
from manifest2hcl.hcl.strings import quoted
from manifest2hcl.terraform.blocks import import_target
from manifest2hcl.terraform.regenerating.previous import OldResource, old_moves, old_resources
from manifest2hcl.terraform.resources import KUBECTL, MANIFEST, SECRET, Resource, Resources


def add_moves(
    bundle: Bundle, resources: Resources, previous: Mapping[str, str], siblings: Mapping[str, str]
) -> Iterator[Finding]:
    """An object may come from a sibling conversion of the module, provided that both are for one cluster."""
    if not previous and not siblings:
        return
    own = [old for file, text in previous.items() for old in old_resources(file, text)]
    alias = _alias(bundle.settings.provider or bundle.settings.kubectl_provider)
    others = [
        old for file, text in siblings.items() for old in old_resources(file, text) if _alias(old.provider) == alias
    ]
    by_address = {resource.address: resource for resource in resources}
    moves = {old: new for text in [*siblings.values(), *previous.values()] for old, new in old_moves(text)}
    pairs = _pair_up(bundle, own, others, resources)
    for old, resource in pairs.items():
        if problem := _obstacle(old, resource, by_address):
            yield problem
        elif old.address != resource.address:
            moves[old.address] = resource.address
    yield from _check_unpaired(bundle, [old for old in own if old not in pairs and old.address not in by_address])
    _attach(moves, by_address)


def _alias(provider: str | None) -> str:
    return (provider or "").partition(".")[2]


def _as_written(identity: Identity) -> Identity:
    return Identity(*(part if type(part) is str else Expression.of(quoted(part)) for part in identity))


def _spellings(bundle: Bundle, old: OldResource) -> list[Identity]:
    """tfk8s keeps a meaningless namespace, and leaves a missing one out."""
    own = old.identity.namespace
    namespaces = [own, ""] if own else ["default", "", bundle.settings.namespace or ""]
    return [_as_written(old.identity._replace(namespace=namespace)) for namespace in namespaces]


def _pair_up(
    bundle: Bundle, own: list[OldResource], others: list[OldResource], resources: Resources
) -> dict[OldResource, Resource]:
    by_identity = {_as_written(resource.identity): resource for resource in resources}
    pairs = {}
    for old in own + others:
        if exact := next((identity for identity in _spellings(bundle, old) if identity in by_identity), None):
            pairs[old] = by_identity.pop(exact)
    # A variable may stand for the literal that it replaces. If it does not, a move costs nothing,
    # unless it is from a sibling's resource, which may well stay.
    templated = {identity: item for identity, item in by_identity.items() if _is_templated(identity)}
    for old in (old for old in own if old not in pairs):
        candidates = by_identity if _is_templated(old.identity) else templated
        alike = [identity for identity in candidates if identity in by_identity and _may_be(old.identity, identity)]
        if len(alike) == 1:
            pairs[old] = by_identity.pop(alike[0])
    return pairs


def _is_templated(identity: Identity) -> bool:
    return Expression in map(type, identity)


def _may_be(old: Identity, new: Identity) -> bool:
    def pattern(part: str) -> str:
        if type(part) is not Expression:
            return part
        code = quoted(part)
        return re.sub(r"\$\{.*?\}", "*", code.strip('"')) if code.startswith('"') else "*"

    globs = [(pattern(before), pattern(after)) for before, after in zip(old[2:], new[2:], strict=True)]
    return old[:2] == new[:2] and all(fnmatchcase(one, other) or fnmatchcase(other, one) for one, other in globs)


def _obstacle(old: OldResource, resource: Resource, by_address: Mapping[str, Resource]) -> Finding | None:
    manifest = resource.manifest
    if not old.address.startswith(f"{resource.type}."):
        return _refusal(old, manifest, f"becomes a {resource.type}, and no move can change a type", resource)
    if old.api_version != manifest.api_version:
        return _refusal(old, manifest, f"goes to {manifest.api_version}, for which the provider replaces it", resource)
    if by_address.get(old.address, resource) is not resource:
        message = f"its address {old.address} would pass to {by_address[old.address].manifest}"
        advice = "Change the names in two steps, through names that neither run uses, with an apply between."
        return Finding(rules.UNSAFE_REGENERATION, message, manifest, advice=advice)
    return None


def _check_unpaired(bundle: Bundle, olds: list[OldResource]) -> Iterator[Finding]:
    """These resources will be destroyed, which is right only if their objects have left the input."""
    left_out = bundle.left_out.items()
    managed = {bundle.identity_of(item): item for item, why in left_out if why.rule is rules.MANAGED_OBJECT}
    for old in olds:
        if not old.is_identified:
            message = f"there is no telling which object {old.address} is, and overwriting the file would destroy it"
            advice = "Move that block to another file, or delete it and add a moved block for its new address."
            yield Finding(rules.UNSAFE_REGENERATION, message, at=Place(Source(old.file, "")), advice=advice)
        elif dropped := next((managed[item] for item in _spellings(bundle, old) if item in managed), None):
            yield _refusal(old, dropped, "is left out now, since the cluster manages it", None)


def _attach(moves: dict[str, str], by_address: Mapping[str, Resource]) -> None:
    """Each move goes with the resource at the end of its chain."""
    # Terraform refuses a move away from an address that is declared.
    moves = {old: new for old, new in moves.items() if old not in by_address}
    for old, new in sorted(moves.items()):
        end, seen = new, {old}
        while end in moves and end not in seen:
            seen.add(end)
            end = moves[end]
        if end in by_address:
            by_address[end].moves += ((old, new),)


def _refusal(old: OldResource, manifest: Manifest, problem: str, new: Resource | None) -> Finding:
    import shlex

    steps = [f"terraform state rm {old.address}", f"delete that block from {old.file}", "convert again"]
    if new and new.type == KUBECTL:
        steps.append("terraform apply, which takes the live object over")
    elif new:
        steps.append(f"terraform import {new.address} {shlex.quote(str(import_target(new).get('id', 'ID')))}")
    advice = "To keep the object:" + "".join(f"\n{number}. {step}" for number, step in enumerate(steps, 1))
    if new and new.type == SECRET and old.address.startswith(MANIFEST):
        advice += "\nOr keep the old resource type with --secrets manifest."
    return Finding(rules.UNSAFE_REGENERATION, f"{old.address} {problem}", manifest, advice=advice)
