"""Keep what a chart makes anew each time, so that nothing rotates, by taking it from the old output."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.edits import apply_edits
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Finding, Level, Set
from manifest2hcl.core.model import Identity, Manifest
from manifest2hcl.core.values import mapping_at, show_path, without
from manifest2hcl.kube.certificates import key_ids_in
from manifest2hcl.kube.kinds import CONFIGURATION
from manifest2hcl.kube.randomness import variable_advice
from manifest2hcl.kube.references import used_by
from manifest2hcl.terraform.decide.random_field import RandomField, random_fields, without_look_up
from manifest2hcl.terraform.memory import Memory
from manifest2hcl.terraform.resources import Conversion
from manifest2hcl.terraform.subject import Subject

_NAME = ("metadata", "name")
SHORTEST_TELLING = 8
_PEM = "-----BEGIN "


def keep_random_names(conversion: Conversion, orphans: Sequence[Memory]) -> None:
    """An object with a new name would be another object, so this comes before the pairing."""
    if not conversion.again:
        return
    unclaimed = [old.identity for memory in (conversion.memory, *orphans) for old in memory.resources if old.address]
    for manifest, twin in zip(conversion.bundle, conversion.again, strict=False):
        if manifest.name == twin.name:
            continue
        if old := next((old for old in unclaimed if _may_be_named(old, manifest, twin.name)), None):
            unclaimed.remove(old)
            apply_edits(manifest, [(_NAME, Set(old.name))])
        apply_edits(twin, [(_NAME, Set(manifest.name))])


def _may_be_named(old: Identity, manifest: Manifest, other_name: str) -> bool:
    words = zip(manifest.name.split("-"), other_name.split("-"), strict=False)
    start = "-".join(word for word, _ in takewhile(lambda pair: pair[0] == pair[1], words))
    namespaces = old.namespace, manifest.namespace
    is_near = old[:2] == manifest.identity[:2] and (
        namespaces[0] == namespaces[1] or Expression in map(type, namespaces)
    )
    return is_near and old.name.startswith(start) and len(old.name) == len(manifest.name)


def may_be_live(subject: Subject) -> bool:
    """The live object of a hook that runs is that of its last run, if there is one. A custom kind may not exist."""
    is_taken_over = subject.is_adopted or subject.remembered.get("live") or (subject.old and subject.old.is_released)
    return bool(is_taken_over) and not subject.is_run and subject.facts.built_in


class RandomValues:
    """For one conversion. Making it puts the old output's values into the objects."""

    def __init__(self, subjects: Sequence[Subject], again: Bundle | None) -> None:
        self.findings: list[Finding] = []
        self._by_identity = {item.identity: item for item in subjects if item.manifest.group_kind in CONFIGURATION}
        twins = zip(subjects, again or (), strict=False)
        found = [field for subject, twin in twins for field in random_fields(subject, twin)]
        self.fields = [field for field in found if not field.is_checksum]
        # Each random part of this rendering, with what it was in the old output.
        self.earlier: dict[str, str] = {}
        for field in self.fields:
            self.earlier = field.old_parts() | self.earlier
        self._renew_certificates()
        self._fill_in_known_parts()
        for field in self.fields:
            self._keep(field)
        # Those that stay as they were.
        self.checksums = [field for field in found if field.is_checksum and self._keep_checksum(field)]

    def _renew_certificates(self) -> None:
        """A new certificate is signed by this rendering's CA. So all that goes with it, by a shared CA, is new too."""
        by_subject: dict[Subject, set[str]] = {}
        for field in self.fields:
            by_subject.setdefault(field.subject, set()).update(part for part in field.stencil.parts if _PEM in part)
        fresh = {part for parts in by_subject.values() for part in parts if part not in self.earlier}
        linked = [parts.union(*map(key_ids_in, parts)) for parts in by_subject.values()] if fresh else []
        while grown := [parts for parts in linked if parts & fresh and parts - fresh]:
            fresh.update(*grown)
        self.earlier = without(self.earlier, *fresh)

    def _fill_in_known_parts(self) -> None:
        """A password that stands alone somewhere is also known inside a line that has changed."""
        known = [(new, old) for new, old in self.earlier.items() if len(new) >= SHORTEST_TELLING]
        for part in [part for field in self.fields for part in field.stencil.parts if part not in self.earlier]:
            for new, old in known:
                if new in part:
                    self.earlier[part] = self.earlier.get(part, part).replace(new, old)

    def _keep(self, field: RandomField) -> None:
        manifest, path = field.subject.manifest, field.path
        is_kept = all(part in self.earlier for part in field.stencil.parts)
        if any(part in self.earlier for part in field.stencil.parts):
            field.set(field.value_of(field.stencil.filled(lambda part, _: self.earlier.get(part, part))))
        if is_kept:
            outcome = "keeps its old value"
        else:
            outcome = "stays as it is written now" if field.old_value is None else "gets a new value"
        if may_be_live(field.subject):
            outcome = f"keeps the value that is live. Where there is none, it {outcome}"
        message = f"the chart makes {show_path(path)} anew each time. It {outcome}, the same in every environment"
        finding = Finding(rules.RANDOM_VALUE, message, manifest, path, advice=variable_advice(manifest, path))
        self.findings.append(finding.at_level(Level.NOTE) if is_kept else finding)

    def _keep_checksum(self, field: RandomField) -> bool:
        """It stays unless something has changed that it could cover. True for a new object too."""
        workload = field.subject
        namespace = workload.identity.namespace
        used = {Identity("", kind, namespace, name) for kind, name in used_by(workload.manifest.body)}
        used |= {other.subject.identity for other in self.fields}
        covered = [self._by_identity[identity] for identity in used if identity in self._by_identity]
        if field.old_text is None or any(map(_has_changed, covered)):
            return field.old_text is None
        field.set(without_look_up(field.old_value))
        return True


def _has_changed(subject: Subject) -> bool:
    def content(body: dict[str, Any]) -> Iterator[dict[str, Any]]:
        for path in (("data",), ("binaryData",), ("metadata", "labels")):
            yield {key: without_look_up(member) for key, member in mapping_at(body, *path).items()}

    return not subject.old or list(content(subject.old.body)) != list(content(subject.manifest.body))
