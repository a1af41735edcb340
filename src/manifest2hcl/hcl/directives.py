"""Where the code in a template is."""

import re
from collections.abc import Iterator

from manifest2hcl.core.text import spliced
from manifest2hcl.hcl import literals
from manifest2hcl.hcl.reader import Reader


def code_spans(template: str) -> Iterator[range]:
    """Each `${...}` and `%{...}`. Raises HclError."""
    reader = Reader(template)
    while (text := literals.BARE_TEXT.match(template, reader.position)) and (start := text.end()) < len(template):
        reader.position = start + 1
        reader.nested(reader.interpolation if template[start] == "$" else reader.directive, spans_lines=True)
        yield range(start, reader.position)


def one_rendering(template: str) -> str:
    """Text of the same length without directives: every `if` holds, and every `for` goes round once."""
    pieces, position = [], 0
    # For each directive that is open, whether its text is skipped.
    skipping: list[bool] = []
    for span in code_spans(template):
        code = template[span.start : span.stop]
        if code[0] == "$":
            continue
        before = template[position : span.start]
        pieces += [_blank(before) if any(skipping) else before, _blank(code)]
        position = span.stop
        word = re.findall(r"[a-z]+", code)[0]
        if word in ("if", "for"):
            skipping.append(False)
        elif skipping:
            skipping[-1:] = [True] if word == "else" else []
    return "".join([*pieces, template[position:]])


def without_code(template: str) -> str:
    """Text of the same length, with a private-use character for each one of code. Raises HclError."""
    return spliced(template, [(span.start, span.stop, "\uf8f2" * len(span)) for span in code_spans(template)])


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)
