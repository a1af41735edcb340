"""Make each Helm hook one resource that runs at one point, or leave it out."""

import copy
from collections.abc import Iterator, Sequence

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import REMOVE, Finding
from manifest2hcl.core.model import Identity, Manifest
from manifest2hcl.kube.helm import HOOK, hook_events, hook_of
from manifest2hcl.kube.kinds import RUNNING_KINDS

_NOT_AT_INSTALL = {"test", "test-success", "test-failure", "pre-delete", "post-delete", "pre-rollback", "post-rollback"}


def leave_out_helm_hooks(bundle: Bundle) -> Iterator[Finding]:
    """No install or upgrade runs these, and Terraform would at the first apply."""
    for manifest in bundle:
        hook = manifest.get(*HOOK)
        if type(hook) is not str or manifest.in_manifest_resource:
            continue
        is_asked_for = any(
            selector.name == manifest.name and bundle.matches(selector, manifest)
            for selector in bundle.settings.include
        )
        if hook_events(manifest) <= _NOT_AT_INSTALL and not is_asked_for:
            yield Finding(rules.SKIPPED_HOOK, f"Helm runs this only as a {hook} hook", manifest, edit=REMOVE)


def split_hooks(manifests: Sequence[Manifest]) -> list[Manifest]:
    """A resource has one place in the order. So a Job that runs both before and after the others becomes two."""
    split = []
    # The occasions of each run so far.
    runs: dict[Identity, list[frozenset[str]]] = {}
    for manifest in manifests:
        if manifest.group_kind not in RUNNING_KINDS or not (hook := hook_of(manifest)):
            split.append(manifest)
            continue
        sides = [sorted(event for event in hook.events if event.startswith(side)) for side in ("pre-", "post-")]
        earlier = runs.setdefault(manifest.identity, [])
        for events in filter(None, sides):
            run = _running_at(manifest, events) if all(sides) else manifest
            occasions = frozenset(event.partition("-")[2] for event in events)
            # Both would exist after the same apply.
            if any(occasions & other for other in earlier) and run.name and run is not manifest:
                run.metadata["name"] = f"{run.name[:58].rstrip('-.')}-post"
            elif earlier and not any(occasions & other for other in earlier):
                run.run = f"run{len(earlier) + 1}"
            earlier.append(occasions)
            split.append(run)
    return split


def _running_at(manifest: Manifest, events: list[str]) -> Manifest:
    body = copy.deepcopy(manifest.body)
    body["metadata"]["annotations"][HOOK[-1]] = ",".join(events)
    return Manifest(body, manifest.document, manifest.prefix)
