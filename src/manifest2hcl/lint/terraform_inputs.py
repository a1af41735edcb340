"""Add what Terraform source, plans and states hold to the objects that `lint` checks."""

from collections.abc import Sequence

from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Files, Manifest, Source
from manifest2hcl.existing.held_objects import TerraformObjects
from manifest2hcl.lint.followed import hide_secret_inputs, misread_values
from manifest2hcl.read.objects import Objects


def with_terraform(
    objects: Objects, terraform: Sequence[Source], files: Files | None
) -> tuple[list[Manifest], list[Finding], list[str]]:
    """All objects, the findings so far, and the addresses of the resources that cannot be checked."""
    found = TerraformObjects(terraform, objects.plans, files, guesses=True)
    held = [manifest for manifest, _ in found.held]
    for module in found.modules:
        hide_secret_inputs(module)
    # A file that a resource reads is judged as that resource gets it.
    followed = {manifest.document.source_at(manifest.prefix) for manifest in held}
    followed -= {plan.source for plan in objects.plans}
    manifests = [*(item for item in objects.manifests if item.document.source not in followed), *held]
    findings = [*(item for item in objects.findings if item.source not in followed), *found.findings]
    findings += [finding for manifest in held for finding in misread_values(manifest)]
    return manifests, findings, [address for address, _ in found.unfollowed]
