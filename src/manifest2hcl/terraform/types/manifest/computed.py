"""Fields to which the server or a well-known controller adds, so that the provider must accept any answer."""

from collections.abc import Iterator

from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path, show_path
from manifest2hcl.kube.kinds import CLAIM, JOB, VOLUME, traits_of
from manifest2hcl.kube.operators import REWRITES
from manifest2hcl.kube.pod_parts import containers_in
from manifest2hcl.settings.selectors import FieldPath


def added_to(manifest: Manifest) -> list[str]:
    return [*filled_on_create(manifest), *_present(manifest, _extended_later(manifest))]


def filled_on_create(manifest: Manifest) -> list[str]:
    """Without these, the very first apply fails."""
    return _present(manifest, _filled(manifest))


def rewritten_fields(manifest: Manifest) -> tuple[list[str], bool]:
    """What an operator respells, which would fail the create. Also gives whether the operator comes to own it."""
    if not (rewrites := REWRITES.get(manifest.group_kind)):
        return [], False
    paths = [
        show_path(path)
        for pattern, is_rewritten in rewrites.fields.items()
        for path in FieldPath(tuple(pattern.split("."))).find(manifest.body)
        if is_rewritten(manifest.get(*path))
    ]
    return paths, bool(paths) and rewrites.takes_over


def _present(manifest: Manifest, paths: Iterator[Path]) -> list[str]:
    """A field that the manifest leaves out may come back as anything."""
    return [show_path(path) for path in paths if manifest.get(*path) is not None]


def _filled(manifest: Manifest) -> Iterator[Path]:
    kind = manifest.group_kind
    if kind == JOB and not manifest.get("spec", "manualSelector"):
        yield ("spec", "template", "metadata", "labels")
    elif kind == "Pod":
        yield from _filled_in_pod(manifest)
    elif kind == "LimitRange":
        for path, limit in manifest.elements("spec", "limits"):
            if limit.get("type") == "Container":
                yield from _lacking(manifest, path, "default", "max")
                yield from _lacking(manifest, path, "defaultRequest", "default", "max", "min")
    elif kind in (VOLUME, CLAIM):
        yield from _unless_listed(manifest, ("metadata", "finalizers"), "-protection")
    elif kind == "Namespace":
        yield from _unless_listed(manifest, ("spec", "finalizers"), "kubernetes")
    elif kind == "Service":
        yield from _filled_in_service(manifest)


def _filled_in_service(service: Manifest) -> Iterator[Path]:
    if "DualStack" in str(service.get("spec", "ipFamilyPolicy")):
        yield from (("spec", key) for key in ("clusterIPs", "ipFamilies") if service.get("spec", key, 1) is None)
    if service.get("spec", "sessionAffinity") in (None, "None") and service.get("spec", "sessionAffinityConfig"):
        yield ("spec", "sessionAffinityConfig")  # Without an affinity, the server clears it.


def _filled_in_pod(pod: Manifest) -> Iterator[Path]:
    tolerated = {item.get("key") for _, item in pod.elements("spec", "tolerations") if isinstance(item.get("key"), str)}
    if not tolerated >= {"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"}:
        yield ("spec", "tolerations")
    yield from _lacking(pod, ("spec", "resources"), "requests", "limits")
    for container, _ in containers_in(pod.body, "spec"):
        yield from _lacking(pod, (*container, "resources"), "requests", "limits")


def _lacking(manifest: Manifest, holder: Path, field: str, *defaulted_from: str) -> Iterator[Path]:
    own = manifest.mapping(*holder, field)
    if any(key not in own for other in defaulted_from for key in manifest.mapping(*holder, other)):
        yield (*holder, field)


def _unless_listed(manifest: Manifest, path: Path, ending: str) -> Iterator[Path]:
    names = manifest.get(*path)
    if isinstance(names, list) and not any(str(name).endswith(ending) for name in names):
        yield path


def _extended_later(manifest: Manifest) -> Iterator[Path]:
    if traits_of(manifest.group_kind).rolls_out:
        yield ("spec", "template", "metadata", "annotations")  # kubectl rollout restart adds one.
    elif manifest.is_secret and manifest.get("type") == "kubernetes.io/service-account-token":
        yield ("data",)
    elif manifest.group_kind == "ServiceAccount":
        yield from (("secrets",), ("imagePullSecrets",))  # OpenShift adds one of its own to each.
    yield ("metadata", "finalizers")
