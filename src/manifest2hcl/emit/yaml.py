"""YAML that kubectl and Terraform's yamldecode read alike."""

import re
import unicodedata
from functools import lru_cache
from typing import Any

from manifest2hcl.core.text import is_visible

# Starts with a letter, so that neither reads a number or a date, and holds nothing that YAML gives a meaning.
_PLAIN = re.compile(r"(?:[A-Za-z_/$(]|--?[A-Za-z]|\d+[KMGTP]i$|\d+[kmsh]$)(?:[ -~]*[!-9;-~])?")
_WORDS = frozenset({"y", "n", "yes", "no", "on", "off", "true", "false", "null"})
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
# A longer key needs an explicit `? `.
_LONGEST_KEY = 1000


def write_yaml(value: Any, indent: str = "") -> str:
    """A non-empty mapping or list, as whole lines."""
    out: list[str] = []
    _collection(value, indent, indent, out)
    return "".join(out)


def inline(value: Any) -> str:
    """On one line, and safe inside brackets too."""
    if isinstance(value, str):
        return _double_quoted(value) if {*value} & {*",[]{}:?"} else _text(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{inline(key)}: {inline(member)}" for key, member in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    if isinstance(value, float):
        return repr(value) if "." in repr(value) else repr(value).replace("e", ".0e")
    return "null" if value is None else str(value).lower()


def _collection(value: Any, lead: str, indent: str, out: list[str]) -> None:
    """`lead` starts the first line: it ends with the dash, if this is an element of a list."""
    is_mapping = type(value) is dict
    for key, member in value.items() if is_mapping else enumerate(value):
        if not is_mapping:
            start = f"{lead}-"
        elif len(name := _key(key)) > _LONGEST_KEY:
            start = f"{lead}? {name}\n{indent}:"
        else:
            start = f"{lead}{name}:"
        lead, kind = indent, type(member)
        if kind is str:
            text = ("\n" in member and _block(member, indent)) or _text(member)
            out.append(f"{start} {text}\n")
        elif not member or (kind is not dict and kind is not list):
            out.append(f"{start} {inline(member)}\n")
        elif is_mapping:
            out.append(f"{start}\n")
            _collection(member, indent + "  ", indent + "  ", out)
        else:
            _collection(member, f"{start} ", indent + "  ", out)


def _text(text: str) -> str:
    if (
        _PLAIN.fullmatch(text)
        and ": " not in text
        and " #" not in text
        and (len(text) > 5 or text.lower() not in _WORDS)
    ):
        return text
    return _double_quoted(text)


@lru_cache(maxsize=8192)
def _key(name: str) -> str:
    return '!!str "<<"' if name == "<<" else _text(name)  # yamldecode takes even a quoted << for a merge.


def _double_quoted(text: str) -> str:
    if is_visible(text):
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return f'"{"".join(map(_escaped, text))}"'


def _escaped(char: str) -> str:
    # Terraform's file() would merge an accent with the letter of an escape before it.
    is_safe = is_visible(char) and not unicodedata.combining(char)
    return _ESCAPES.get(char) or (char if is_safe else f"\\U{ord(char):08x}")


def _block(text: str, indent: str) -> str | None:
    if not text.strip() or not is_visible(text.replace("\n", "").replace("\t", "")):
        return None
    chomping = "-" if not text.endswith("\n") else "+" if text.endswith("\n\n") else ""
    margin = "2" if text.lstrip("\n")[0] in " \t" else ""
    inner = indent + "  "
    lines = [inner + line if line else "" for line in text.removesuffix("\n").split("\n")]
    return "\n".join([f"|{margin}{chomping}", *lines])
