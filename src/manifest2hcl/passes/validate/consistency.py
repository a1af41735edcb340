"""Check what depends on more than one value. It takes a second walk over each object, so only `lint` runs it."""

from collections.abc import Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.values import show_path
from manifest2hcl.kube.refusals import refusals


def check_consistency(bundle: Bundle) -> Iterator[Finding]:
    for manifest in bundle:
        # The rules of an API version that is not served are not known.
        if manifest.api_version in bundle.catalog.table.kinds.get((manifest.group, manifest.kind), ()):
            for rule, path, problem in refusals(manifest.body, bundle.catalog.of(manifest).shape):
                yield Finding(rule, f"{show_path(path)} {problem}", manifest, path)
