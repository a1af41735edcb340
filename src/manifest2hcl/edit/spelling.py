"""New text in the style of what surrounds it."""

import json
import re
from typing import Any

from manifest2hcl.core.model import Node
from manifest2hcl.edit.splices import Text
from manifest2hcl.emit.json import write_json
from manifest2hcl.emit.yaml import inline
from manifest2hcl.hcl import strings
from manifest2hcl.hcl.calls import one_line
from manifest2hcl.hcl.writer import write_value


def replacement(text: Text, node: Node, value: Any) -> str:
    if text.syntax != "yaml":
        return _value(text, value, None)
    anchor = f"&{node.anchor} " if node.anchor else ""
    # An absent value has no space before it yet.
    space = " " if node.start == node.end else ""
    quote = text.text[node.end - 1] if node.spelling is None else ""
    if quote in ("'", '"') and isinstance(value, str) and re.fullmatch(r"[\w+/=. -]*", value, re.ASCII):
        return f"{anchor}{quote}{value}{quote}"
    return space + anchor + inline(value)


def bracketed_member(text: Text, sibling: Node | None, step: str | int, value: Any, margin: str | None) -> str:
    """`margin` is None for a member that shares its line."""
    written = one_line(value) if text.syntax == "hcl" and margin is None else _value(text, value, margin)
    if isinstance(step, int):
        return written
    if text.syntax != "hcl":
        return f"{_value(text, step, None)}: {written}"
    quotes_keys = sibling is not None and text.text[sibling.lead] == '"'
    return f"{strings.quoted(step) if quotes_keys else strings.key(step)} = {written}"


def _value(text: Text, value: Any, margin: str | None) -> str:
    if text.syntax == "hcl":
        return write_value(value, margin or "")
    if text.syntax == "yaml":
        return inline(value)
    return json.dumps(value, ensure_ascii=False) if margin is None else write_json(value, margin)
