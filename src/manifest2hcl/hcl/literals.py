"""The text that the literal parts of quoted strings and heredocs stand for."""

import re
from functools import lru_cache
from typing import Any

from manifest2hcl.core.expressions import Expression, joined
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
        return joined(Expression(*value.parts[:-1], value.parts[-1].rstrip("\r\n")))
    return None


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
