"""One field that a chart fills differently each time: its text now, and in the old output."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from manifest2hcl.core.edits import apply_edits
from manifest2hcl.core.expressions import Code, Expression, arguments_of, joined, parts_of, substituted
from manifest2hcl.core.findings import Set
from manifest2hcl.core.model import ANNOTATIONS, Manifest
from manifest2hcl.core.text import text_in_base64
from manifest2hcl.core.values import Path, dig
from manifest2hcl.hcl.calls import base64_of
from manifest2hcl.kube.certificates import PEM_START
from manifest2hcl.kube.randomness import differences
from manifest2hcl.kube.stencil import Stencil
from manifest2hcl.terraform.subject import Subject


class RandomField(NamedTuple):
    subject: Subject
    path: Path
    is_base64: bool
    # Of the text that it stands for, in which a variable is spelled as in a template.
    stencil: Stencil
    codes: tuple[Code, ...]

    @property
    def is_checksum(self) -> bool:
        return self.path[-3:-1] == ANNOTATIONS

    @property
    def old_value(self) -> Any:
        """An element of a list is found by its name, since an upgrade may have moved it."""
        old, new = self.subject.old.body if self.subject.old else None, self.subject.manifest.body
        for step in self.path:
            new = dig(new, step)
            if isinstance(step, int) and isinstance(old, list) and (name := dig(new, "name")):
                old = next((element for element in old if dig(element, "name") == name), None)
            else:
                old = dig(old, step)
        return old

    @property
    def old_text(self) -> str | None:
        return _text(without_look_up(self.old_value), is_base64=self.is_base64)

    def old_parts(self) -> dict[str, str]:
        """For each random part, what it was in the old output, unless that was a variable."""
        if (text := self.old_text) is None:
            return {}
        parts = self.stencil.parts_in(str(text))
        return {new: old for new, old in parts.items() if type(text) is str or "${" not in old}

    def value_of(self, pieces: Iterable[str]) -> Any:
        """What the field holds for the pieces of a text."""
        codes = {str(Expression.of(code)): Expression.of(code) for code in self.codes}
        text = joined(*(piece if type(piece) is Expression else substituted(piece, codes) for piece in pieces))
        if type(self.subject.manifest.get(*self.path)) is int and text.isdigit():
            return int(text)
        return base64_of(text) if self.is_base64 else text

    def set(self, value: Any) -> None:
        apply_edits(self.subject.manifest, [(self.path, Set(value))])


def random_fields(subject: Subject, twin: Manifest) -> Iterator[RandomField]:
    for path in differences(subject.manifest, twin):
        values = subject.manifest.get(*path), twin.get(*path)
        may_be_base64 = (subject.manifest.is_secret and path[0] == "data") or str(values[0]).startswith(PEM_START)
        is_base64 = may_be_base64 and all(_text(value, is_base64=True) is not None for value in values)
        text, other = (_text(value, is_base64=is_base64) or "" for value in values)
        codes = text.codes if type(text) is Expression else ()
        field = RandomField(subject, path, is_base64, Stencil(str(text), str(other)), codes)
        # What is random inside code cannot be told from the rest of it.
        if field.is_checksum or codes == parts_of(other)[1::2]:
            yield field


def without_look_up(old: Any) -> Any:
    """What a look-up falls back on. A typed resource has some values decoded, and reads them back encoded again."""
    if inner := arguments_of(old, "base64encode"):
        return base64_of(text) if isinstance(text := without_look_up(inner[0]), str) else old
    return (arguments_of(old, "try") or [old])[-1]


def _text(value: Any, *, is_base64: bool) -> str | None:
    if type(value) is Expression:
        [text] = (arguments_of(value, "base64encode") or [None]) if is_base64 else [value]
        return text if isinstance(text, str) else None
    if type(value) not in (str, int):
        return None
    return text_in_base64(str(value)) if is_base64 else str(value)
