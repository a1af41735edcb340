"""Keep what a chart makes anew each time, so that nothing rotates: from the old output, or from the live object."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.edits import apply_edits
from manifest2hcl.core.expressions import Expression, arguments_of, joined
from manifest2hcl.core.findings import Finding, Level, Set
from manifest2hcl.core.model import Identity, Manifest
from manifest2hcl.core.text import text_in_base64
from manifest2hcl.core.values import Path, dig, grouped, mapping_at, show_path
from manifest2hcl.hcl.calls import base64_of, call, one_line
from manifest2hcl.kube.kinds import CONFIGURATION
from manifest2hcl.kube.randomness import Stencil, differences, variable_advice
from manifest2hcl.kube.references import used_by
from manifest2hcl.terraform.blocks import live_objects
from manifest2hcl.terraform.resources import Conversion
from manifest2hcl.terraform.subject import Subject

_NAME = ("metadata", "name")
_SHORTEST_TELLING = 8
_PEM = "-----BEGIN "


class _Value(NamedTuple):
    subject: Subject
    path: Path
    is_base64: bool
    # Of the text that it stands for.
    stencil: Stencil


def keep_random_names(conversion: Conversion) -> None:
    """An object with a new name would be another object, so this comes before the pairing."""
    if not conversion.again:
        return
    unclaimed = [old.identity for old in conversion.memory.resources if old.address]
    for manifest, twin in zip(conversion.bundle, conversion.again, strict=False):
        if manifest.name == twin.name:
            continue
        words = zip(manifest.name.split("-"), twin.name.split("-"), strict=False)
        start = "-".join(word for word, _ in takewhile(lambda pair: pair[0] == pair[1], words))
        for old in unclaimed:
            if old[:3] == manifest.identity[:3] and old.name.startswith(start) and len(old.name) == len(manifest.name):
                unclaimed.remove(old)
                apply_edits(manifest, [(_NAME, Set(old.name))])
                break
        apply_edits(twin, [(_NAME, Set(manifest.name))])


class RandomValues:
    """For one conversion. Making it puts the old output's values into the objects."""

    def __init__(self, subjects: Sequence[Subject], again: Bundle | None) -> None:
        self.findings: list[Finding] = []
        self._by_identity = {item.identity: item for item in subjects if item.manifest.group_kind in CONFIGURATION}
        twins = zip(subjects, again or (), strict=False)
        found = [_value(subject, twin, path) for subject, twin in twins for path in differences(subject.manifest, twin)]
        self._checksums = [value for value in found if _is_checksum(value)]
        self._values = [value for value in found if not _is_checksum(value)]
        # Each random part of this rendering, with what it was in the old output.
        self._earlier: dict[str, str] = {}
        for value in self._values:
            if (text := _old_text(value)) is not None:
                self._earlier = value.stencil.parts_in(text) | self._earlier
        self._renew_certificates()
        self._fill_in_known_parts()
        for value in self._values:
            self._keep(value)
        self._checksums = list(filter(self._keep_checksum, self._checksums))

    def look_up_live_values(self) -> set[Subject]:
        """For an object that may be taken over. Once that has begun, the file no longer has the value in use."""
        values = [item for item in self._values if item.subject.is_adopted or item.subject.remembered.get("live")]
        values += [item for item in self._checksums if item.subject.is_adopted or _was_live(item)]
        # The live object of a hook that runs is that of its last run, if there is one. A custom kind may not exist.
        values = [value for value in values if not value.subject.is_run and value.subject.facts.built_in]
        holders = grouped([value for value in values if value.stencil.is_whole], lambda value: value.stencil.text)
        for value in values:
            literal = value.subject.manifest.get(*value.path)
            sources = [value, *(other for other in holders.get(value.stencil.text, ()) if other is not value)][:2]
            found = [_live(other, is_base64=value.is_base64) for other in sources]
            live = found if value.stencil.is_whole else [self._spliced(value, holders)]
            apply_edits(value.subject.manifest, [(value.path, Set(call("try", *live, literal)))])
        return {value.subject for value in values}

    def _spliced(self, value: _Value, holders: dict[str, list[_Value]]) -> str:
        """Text that is random in part follows the chart, with those parts taken from what is live."""

        def live_part(part: str, pattern: str, index: int) -> str:
            if part in holders:
                return _live(holders[part][0], is_base64=False)
            return Expression.of(f"{one_line(call('regex', pattern, _live(value, is_base64=False)))}[{index}]")

        text = joined(*value.stencil.filled(live_part))
        return base64_of(text) if value.is_base64 else text

    def _renew_certificates(self) -> None:
        """A new certificate is signed by this rendering's CA. So all that goes with it, by a shared CA, is new too."""
        by_subject: dict[Subject, set[str]] = {}
        for value in self._values:
            by_subject.setdefault(value.subject, set()).update(part for part in value.stencil.parts if _PEM in part)
        fresh = {part for parts in by_subject.values() for part in parts if part not in self._earlier}
        while grown := [parts for parts in by_subject.values() if parts & fresh and parts - fresh]:
            fresh.update(*grown)
        self._earlier = {new: old for new, old in self._earlier.items() if new not in fresh}

    def _fill_in_known_parts(self) -> None:
        """A password that stands alone somewhere is also known inside a line that has changed."""
        known = [(new, old) for new, old in self._earlier.items() if len(new) >= _SHORTEST_TELLING]
        for part in [part for value in self._values for part in value.stencil.parts if part not in self._earlier]:
            for new, old in known:
                if new in part:
                    self._earlier[part] = self._earlier.get(part, part).replace(new, old)

    def _keep(self, value: _Value) -> None:
        manifest, path = value.subject.manifest, value.path
        is_kept = all(part in self._earlier for part in value.stencil.parts)
        if any(part in self._earlier for part in value.stencil.parts):
            _set_text(value, "".join(value.stencil.filled(lambda part, *_: self._earlier.get(part, part))))
        was_there = value.subject.old is not None and _old_text(value) is not None
        outcome = (
            "keeps its old value" if is_kept else "gets a new value" if was_there else "stays as it is written now"
        )
        if value.subject.is_adopted or value.subject.remembered.get("live"):
            outcome = f"keeps the value that is live. Where there is none, it {outcome}"
        message = f"the chart makes {show_path(path)} anew each time. It {outcome}, the same in every environment"
        finding = Finding(rules.RANDOM_VALUE, message, manifest, path, advice=variable_advice(manifest, path))
        self.findings.append(finding.at_level(Level.NOTE) if is_kept else finding)

    def _keep_checksum(self, value: _Value) -> bool:
        """It stays unless something has changed that it could cover. True for a new object too."""
        workload = value.subject
        namespace = workload.identity.namespace
        used = {Identity("", kind, namespace, name) for kind, name in used_by(workload.manifest.body)}
        used |= {other.subject.identity for other in self._values}
        covered = [self._by_identity[identity] for identity in used if identity in self._by_identity]
        if (text := _old_text(value)) is None or any(map(_has_changed, covered)):
            return text is None
        _set_text(value, text)
        return True


