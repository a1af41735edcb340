"""Change an object so that each value still knows where it was written."""

from collections.abc import Sequence
from typing import Any

from manifest2hcl.core.findings import Edit, Remove, Rename, Set
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path, dig


def apply_edits(manifest: Manifest, edits: Sequence[tuple[Path, Edit]]) -> None:
    """Every path means what it did before the first of the edits."""
    rearranged: dict[Path, dict[str | int, Remove | Rename]] = {}
    for path, edit in edits:
        if isinstance(edit, Set):
            _set(manifest.body, path, edit)
        else:
            rearranged.setdefault(path[:-1], {})[path[-1]] = edit
    if not rearranged:
        return
    # Innermost first, since rearranging a list or mapping changes the paths below it.
    for holder in sorted(rearranged, key=len, reverse=True):
        _rearrange(manifest, holder, rearranged[holder])


def _set(container: Any, path: Path, edit: Set) -> None:
    for step in path[:-1]:
        inner = container.get(step) if type(container) is dict else dig(container, step)
        if not isinstance(inner, (dict, list)):
            inner = container[step] = {}
        container = inner
    followers = []
    if edit.after and path[-1] not in container and edit.after in container:
        followers = list(container)[list(container).index(edit.after) + 1 :]
    container[path[-1]] = edit.value
    for key in followers:
        container[key] = container.pop(key)


def _rearrange(manifest: Manifest, holder: Path, edits: dict[str | int, Remove | Rename]) -> None:
    container = manifest.get(*holder)
    if isinstance(container, list):
        kept = [index for index in range(len(container)) if index not in edits]
        container[:] = [container[index] for index in kept]
        manifest.note_new_steps(holder, dict(enumerate(kept)))
    elif isinstance(container, dict):
        new_keys = {step: edit.key for step, edit in edits.items() if isinstance(edit, Rename)}
        for step in edits.keys() - new_keys.keys():
            container.pop(step, None)
        if new_keys:
            members = [(new_keys.get(key, key), member) for key, member in container.items()]
            container.clear()
            container.update(members)
            manifest.note_new_steps(holder, {new: old for old, new in new_keys.items()})
