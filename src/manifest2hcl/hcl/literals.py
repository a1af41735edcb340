"""The text that a quoted string or a heredoc in HCL source stands for."""

import re

_SIMPLE_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}
QUOTED_STRING = r'"(?:[^"\\]|\\.)*"'
_MARKERS = r"\$\$\{|%%\{|[$%]\{"


class _Live(Exception):
    """The template holds code, or an escape that Terraform refuses."""


def read_quoted(source: str) -> str | None:
    """`source` includes its quotes. None if it is not plain text."""
    return _unescape(source[1:-1], rf"{_MARKERS}|\\(?:u[0-9a-fA-F]{{4}}|U[0-9a-fA-F]{{8}}|.)")


def read_heredoc(source: str) -> str | None:
    """`source` runs from `<<` to the closing marker. None if it is not plain text."""
    lines = source.rstrip().split("\n")[1:-1]
    if source.startswith("<<-"):
        margin = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
        lines = [line[margin:] if line.strip() else line for line in lines]
    return _unescape("".join(f"{line}\n" for line in lines), _MARKERS)


def _unescape(text: str, pattern: str) -> str | None:
    if "\\" not in text and "{" not in text:
        return text
    try:
        return re.sub(pattern, _meaning, text)
    except _Live:
        return None


def _meaning(match: re.Match[str]) -> str:
    found = match[0]
    if found in ("$${", "%%{"):
        return found[1:]
    if found[0] == "\\" and found[1] in _SIMPLE_ESCAPES:
        return _SIMPLE_ESCAPES[found[1]]
    if len(found) > 3 and (code := int(found[2:], 16)) <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF:
        return chr(code)
    raise _Live
