"""Find each `${...}` that is an expression over given names, and respell it as formatted HCL."""

import re
from collections.abc import Collection
from typing import Any

from manifest2hcl.core.expressions import Code, Expression, expressions_in
from manifest2hcl.hcl.calls import one_line
from manifest2hcl.hcl.reader import Reader
from manifest2hcl.hcl.syntax import HclError

_LONGEST_CODE = 2000
_SPACES = re.compile(r"\s*")


def read_template(text: str, declared: Collection[str]) -> tuple[str, list[str]]:
    """The text with its expressions made live, and the stretches that were left as they are."""
    parts, untouched, position = [""], [], 0
    for marker in re.finditer(r"(\$?)\$\{", text):
        if marker.start() < position or not (found := _read_interpolation(text, marker.end(), declared)):
            continue
        code, end = found
        untouched.append(text[position : marker.start()])
        parts[-1] += untouched[-1]
        if marker[1]:
            parts[-1] += text[marker.start() + 1 : end]  # `$${name}` is how to say a literal `${name}`.
        else:
            parts += [code, ""]
        position = end
    untouched.append(text[position:])
    parts[-1] += untouched[-1]
    return Expression(*parts) if len(parts) > 1 else parts[0], untouched


def formatted(code: str, declared: Collection[str]) -> str:
    """Any code, spaced as `terraform fmt` would. A loop or a directive stays as it is."""
    try:
        return one_line(_respelled(Reader(f"({code})").expression(), declared))
    except HclError:
        return code


def _read_interpolation(text: str, start: int, declared: Collection[str]) -> tuple[Code, int] | None:
    """The code that starts just past a `${`, and its end. None unless it uses declared names, and no others."""
    reader = _ReaderWithoutComments(text[start : start + _LONGEST_CODE])
    try:
        value = reader.closed_by("}")
        names = {name.partition(".")[0] for inner in expressions_in(value) for name in inner.references}
        if not names or not names.issubset(declared):
            return None
        return Code(one_line(_respelled(value, declared)), {f"var.{name}" for name in names}), start + reader.position
    except HclError:
        return None


class _ReaderWithoutComments(Reader):
    """In a shell script, `${name#prefix}` and `${name//a/b}` are no Terraform."""

    def peek(self, gap: re.Pattern[str] | None = None) -> str:
        spaces = _SPACES.match(self.text, self.position)
        self.position = spaces.end() if spaces else self.position
        return self.text[self.position : self.position + 1]


def _respelled(value: Any, declared: Collection[str]) -> Any:
    if isinstance(value, dict):
        return {_respelled(key, declared): _respelled(member, declared) for key, member in value.items()}
    if isinstance(value, list):
        return [_respelled(element, declared) for element in value]
    if type(value) is not Expression:
        return value
    parts = list(value.parts)
    parts[1::2] = (_spelling(code, declared) for code in value.codes)
    return Expression(*parts)


def _spelling(code: Code, declared: Collection[str]) -> str:
    arguments = [one_line(_respelled(argument, declared)) for argument in code.arguments]
    if code.function:
        return f"{code.function}({', '.join(arguments)})"
    if not code.skeleton:
        return f"var.{code}" if code.partition(".")[0] in declared else code
    if code.skeleton[0] in "[{":
        raise HclError("only operators are respelled", 0)

    def operand(found: re.Match[str]) -> str:
        argument = code.arguments[int(found[2])]
        inner = argument.code if type(argument) is Expression else None
        is_compound = inner and inner.skeleton and (" " in inner.skeleton or inner.skeleton[0] in "!-")
        return f"({arguments[int(found[2])]})" if is_compound and not found[1] else found[1] + arguments[int(found[2])]

    return re.sub(r"(\[?)(?<![\w.])_(\d+)", operand, code.skeleton)
