"""Leave out the Helm hooks that no install or upgrade runs. Terraform would run them at the first apply."""

from collections.abc import Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import REMOVE, Finding

_NOT_AT_INSTALL = {"test", "test-success", "test-failure", "pre-delete", "post-delete", "pre-rollback", "post-rollback"}


def leave_out_helm_hooks(bundle: Bundle) -> Iterator[Finding]:
    for manifest in bundle:
        hook = manifest.get("metadata", "annotations", "helm.sh/hook")
        if type(hook) is not str or manifest.in_manifest_resource:
            continue
        events = {event.strip().lower() for event in hook.split(",")}
        is_asked_for = any(
            selector.name == manifest.name and bundle.matches(selector, manifest)
            for selector in bundle.settings.include
        )
        if events <= _NOT_AT_INSTALL and not is_asked_for:
            yield Finding(rules.SKIPPED_HOOK, f"Helm runs this only as a {hook} hook", manifest, edit=REMOVE)
