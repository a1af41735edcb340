"""Name the fields that a chart fills differently each time, where no old output can keep them."""

from collections.abc import Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.values import show_path
from manifest2hcl.kube.randomness import differences, variable_advice


def find_random_values(bundle: Bundle, again: Bundle) -> Iterator[Finding]:
    """Both have been through the passes, so what --set or --exclude has cured is the same in both."""
    for manifest, twin in zip(bundle, again, strict=False):
        for path in differences(manifest, twin):
            message = f"the chart makes {show_path(path)} anew each time, so every run changes the output"
            yield Finding(rules.RANDOM_VALUE, message, manifest, path, advice=variable_advice(manifest, path))
