"""Emit an object that is given twice once, and refuse copies that differ."""

from collections.abc import Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import REMOVE, Finding
from manifest2hcl.core.model import Identity, Manifest
from manifest2hcl.core.values import same


def drop_duplicates(bundle: Bundle) -> Iterator[Finding]:
    seen: dict[tuple[Identity, str], Manifest] = {}
    for manifest in bundle:
        identity = bundle.identity_of(manifest)
        resource = manifest.document.value if manifest.in_manifest_resource else {}
        # There is no telling how many objects such a resource makes, or which.
        if resource and ("count" in resource or "for_each" in resource or Expression in map(type, identity)):
            continue
        first = seen.setdefault((identity, str(resource.get("provider"))), manifest)
        if first is manifest or not identity.name:
            continue
        source = first.document.source
        where = source.name if source.rendered else f"{source.name}:{source.line_and_column(first.node(()).start)[0]}"
        if same(first.body, manifest.body):
            yield Finding(rules.REPEATED_OBJECT, f"this is a copy of the object at {where}", manifest, edit=REMOVE)
        else:
            # To lint, two files may well be meant for two clusters.
            apart = source is not manifest.document.source and not resource
            yield Finding(rules.DUPLICATE_OBJECT, f"it is defined differently at {where}", manifest, harmless=apart)
