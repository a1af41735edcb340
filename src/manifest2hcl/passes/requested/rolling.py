"""--roll-on-change: a digest of what a workload's pods read, so that a change to it makes new pods."""

import json
from collections.abc import Iterator
from typing import Any

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression, expressions_in
from manifest2hcl.core.findings import Finding, Set
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import without
from manifest2hcl.hcl.calls import call
from manifest2hcl.kube.kinds import CONFIGURATION, traits_of
from manifest2hcl.kube.placeholders import ROLLING_CHECKSUM
from manifest2hcl.kube.references import used_by

_ANNOTATIONS = ROLLING_CHECKSUM[:-1]


def add_checksums(bundle: Bundle) -> Iterator[Finding]:
    by_name = {
        (manifest.kind, bundle.namespace_of(manifest), manifest.name): manifest
        for manifest in bundle
        if manifest.group_kind in CONFIGURATION
    }
    digests: dict[Manifest, tuple[str, list[str]]] = {}
    for workload in bundle:
        if not traits_of(workload.group_kind).rolls_out:
            continue
        keys = ((kind, bundle.namespace_of(workload), name) for kind, name in _read_by(workload))
        if not (used := [by_name[key] for key in keys if key in by_name]):
            continue
        if not isinstance(workload.get(*_ANNOTATIONS), dict | None):
            message = "--roll-on-change cannot add to annotations that are set as a whole"
            yield Finding(rules.INVALID_SETTING, message, workload, _ANNOTATIONS, advice="Set them key by key.")
            continue
        digests.update((manifest, _digest(manifest)) for manifest in used if manifest not in digests)
        checksum = Set(_checksum([digests[manifest] for manifest in used]))
        yield Finding(rules.REQUESTED_CHANGE, "its pods get a checksum", workload, ROLLING_CHECKSUM, checksum)
    if not digests:
        yield Finding(rules.UNUSED_SETTING, "--roll-on-change finds no workload that uses a ConfigMap or Secret here")


def _read_by(workload: Manifest) -> list[tuple[str, str]]:
    """A pull secret is for the node, and no reason to restart."""
    pod = without(workload.mapping("spec", "template", "spec"), "imagePullSecrets")
    return used_by({"apiVersion": "v1", "kind": "Pod", "spec": pod})


def _digest(manifest: Manifest) -> tuple[str, list[str]]:
    """Of the literal content, and the code that gives the rest. The name is in it so that no table of digests fits."""
    content = [manifest.get("data"), manifest.get("binaryData")]
    content += filter(None, [manifest.get("stringData")])  # It is still there if the settings keep it.
    codes = [code for expression in expressions_in(content) for code in expression.codes]
    return _sha256([manifest.kind, manifest.as_given.name, content]), list(codes)


def _checksum(digests: list[tuple[str, list[str]]]) -> str:
    literal = _sha256(sorted(digest for digest, _ in digests))
    codes = sorted({code for _, own in digests for code in own})
    return call("sha256", call("jsonencode", [literal[:16], *map(Expression.of, codes)])) if codes else literal


def _sha256(value: Any) -> str:
    import hashlib

    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
