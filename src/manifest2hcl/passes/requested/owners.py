"""Check the ownerReferences that objects have, and add the ones asked for.

A wrong uid applies cleanly and gets the child deleted within seconds, so no uid is ever made up.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.expressions import LIVE_UID, Expression
from manifest2hcl.core.findings import Failure, Finding, Set
from manifest2hcl.core.model import Identity, Manifest, group_of
from manifest2hcl.core.values import Path
from manifest2hcl.kube.references import OWNER_KEYS
from manifest2hcl.passes.removal import remove_members
from manifest2hcl.settings.model import Owner

_REFERENCES = ("metadata", "ownerReferences")


class _Resolved(NamedTuple):
    api_version: str
    # Its namespace is empty only if it is known to have none.
    identity: Identity
    # None if it is not in the input.
    manifest: Manifest | None


class _Reference(NamedTuple):
    path: Path
    uid: Any
    # The object of the input that has this uid.
    exported_owner: Manifest | None


def look_up_uids(bundle: Bundle) -> Iterator[Finding]:
    for child, problems, references in _references(bundle):
        yield from problems
        for path, uid, _ in references:
            message = "the owner's uid is written out" if uid else "the owner has no uid"
            yield Finding(rules.LITERAL_OWNER_UID, message, child, (*path, "uid"), Set(LIVE_UID))


def drop_stale_references(bundle: Bundle) -> Iterator[Finding]:
    for child, problems, references in _references(bundle):
        yield from problems
        stale = [path[-1] for path, uid, exported_owner in references if child.is_export or exported_owner or not uid]
        yield from remove_members(rules.DROPPED_OWNER, child, _REFERENCES, stale, "has no live uid, and is dropped")


def _references(bundle: Bundle) -> Iterator[tuple[Manifest, list[Finding], list[_Reference]]]:
    """Each object that has owners, what is wrong with them, and the sound references whose uid is no expression."""
    by_uid = {item.uid: item for item in [*bundle, *bundle.left_out] if type(item.uid) is str}
    for child in bundle:
        if "ownerReferences" not in child.metadata or not (written := child.elements(*_REFERENCES)):
            continue
        problems, references = [], []
        if sum(reference.get("controller") is True for _, reference in written) > 1:
            problems.append(Finding(rules.ILLEGAL_OWNER, "two owners are marked as the controller", child, _REFERENCES))
        for path, reference in written:
            uid = reference.get("uid")
            exported_owner = by_uid.get(uid) if type(uid) is str else None
            if problem := _reference_problem(bundle, child, reference, exported_owner):
                problems.append(Finding(rules.ILLEGAL_OWNER, problem, child, path))
            elif type(uid) is not Expression:
                references.append(_Reference(path, uid, exported_owner))
        yield child, problems, references


def _reference_problem(
    bundle: Bundle, child: Manifest, reference: dict[str, Any], owner: Manifest | None
) -> str | None:
    names = [reference.get(key) for key in OWNER_KEYS]
    if Expression in map(type, names):
        return None
    if not all(isinstance(name, str) and name for name in names):
        return "an ownerReference needs apiVersion, kind and name"
    identity = bundle.identity_of(owner) if owner else bundle.owner_identity(child, reference)
    if not identity.namespace and bundle.catalog.lookup(reference["apiVersion"], reference["kind"]).namespaced:
        return f"a cluster-scoped object cannot be owned by a {identity.kind}, which is namespaced"
    return _obstacle(bundle, child, identity)


def _obstacle(bundle: Bundle, child: Manifest, owner: Identity) -> str | None:
    own = bundle.identity_of(child)
    if own == owner:
        return "an object cannot own itself"
    if child.group_kind == "Namespace" and child.name == owner.namespace:
        return "the owner lives in this Namespace"
    if child is bundle.catalog.crds.get((owner.group, owner.kind)):
        return "this CRD defines the owner's kind"
    if owner.namespace and not own.namespace:
        return "an object with no namespace cannot have a namespaced owner"
    if owner.namespace and owner.namespace != own.namespace:
        return "the owner is in another namespace"
    return None


def add_owners_by_lookup(bundle: Bundle) -> Iterator[Finding]:
    return _add_owners(bundle, lambda request, _: request.uid or LIVE_UID)


def add_owners_by_uid(bundle: Bundle) -> Iterator[Finding]:
    return _add_owners(bundle, _known_uid)


def _known_uid(request: Owner, owner: Manifest | None) -> str:
    if request.uid:
        return request.uid
    if owner and type(owner.uid) is str and owner.uid:
        return owner.uid
    raise _refusal(request, "has no uid, and only Terraform resources can look one up", "Add --owner-uid UID.")


def _add_owners(bundle: Bundle, uid_of: Callable[[Owner, Manifest | None], str]) -> Iterator[Finding]:
    wanted: dict[Manifest, list[dict[str, Any]]] = {}
    for entry in bundle.settings.per_object:
        if not (request := entry.owner) or not (children := bundle.selected_by(entry)):
            continue
        owner = _resolve(bundle, request, children)
        reference: dict[str, Any] = {"apiVersion": owner.api_version, "kind": owner.identity.kind}
        reference |= {"name": owner.identity.name, "uid": uid_of(request, owner.manifest)}
        reference |= {"controller": True} if request.controller else {}
        reference |= {"blockOwnerDeletion": True} if request.block_owner_deletion else {}
        for child in children:
            if obstacle := _obstacle(bundle, child, owner.identity):
                yield Finding(rules.OWNER_PASSED_OVER, obstacle, child)
                continue
            references = wanted.setdefault(child, [dict(item) for _, item in child.elements(*_REFERENCES)])
            target = bundle.owner_identity(child, reference)
            if twin := next((item for item in references if bundle.owner_identity(child, item) == target), None):
                twin.update(reference)
            else:
                references.append(dict(reference))
    for child, references in wanted.items():
        if len(controllers := [str(item.get("name")) for item in references if item.get("controller") is True]) > 1:
            message = f"it would have two controllers: {' and '.join(controllers)}"
            yield Finding(rules.ILLEGAL_OWNER, message, child, _REFERENCES, advice="Do without --controller.")
        yield Finding(rules.REQUESTED_CHANGE, "it gains an owner", child, _REFERENCES, Set(references))


def _resolve(bundle: Bundle, request: Owner, children: list[Manifest]) -> _Resolved:
    reference = request.reference
    found = {bundle.identity_of(item): item for item in bundle.named(reference.name) if bundle.matches(reference, item)}
    if len(found) > 1:
        raise _refusal(request, "matches several objects", "Name it as KIND.GROUP/NAMESPACE/NAME.")
    if found:
        [(identity, manifest)] = found.items()
        return _Resolved(manifest.api_version, identity, manifest)
    api_version, kind = _outside_kind(bundle, request)
    is_global = bundle.catalog.lookup(api_version, kind).namespaced is False
    namespace = "" if is_global else _outside_namespace(bundle, request, children)
    return _Resolved(api_version, Identity(group_of(api_version), kind, namespace, reference.name), None)


def _outside_kind(bundle: Bundle, request: Owner) -> tuple[str, str]:
    known = [pair for pair in bundle.catalog.versions() if request.reference.matches_kind(*pair)]
    if len(known) == 1:
        return known[0]
    if qualified := re.fullmatch(r"([A-Z]\w*)\.(v\d\w*)\.(.+)", request.reference.kind):
        return f"{qualified[3]}/{qualified[2]}", qualified[1]
    advice = "Name it as Kind.VERSION.GROUP/NAME, with the kind's own capitals, or pass its CRD with --crds."
    raise _refusal(request, "is not in the input, and its API version is unknown", advice)


def _outside_namespace(bundle: Bundle, request: Owner, children: list[Manifest]) -> str:
    if named := request.reference.namespace or bundle.settings.namespace:
        return named
    namespaces = {bundle.namespace_of(child) for child in children} - {""}
    if len(namespaces) == 1:
        return namespaces.pop()
    if namespaces and "default" not in namespaces:
        raise _refusal(request, "could be in any of several namespaces", "Name it as KIND/NAMESPACE/NAME.")
    return "default"


def _refusal(request: Owner, problem: str, advice: str) -> Failure:
    return Failure(Finding(rules.INVALID_SETTING, f"the owner {request.reference.text} {problem}", advice=advice))
