"""What --set, --image and --force-namespace are given: values in which each `${...}` is live Terraform."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from manifest2hcl.core.expressions import Expression, joined, parts_of
from manifest2hcl.hcl.interpolations import formatted
from manifest2hcl.hcl.reader import Reader, read_template
from manifest2hcl.hcl.syntax import HclError
from manifest2hcl.settings.selectors import FieldPath, Selector

# A name may hold colons, and a path may hold anything inside its brackets.
_BRACKETS = r'\[(?:"[^"]*"|[^\]"])*\]'
_ASSIGNMENT = rf"(?s)((?:[^=\[]|{_BRACKETS})+):((?:[^=:\[]|{_BRACKETS})+)=(.*)"
# YAML takes this for a letter, so code can hide behind it whatever brackets and quotes it holds.
_MARK = "\U000f0000"


class Assignment(NamedTuple):
    """One --set. `target` is all of it but the value, which may be a secret."""

    target: str
    selector: Selector
    path: FieldPath
    # YAML, with a mark for each piece of code.
    marked_value: str
    codes: tuple[str, ...]
    # Filled in when the YAML is read. In `spelled`, each number and boolean is the text that was typed.
    value: Any = None
    spelled: Any = None

    def with_code(self, text: str) -> str:
        """A string of the parsed YAML, with its code put back."""
        pieces = text.split(_MARK)
        pieces[1::2] = (self.codes[int(number)] for number in pieces[1::2])
        return joined(*pieces)


class ImageChange(NamedTuple):
    name: str
    reference: str


def assignment(text: str, declared: Collection[str]) -> Assignment:
    if not (found := re.fullmatch(_ASSIGNMENT, text)) or _MARK in text:
        example = "such as Deployment/web:spec.replicas=2. A chart's values go in a file, with --values"
        raise ValueError(f'--set "{text.partition("=")[0]}" is not SELECTOR:PATH=VALUE, {example}')
    path = FieldPath.parse(found[2])
    if path.steps[0] in ("apiVersion", "kind", "*") or path.steps == ("metadata",):
        raise ValueError(f'--set cannot change "{found[2]}", which says what the object is')
    target = f"{found[1]}:{found[2]}"
    value = live_text(found[3], declared, target)
    parts = parts_of(value)
    marked = "".join(f"{_MARK}{index // 2}{_MARK}" if index % 2 else part for index, part in enumerate(parts))
    return Assignment(target, Selector.parse(found[1]), path, marked, tuple(map(Expression.of, parts[1::2])))


def image_change(text: str, declared: Collection[str]) -> ImageChange:
    name, _, reference = text.partition("=")
    live = live_text(reference, declared, f"--image {name}")
    if not name or not reference or any(re.search(r"[^\w.:/@*+-]", part) for part in parts_of(live)[::2]):
        raise ValueError(f'--image "{text}" is not NAME=REF, such as nginx=nginx:1.29')
    return ImageChange(name, live)


def live_text(text: str, declared: Collection[str], subject: str) -> Any:
    """`$${` is a literal `${`. `declared` are the names of --var, which need no `var.` before them."""
    pieces, position = [], 0
    while marker := re.compile(r"\$?\$\{").search(text, position):
        pieces.append(text[position : marker.start()])
        if marker[0] == "$${":
            piece, position = "${", marker.end()
        else:
            piece, position = _interpolation(text, marker.end(), declared, subject)
        pieces.append(piece)
    return joined(*pieces, text[position:])


def _interpolation(text: str, start: int, declared: Collection[str], subject: str) -> tuple[str, int]:
    reader = Reader(text, start)
    try:
        reader.closed_by("}")
        written = text[start : reader.position - 1].strip()
        live = read_template(f"${{{formatted(written, declared)}}}")
    except HclError as error:
        problem = f"is not valid Terraform: {error}"
    else:
        names = live.references if type(live) is Expression else ()
        # A `for` brings names of its own.
        if re.search(r"\bfor\b", written) or all("." in name for name in names):
            return live, reader.position
        problem = "names nothing that Terraform knows, such as var.NAME"
    raise ValueError(f'a ${{...}} for "{subject}" {problem}. For the text ${{ itself, write $${{')
