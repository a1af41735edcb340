"""Make every later edit of a kubernetes_manifest apply exactly."""

import re
from collections.abc import Iterator
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.edits import apply_edits
from manifest2hcl.core.findings import Finding, Set
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path, dig, same, show_path
from manifest2hcl.kube.catalog import KindFacts
from manifest2hcl.kube.defaults import Reach, missing_defaults, with_defaults
from manifest2hcl.kube.shapes import ANY, Shape
from manifest2hcl.terraform.memory import OldResource
from manifest2hcl.terraform.subject import Subject
from manifest2hcl.terraform.types.manifest.allocations import allocation_workarounds
from manifest2hcl.terraform.types.server_defaults import write_defaults

_FROM_VARIABLES = "What is computed here has defaults that depend on a variable."
_UNKNOWN_DEFAULTS = "Without the CRD, an edit could bring a default back into what is computed here."


class Updates:
    """Changes the object, and says what else its resource needs."""

    def __init__(self, subject: Subject, old: OldResource | None) -> None:
        """`old` is its old resource, if that is a kubernetes_manifest too."""
        self.computed: list[str] = []
        self.notes: list[str] = []
        self.findings: list[Finding] = []
        self.remembered: dict[str, Any] = {}
        if subject.facts.built_in or subject.facts.crd:
            self._write_out(subject, old)
        elif subject.old:
            self._guard_unknown_defaults(subject, old)

    def _write_out(self, subject: Subject, old: OldResource | None) -> None:
        manifest = subject.manifest
        opaque = write_defaults(subject, Reach.POSITIONAL)
        if old and old.body != manifest.body and not any(entry.keep or entry.strip for entry in subject.rules):
            self.findings += late_defaults(old.body, manifest, subject.facts)
        for why, values, computed in allocation_workarounds(manifest, waits=bool(subject.wait)):
            apply_edits(manifest, [(path, Set(value)) for path, value in values.items()])
            self.computed += [show_path(computed)] if computed else []
            self.notes.append(why)
        if names := [name for path in opaque if (name := computable(path, subject.facts.shape)) not in self.computed]:
            self.computed += names
            self.notes.append(_FROM_VARIABLES)

    def _guard_unknown_defaults(self, subject: Subject, old: OldResource | None) -> None:
        """A changed part that is computed is sent exactly as written. But plans no longer show outside changes."""
        names = list(subject.remembered.get("computed", ()))
        body = subject.manifest.body
        fields = [key for key in body if key != "metadata"]
        paths = [path for key in fields for path in _rearranged(old.body.get(key), body[key], (key,))] if old else []
        for path in paths:
            name = computable(path, ANY)
            if name and not any(f"{name}.".startswith(f"{known}.") for known in names):
                names.append(name)
                message = f"{name} is now computed, since its CRD may have defaults that this edit would bring back"
                self.findings.append(Finding(rules.UNKNOWN_DEFAULTS, message, subject.manifest, path))
        if names:
            self.computed = self.remembered["computed"] = sorted(names)
            self.notes.append(_UNKNOWN_DEFAULTS)


def computable(path: Path, shape: Shape, *, with_elements: bool = False) -> str:
    """The provider cannot name one key of a map, or any that is no plain word. And a list element may move."""
    for index, step in enumerate(path):
        is_map_key = shape.kind == "map" and index > 0
        if isinstance(step, str) and (is_map_key or not re.fullmatch(r"[A-Za-z_]\w*", step)):
            path = path[:index]
            break
        shape = shape.inside(step)
    return show_path(path[:-1] if path and isinstance(path[-1], int) and not with_elements else path)


def late_defaults(old: dict[str, Any], manifest: Manifest, facts: KindFacts) -> Iterator[Finding]:
    """Written for the first time together with an edit, they come too late."""
    lacking = missing_defaults(old, facts, Reach.POSITIONAL).defaults
    if any(manifest.get(*path) is None for path, _ in lacking):
        message = "the old output lacks the server's defaults, and this edit could keep one in a wrong place"
        yield Finding(rules.EDIT_BEFORE_DEFAULTS, message, manifest)


def stuck_default(old: Manifest, new: Manifest, planned: Any, facts: KindFacts) -> Path | None:
    """A default of the old object that a plan carries over, although the new one has another there, or none."""
    meant = with_defaults(new.body, facts, Reach.ALL)
    for path, default in missing_defaults(old.body, facts, Reach.POSITIONAL).defaults:
        # The provider holds a port that may be a name as text.
        is_carried = new.get(*path) is None and dig(planned, *path) in (default, str(default))
        if is_carried and not same(dig(meant, *path), default):
            return path
    return None


def _rearranged(old: Any, new: Any, path: Path) -> Iterator[Path]:
    """Each outermost list, or else mapping, in which a mapping has come or gone."""
    if isinstance(old, list) and isinstance(new, list):
        if any(any(_rearranged(before, after, path)) for before, after in zip(old, new, strict=False)):
            yield path
    elif isinstance(old, dict) and isinstance(new, dict):
        if _inner_keys(old) != _inner_keys(new):
            yield path
        else:
            for key in new:
                yield from _rearranged(old.get(key), new[key], (*path, key))
    elif isinstance(old, dict) != isinstance(new, dict) and len(path) == 1:
        yield path


def _inner_keys(mapping: dict[str, Any]) -> set[str]:
    """Those of its members that can hold defaults. A new list can too: the field may have had a default one."""
    return {key for key, member in mapping.items() if isinstance(dig(member, 0) or member, dict)}
