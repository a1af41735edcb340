"""Fill in or remove metadata.namespace, by the scope of the kind."""

from collections.abc import Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import REMOVE, Finding, Set

_PATH = ("metadata", "namespace")


def drop_stray_namespaces(bundle: Bundle) -> Iterator[Finding]:
    for manifest in bundle:
        if bundle.catalog.of(manifest).namespaced is False and "namespace" in manifest.metadata:
            message = f"a {manifest.kind} is cluster-scoped, but has a namespace"
            yield Finding(rules.STRAY_NAMESPACE, message, manifest, _PATH, REMOVE)


def fill_namespaces(bundle: Bundle) -> Iterator[Finding]:
    for manifest in bundle:
        if manifest.namespace or not manifest.metadata:
            continue
        namespaced = bundle.catalog.of(manifest).namespaced
        if namespaced:
            namespace = bundle.namespace_of(manifest)
            message = f'there is no namespace, so "{namespace}" is taken'
            yield Finding(rules.MISSING_NAMESPACE, message, manifest, _PATH, Set(namespace, after="name"))
        elif namespaced is None:
            message = f"there is no namespace, and the scope of {manifest.group_kind} is unknown"
            yield Finding(rules.UNKNOWN_SCOPE, message, manifest)


def fill_requested_namespace(bundle: Bundle) -> Iterator[Finding]:
    """YAML and JSON may yet go to `kubectl apply -n`, so they gain a namespace only on request."""
    is_requested = bundle.settings.namespace or bundle.settings.force_namespace
    for finding in fill_namespaces(bundle):
        release = finding.source and finding.source.release
        if is_requested or (release and release.namespace != "default"):
            yield finding
