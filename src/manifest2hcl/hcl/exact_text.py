"""Carry text that is not in Unicode NFC through Terraform, which normalises every string.

Each character at risk is written as a marker and its code point. After `jsonencode`, the marker becomes YAML's `\\U`.
"""

import re
from collections.abc import Callable
from typing import Any

from manifest2hcl.core.expressions import Expression, arguments_of
from manifest2hcl.core.text import is_nfc
from manifest2hcl.hcl.writer import Call

_ESCAPE = "\\U"


def encoded(value: Any) -> Call | None:
    """An expression for the value as YAML text. None if `yamlencode` would be exact too."""
    marker = "@U+"
    while marker in str(value):
        marker += "+"

    def marked(text: str) -> str:
        if is_nfc(text):
            return text
        return "".join(char if char.isascii() else f"{marker}{ord(char):08x}" for char in text)

    safe = with_texts(value, marked)
    return None if safe == value else Call("replace", Call("jsonencode", safe), (marker, _ESCAPE))


def read(expression: Any) -> Any:
    """The value in what `encoded` wrote, or None."""
    arguments = arguments_of(expression, "replace") or ()
    if arguments[2:] != (_ESCAPE,) or not (inner := arguments_of(arguments[0], "jsonencode")):
        return None
    pattern = re.compile(re.escape(str(arguments[1])) + "(00(?:0[0-9a-f]|10)[0-9a-f]{4})")
    return with_texts(inner[0], lambda text: pattern.sub(lambda found: chr(int(found[1], 16)), text))


def with_texts(value: Any, change: Callable[[str], str]) -> Any:
    if type(value) is Expression:
        return Expression(*(part if index % 2 else change(part) for index, part in enumerate(value.parts)))
    if isinstance(value, dict):
        return {with_texts(key, change): with_texts(member, change) for key, member in value.items()}
    if isinstance(value, list):
        return [with_texts(element, change) for element in value]
    return change(value) if isinstance(value, str) else value
