"""Remove members of a map or list without leaving it empty, which the server would not send back."""

from collections.abc import Iterable, Iterator

from manifest2hcl.core.findings import REMOVE, Finding, Rule
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path, show_path


def remove_members(
    rule: Rule, manifest: Manifest, path: Path, steps: Iterable[str | int], reason: str, *, harmless: bool = False
) -> Iterator[Finding]:
    container = manifest.get(*path)
    present = [step for step in steps if isinstance(container, list) or step in manifest.mapping(*path)]
    if present and len(present) == len(container):
        names = ", ".join(show_path((*path, step)) for step in present)
        yield Finding(rule, f"{names} {reason}", manifest, path, REMOVE, harmless=harmless)
        return
    for step in present:
        yield Finding(rule, f"{show_path((*path, step))} {reason}", manifest, (*path, step), REMOVE, harmless=harmless)
