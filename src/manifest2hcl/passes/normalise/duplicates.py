"""Emit an object that is given twice once, and refuse copies that differ."""

from collections.abc import Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import REMOVE, Finding
from manifest2hcl.core.model import Identity, Manifest
from manifest2hcl.core.values import same
from manifest2hcl.kube.helm import hook_of
from manifest2hcl.kube.kinds import RUNNING_KINDS


def drop_duplicates(bundle: Bundle) -> Iterator[Finding]:
    seen: dict[tuple[Identity, str, str], Manifest] = {}
    for manifest in bundle:
        identity = bundle.identity_of(manifest)
        resource = manifest.document.value if manifest.in_manifest_resource else {}
        # There is no telling how many objects such a resource makes, or which.
        if resource and ("count" in resource or "for_each" in resource or Expression in map(type, identity)):
            continue
        first = seen.setdefault((identity, str(resource.get("provider")), manifest.run), manifest)
        if first is manifest or not identity.name:
            continue
        if not resource and _are_hook_twins(first, manifest):
            kept, hook = (manifest, first) if not hook_of(manifest) else (first, manifest)
            seen[identity, "None", manifest.run], bundle.hook_twins[kept] = kept, hook
            yield Finding(
                rules.SKIPPED_HOOK, "this hook is a copy of another object, which serves for both", hook, edit=REMOVE
            )
            continue
        source = first.document.source
        where = source.name if source.rendered else f"{source.name}:{source.line_and_column(first.node(()).start)[0]}"
        if same(first.body, manifest.body):
            yield Finding(rules.REPEATED_OBJECT, f"this is a copy of the object at {where}", manifest, edit=REMOVE)
        else:
            # To lint, two files may well be meant for two clusters.
            apart = source is not manifest.document.source and not resource
            yield Finding(rules.DUPLICATE_OBJECT, f"it is defined differently at {where}", manifest, harmless=apart)


def _are_hook_twins(first: Manifest, second: Manifest) -> bool:
    """Charts repeat an account or a ConfigMap as a hook, so that it is there before their Jobs."""
    hooks = hook_of(first), hook_of(second)
    return first.group_kind not in RUNNING_KINDS and hooks[0] != hooks[1]
