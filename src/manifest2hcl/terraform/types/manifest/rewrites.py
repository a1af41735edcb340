"""Accept what an operator makes of a field. Otherwise the create fails, and the retry deletes the object."""

from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import show_path
from manifest2hcl.kube.operators import REWRITES
from manifest2hcl.settings.selectors import FieldPath


def rewritten_fields(manifest: Manifest) -> tuple[list[str], bool]:
    """Also gives whether the operator comes to own them."""
    if not (rewrites := REWRITES.get(manifest.group_kind)):
        return [], False
    paths = [
        show_path(path)
        for pattern, is_rewritten in rewrites.fields.items()
        for path in FieldPath(tuple(pattern.split("."))).find(manifest.body)
        if is_rewritten(manifest.get(*path))
    ]
    return paths, bool(paths) and rewrites.takes_over
