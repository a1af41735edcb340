"""Indented JSON. Before Python 3.14 the standard encoder indents in pure Python, at several times the cost."""

import json
from json.encoder import encode_basestring
from typing import Any


def write_json(value: Any, indent: str = "") -> str:
    out: list[str] = []
    _value(value, "\n" + indent, out)
    return "".join(out)


def _value(value: Any, newline: str, out: list[str]) -> None:
    if not value or not isinstance(value, dict | list):
        out.append(json.dumps(value, ensure_ascii=False))
        return
    is_mapping = isinstance(value, dict)
    separator, inner = "{" if is_mapping else "[", newline + "  "
    for key, member in value.items() if isinstance(value, dict) else enumerate(value):
        start = f"{separator}{inner}{encode_basestring(str(key))}: " if is_mapping else separator + inner
        if type(member) is str:
            out.append(start + encode_basestring(member))
        else:
            out.append(start)
            _value(member, inner, out)
        separator = ","
    out.append(newline + ("}" if is_mapping else "]"))
