"""Build expressions from others."""

import binascii
from typing import Any

from manifest2hcl.core.expressions import Code, Expression
from manifest2hcl.hcl.strings import key, quoted


def call(function: str, *arguments: Any) -> Expression:
    text = f"{function}({', '.join(map(one_line, arguments))})"
    return Expression.of(Code(text, function=function, arguments=arguments))


def base64_of(text: str) -> str:
    """What `base64encode` gives: a call of it, if only Terraform knows the text."""
    if type(text) is Expression:
        return call("base64encode", text)
    return binascii.b2a_base64(text.encode(), newline=False).decode()


def one_line(value: Any) -> str:
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, list):
        return f"[{', '.join(map(one_line, value))}]"
    if isinstance(value, dict):
        members = ", ".join(f"{key(name)} = {one_line(member)}" for name, member in value.items())
        return f"{{ {members} }}" if members else "{}"
    return "null" if value is None else repr(value).lower()
