"""What the literal parts of numbers, quoted strings and heredocs stand for, and how Terraform spells values."""

import json
import math
import re
from functools import lru_cache
from typing import Any

from manifest2hcl.core.expressions import Expression, expressions_in, joined
from manifest2hcl.hcl.syntax import HclError

# Each matches up to the next `${` or `%{` that is not escaped.
QUOTED_TEXT = re.compile(r'(?:[^"\\$%\n]++|\\.|\$\$\{|%%\{|[$%](?!\{))*+')
BARE_TEXT = re.compile(r"(?:[^$%]++|\$\$\{|%%\{|[$%](?!\{))*+")
HEREDOC = re.compile(r"<<(-?)([^\W\d][\w-]*)\r?\n")
_MARKERS = r"\$\$\{|%%\{"
_ESCAPES = rf"{_MARKERS}|\\(?:u[0-9a-fA-F]{{4}}|U[0-9a-fA-F]{{8}}|.)"
_SIMPLE_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}


def unescaped(stretch: re.Match[str], *, is_quoted: bool) -> str:
    def meaning(escape: re.Match[str]) -> str:
        found = escape[0]
        if found[0] != "\\":
            return found[1:]
        if found[1] in _SIMPLE_ESCAPES:
            return _SIMPLE_ESCAPES[found[1]]
        if len(found) > 3 and (code := int(found[2:], 16)) <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF:
            return chr(code)
        raise HclError("HCL has no such escape", stretch.start() + escape.start())

    text = stretch[0]
    if "\\" not in text and "{" not in text:
        return text
    return re.sub(_ESCAPES if is_quoted else _MARKERS, meaning, text)


def heredoc_body(text: str, opener: re.Match[str]) -> tuple[str, int]:
    """The lines, without the margin that `<<-` strips, and the end of the closing marker."""
    closer = _closer(opener[2]).search(text, opener.end() - 1)
    if not closer:
        raise HclError("this heredoc is not closed", opener.start())
    body = text[opener.end() : closer.start() + 1]
    return (_without_margin(body) if opener[1] else body), closer.end(1)


def chomped(value: Any) -> str | None:
    """What `chomp` gives, if that can be told."""
    if type(value) is str:
        return value.rstrip("\r\n")
    if type(value) is Expression and value.parts[-1].endswith("\n"):
        tail = value.parts[-1].rstrip("\r\n")
        # Code at the end may give line breaks of its own. Our own output ends only in variables.
        if tail or any(name.startswith("var.") for name in value.codes[-1].references):
            return joined(Expression(*value.parts[:-1], tail))
    return None


def exact_number(text: str) -> int | float | None:
    """None if an int64 or a float cannot stand for it. Terraform keeps 150 digits, and the sign of a zero."""
    if len(text) > 300 or not math.isfinite(number := float(text)) or (number == 0 and text[0] == "-"):
        return None
    if text.lstrip("+-").isdigit() and abs(number) <= 2**63:
        return int(text)
    if _digits(text) != _digits(repr(number)):
        return None
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _digits(number: str) -> str:
    return number.lower().partition("e")[0].replace(".", "").lstrip("+-").strip("0")


def as_text(value: Any) -> str | None:
    """What a value is inside a template, if that is sure. Terraform writes no exponent."""
    if isinstance(value, str):
        return value
    is_plain_fraction = type(value) is float and not value.is_integer() and "e" not in repr(value)
    return json.dumps(value) if isinstance(value, int) or is_plain_fraction else None


def json_text(value: Any) -> str | None:
    """What `jsonencode` gives, if that is sure."""
    if any(expressions_in(value)):
        return None
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    fractions: list[str] = []
    json.loads(text, parse_float=fractions.append)
    if not all(as_text(float(fraction)) for fraction in fractions):
        return None
    return text.translate({ord(char): f"\\u{ord(char):04x}" for char in "<>&\u2028\u2029"})


def last_comments(gap: str) -> tuple[str, ...]:
    """The run of `# ` lines with which the gap before a block ends."""
    comments = []
    for line in reversed(gap.split("\n")[:-1]):
        if not line.startswith("# "):
            break
        comments.append(line[2:].rstrip())
    return tuple(reversed(comments))


@lru_cache(maxsize=16)
def _closer(marker: str) -> re.Pattern[str]:
    return re.compile(rf"\n *+[ \t]*+({re.escape(marker)})[ \t\r]*(?=\n|\Z)")


# CRDs repeat their descriptions.
@lru_cache(maxsize=4096)
def _without_margin(body: str) -> str:
    lines = body.split("\n")
    margin = min([len(line) - len(line.lstrip()) for line in lines if line.strip()], default=0)
    return "\n".join([line[margin:] if line.strip() else line for line in lines])