def _value(subject: Subject, twin: Manifest, path: Path) -> _Value:
    texts = [str(manifest.get(*path)) for manifest in (subject.manifest, twin)]
    may_be_base64 = (subject.manifest.is_secret and path[0] == "data") or texts[0].startswith("LS0tLS1CRUdJT")
    decoded = list(map(text_in_base64, texts)) if may_be_base64 else [None]
    if None in decoded:
        return _Value(subject, path, False, Stencil(*texts))
    return _Value(subject, path, True, Stencil(*map(str, decoded)))


def _is_checksum(value: _Value) -> bool:
    return value.path[-3:-1] == ("metadata", "annotations")


def _old_value(value: _Value) -> Any:
    """An element of a list is found by its name, since an upgrade may have moved it."""
    old, new = value.subject.old.body if value.subject.old else None, value.subject.manifest.body
    for step in value.path:
        new = dig(new, step)
        if isinstance(step, int) and isinstance(old, list) and (name := dig(new, "name")):
            old = next((element for element in old if dig(element, "name") == name), None)
        else:
            old = dig(old, step)
    return old


def _was_live(value: _Value) -> bool:
    return arguments_of(_old_value(value), "try") is not None


def _literal(old: Any) -> Any:
    """What a look-up falls back on. A typed resource has some values decoded, and reads them back encoded again."""
    if inner := arguments_of(old, "base64encode"):
        return base64_of(text) if type(text := _literal(inner[0])) is str else old
    return (arguments_of(old, "try") or [old])[-1]


def _old_text(value: _Value) -> str | None:
    old = _literal(_old_value(value))
    if type(old) not in (str, int):
        return None
    return text_in_base64(str(old)) if value.is_base64 else str(old)


def _set_text(value: _Value, text: str) -> None:
    is_number = type(value.subject.manifest.get(*value.path)) is int and text.isdigit()
    new = int(text) if is_number else base64_of(text) if value.is_base64 else text
    apply_edits(value.subject.manifest, [(value.path, Set(new))])


def _has_changed(subject: Subject) -> bool:
    def content(body: dict[str, Any]) -> Iterator[dict[str, Any]]:
        for path in (("data",), ("binaryData",), ("metadata", "labels")):
            yield {key: _literal(member) for key, member in mapping_at(body, *path).items()}

    return not subject.old or list(content(subject.old.body)) != list(content(subject.manifest.body))


def _live(value: _Value, *, is_base64: bool) -> Expression:
    """The code for its place in the live object, which fails if there is none."""
    code, holder = f"{live_objects(value.subject.name)}[0]", value.subject.manifest.body
    for step in value.path:
        holder = dig(holder, step)
        if isinstance(step, int) and (name := dig(holder, "name")):
            code = f"[for item in {code} : item if item.name == {one_line(name)}][0]"
        else:
            code += f".{step}" if re.fullmatch(r"[A-Za-z]\w*", str(step), re.ASCII) else f"[{one_line(step)}]"
    # The data source has a null for each field that the object lacks, which `try` would take for a value.
    live = call("coalesce", Expression.of(code))
    if value.is_base64 == is_base64:
        return live
    return call("base64encode" if is_base64 else "base64decode", live)
