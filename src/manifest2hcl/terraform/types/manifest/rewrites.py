"""Accept what an operator makes of a field. Otherwise the create fails, and the retry deletes the object."""

from manifest2hcl.core.values import show_path
from manifest2hcl.kube.operators import REWRITES
from manifest2hcl.settings.selectors import FieldPath
from manifest2hcl.terraform.resources import Resource


def accept_rewrites(resource: Resource) -> None:
    manifest = resource.manifest
    if not (rewrites := REWRITES.get(manifest.group_kind)):
        return
    paths = [
        show_path(path)
        for pattern, is_rewritten in rewrites.fields.items()
        for path in FieldPath(tuple(pattern.split("."))).find(manifest.body)
        if is_rewritten(manifest.get(*path))
    ]
    if paths:
        resource.computed_fields += tuple(paths)
        resource.needs_force |= rewrites.takes_over
        resource.notes += ("A well-known controller may respell or add to what is computed here.",)
