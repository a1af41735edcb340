"""Build expressions from others."""

from typing import Any

from manifest2hcl.core.expressions import Code, Expression
from manifest2hcl.hcl.strings import key, quoted


def call(function: str, *arguments: Any) -> Expression:
    text = f"{function}({', '.join(map(one_line, arguments))})"
    return Expression.of(Code(text, function=function, arguments=arguments))


def one_line(value: Any) -> str:
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, list):
        return f"[{', '.join(map(one_line, value))}]"
    if isinstance(value, dict):
        members = ", ".join(f"{key(name)} = {one_line(member)}" for name, member in value.items())
        return f"{{ {members} }}" if members else "{}"
    return "null" if value is None else repr(value).lower()
