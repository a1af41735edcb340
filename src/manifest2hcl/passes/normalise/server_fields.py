"""Strip what the server manages. Every path is anchored: a CRD's schema may well have a property named `status`."""

import json
from collections.abc import Iterator
from typing import Any

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import REMOVE, Finding
from manifest2hcl.core.model import ANNOTATIONS, Manifest
from manifest2hcl.core.values import Path, dig, show_path
from manifest2hcl.kube.catalog import served_version
from manifest2hcl.kube.pod_parts import templates
from manifest2hcl.passes.removal import remove_members

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_METADATA = frozenset(
    {
        "clusterName",
        "creationTimestamp",
        "deletionGracePeriodSeconds",
        "deletionTimestamp",
        "generation",
        "managedFields",
        "resourceVersion",
        "selfLink",
        "uid",
    }
)
_REASON = "is managed by the server"


def strip_server_fields(bundle: Bundle) -> Iterator[Finding]:
    for manifest in bundle:
        if "status" in manifest.body and not _status_is_content(bundle, manifest):
            yield _strip(manifest, ("status",))
        yield from (_strip(manifest, ("metadata", key)) for key in manifest.metadata if key in _METADATA)
        if LAST_APPLIED in manifest.mapping(*ANNOTATIONS):
            yield from remove_members(rules.SERVER_FIELD, manifest, ANNOTATIONS, [LAST_APPLIED], _REASON, harmless=True)
        for template in templates(manifest):
            if "creationTimestamp" in manifest.mapping(*template, "metadata"):
                yield _strip(manifest, (*template, "metadata", "creationTimestamp"))
            if "status" in manifest.mapping(*template):
                yield _strip(manifest, (*template, "status"))._replace(harmless=True)


def last_applied(manifest: Manifest) -> Any:
    """What its author last gave to a client-side `kubectl apply`, or None."""
    try:
        return json.loads(str(manifest.get(*ANNOTATIONS, LAST_APPLIED)))
    except (ValueError, RecursionError):
        return None


def _status_is_content(bundle: Bundle, manifest: Manifest) -> bool:
    """Without a status subresource, the server stores a custom resource's status like any other field."""
    crd = bundle.catalog.of(manifest).crd
    version = crd and served_version(crd, manifest.api_version)
    if not crd or not version:
        return False
    if dig(version, "subresources", "status") is not None or crd.get("spec", "subresources", "status") is not None:
        return False
    schema = dig(version, "schema", "openAPIV3Schema")
    if "status" in (dig(schema, "required") or ()):
        return True
    is_stored = dig(schema, "properties", "status") is not None or dig(schema, "x-kubernetes-preserve-unknown-fields")
    applied = last_applied(manifest)
    is_from_controller = isinstance(applied, dict) and "status" not in applied
    return bool(is_stored) and manifest.body["status"] not in (None, {}) and not is_from_controller


def _strip(manifest: Manifest, path: Path) -> Finding:
    # A person may have a reason to write one, as in the assertion of a test.
    by_hand = not (manifest.in_manifest_resource or _is_from_program(manifest, manifest.get(*path)))
    return Finding(rules.SERVER_FIELD, f"{show_path(path)} {_REASON}", manifest, path, REMOVE, on_request=by_hand)


def _is_from_program(manifest: Manifest, value: Any) -> bool:
    """Go programs write `creationTimestamp: null`, and beside it the zero of each field that they cannot omit."""
    metadata = manifest.metadata
    if manifest.is_export or (metadata.get("creationTimestamp") and "generation" in metadata):
        return True
    return _is_blank(value, zeros="creationTimestamp" in metadata)


def _is_blank(value: Any, *, zeros: bool) -> bool:
    if isinstance(value, dict):
        return all(_is_blank(member, zeros=zeros) for member in value.values())
    return not value and (zeros or not isinstance(value, int))
