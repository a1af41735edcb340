"""Two settings of a pod that are inherited unless they are set, and that the provider always sets."""

from collections.abc import Iterator, Sequence

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Identity, Manifest
from manifest2hcl.core.values import Members, Path, dig, mapping_at, show_path
from manifest2hcl.kube.defaults import with_value
from manifest2hcl.kube.pod_parts import account_name, containers_in, pod_spec
from manifest2hcl.terraform.subject import Subject

_TOKEN, _NON_ROOT = "automountServiceAccountToken", "runAsNonRoot"
_FROM_ACCOUNT = "The pod repeats its account's automount_service_account_token, which the provider would override."
_FROM_POD = "Containers repeat their pod's run_as_non_root, which the provider would override."


def with_inherited(subject: Subject, body: Members) -> tuple[Members, list[str]]:
    """A copy in which they are written out, as far as it differs, and what was inherited."""
    path, spec = pod_spec(body)
    inherited = []
    account = _account(subject, spec)
    if spec and account and _TOKEN not in spec and (mounts := account.get(_TOKEN)) not in (None, True):
        spec = spec | {_TOKEN: mounts}
        inherited.append("token")
    non_root = dig(spec, "securityContext", _NON_ROOT)
    for place, context in _contexts(spec):
        if non_root and _NON_ROOT not in context:
            spec = with_value(spec, place, context | {_NON_ROOT: non_root})
            inherited.append(show_path(place[:2]))
    return (with_value(body, path, spec) if inherited else body), inherited


def notes_on(inherited: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(_FROM_ACCOUNT if name == "token" else _FROM_POD for name in inherited))


def drop_inherited(body: Members, inherited: Sequence[str]) -> None:
    _, spec = pod_spec(body)
    if "token" in inherited:
        spec.pop(_TOKEN, None)
    for place, context in _contexts(spec):
        is_noted = "containers" in inherited or show_path(place[:2]) in inherited
        if is_noted and context.get(_NON_ROOT) == dig(spec, "securityContext", _NON_ROOT):
            context.pop(_NON_ROOT, None)


def check_account(subject: Subject) -> Iterator[Finding]:
    """The account `default` is in hardly any input, and nearly always leaves the setting alone."""
    manifest, old = subject.manifest, subject.old
    path, spec = pod_spec(manifest.body)
    name = account_name(spec)
    if _TOKEN not in spec and name != "default" and not _account(subject, spec):
        message = f"a typed pod gets the token of {name}, whatever that ServiceAccount says"
        # Where that has been so all along, another type would only restart the pods.
        is_as_before = bool(old and "spec" in old.values and account_name(mapping_at(old.body, *path)) == name)
        yield Finding(rules.UNKNOWN_ACCOUNT, message, manifest, (*path, "serviceAccountName"), harmless=is_as_before)


def _account(subject: Subject, spec: Members) -> Manifest | None:
    return subject.peers.by_identity.get(Identity("", "ServiceAccount", subject.identity.namespace, account_name(spec)))


def _contexts(spec: Members) -> list[tuple[Path, Members]]:
    """The security contexts of the containers. An empty one is not written, so it overrides nothing."""
    contexts = [((*path, "securityContext"), mapping_at(item, "securityContext")) for path, item in containers_in(spec)]
    return [(path, context) for path, context in contexts if context]
