"""Two settings of a pod that are inherited unless they are set, and that the provider always sets."""

from collections.abc import Iterator, Sequence
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Identity, group_kind_of
from manifest2hcl.core.values import Path, dig, list_at
from manifest2hcl.kube.defaults import with_value
from manifest2hcl.kube.kinds import pod_spec_path
from manifest2hcl.terraform.resources import Resource
from manifest2hcl.terraform.types.typed.written_defaults import Members

_TOKEN, _NON_ROOT = "automountServiceAccountToken", "runAsNonRoot"
_FROM_ACCOUNT = "The pod repeats its account's automount_service_account_token, which the provider would override."
_FROM_POD = "Containers repeat their pod's run_as_non_root, which the provider would override."


def with_inherited(resource: Resource, body: Members) -> tuple[Members, list[str]]:
    """A copy in which they are written out, as far as it differs, and the comments that say so."""
    path = pod_spec_path(resource.manifest.group_kind)
    spec = dig(body, *path) if path else None
    if type(spec) is not dict:
        return body, []
    notes = []
    account = _account(resource, spec)
    if account and _TOKEN not in spec and (mounts := account.manifest.get(_TOKEN)) not in (None, True):
        spec = spec | {_TOKEN: mounts}
        notes.append(_FROM_ACCOUNT)
    if non_root := dig(spec, "securityContext", _NON_ROOT):
        contexts = _contexts(spec)
        inheriting = [(place, context) for place, context in contexts if _NON_ROOT not in context]
        for place, context in inheriting:
            spec = with_value(spec, place, context | {_NON_ROOT: non_root})
        # Reading the file back must tell these from a container that has the same value of its own.
        if any(context.get(_NON_ROOT) == non_root for _, context in contexts):
            notes += [_from_pod(place) for place, _ in inheriting]
        elif inheriting:
            notes.append(_FROM_POD)
    return (with_value(body, path, spec) if notes else body), notes


def drop_inherited(body: Members, comments: Sequence[str]) -> None:
    path = pod_spec_path(group_kind_of(body["apiVersion"], body["kind"]))
    spec = dig(body, *path) if path else None
    if type(spec) is not dict:
        return
    if _FROM_ACCOUNT in comments:
        spec.pop(_TOKEN, None)
    for place, context in _contexts(spec):
        is_noted = _FROM_POD in comments or _from_pod(place) in comments
        if is_noted and context.get(_NON_ROOT) == dig(spec, "securityContext", _NON_ROOT):
            context.pop(_NON_ROOT, None)


def _from_pod(place: Path) -> str:
    block = "init_container" if place[0] == "initContainers" else "container"
    return f"{block}[{place[1]}] repeats its pod's run_as_non_root, which the provider would override."


def check_account(resource: Resource) -> Iterator[Finding]:
    """The account `default` is in hardly any input, and nearly always leaves the setting alone."""
    path = pod_spec_path(resource.manifest.group_kind)
    spec = resource.manifest.mapping(*path) if path else {}
    if _TOKEN not in spec and _account_name(spec) != "default" and not _account(resource, spec):
        message = f"its pods get the token of {_account_name(spec)}, whatever that ServiceAccount says"
        yield Finding(rules.UNKNOWN_ACCOUNT, message, resource.manifest, (*path, "serviceAccountName"))


def _account_name(spec: Members) -> Any:
    return spec.get("serviceAccountName") or spec.get("serviceAccount") or "default"


def _account(resource: Resource, spec: Members) -> Resource | None:
    name = _account_name(spec)
    identity = Identity("", "ServiceAccount", resource.identity.namespace, name)
    return resource.siblings.by_identity.get(identity) if isinstance(name, str) else None


def _contexts(spec: Members) -> list[tuple[Path, Members]]:
    """The security contexts of the containers. An empty one is not written, so it overrides nothing."""
    found: list[tuple[Path, Members]] = []
    for key in ("initContainers", "containers"):
        for index, container in enumerate(list_at(spec, key)):
            if type(context := dig(container, "securityContext")) is dict and context:
                found.append(((key, index, "securityContext"), context))
    return found
