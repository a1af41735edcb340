"""Find each `${...}` that is an expression over given names, and respell it as formatted HCL."""

import re
from collections.abc import Callable, Collection

from manifest2hcl.core.expressions import Code, Expression
from manifest2hcl.hcl.strings import IDENTIFIER

_TOKEN = r'(?a)\s*("(?:[^"\\\n]|\\.)*"|[A-Za-z_][\w-]*|\d+(?:\.\d+)?|[=!<>]=|&&|\|\||[-+*/%<>!?:=.,()\[\]{}])'
_PLAIN_STRING = r'"(?:[^\\$%]|\\[nrt"\\]|\$\$\{|%%\{|[$%](?!\{))*"'
_OPERATORS = {"+", "-", "*", "/", "%", "==", "!=", "<", ">", "<=", ">=", "&&", "||"}
_MOST_TOKENS = 200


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
    """Any code, spaced as `terraform fmt` would. What is more than this parser knows stays as it is."""
    parser = _Parser(code, 0, declared, takes_any_name=True)
    try:
        respelled = parser.expression()
    except ValueError:
        return code
    return respelled if parser.position == len(code) else code


def _read_interpolation(text: str, start: int, declared: Collection[str]) -> tuple[Code, int] | None:
    """The code that starts just past a `${`, and its end. None unless it uses declared names, and no others."""
    parser = _Parser(text, start, declared)
    try:
        code = parser.expression()
        parser.expect("}")
    except ValueError:
        return None
    return (Code(code, parser.references), parser.position) if parser.references else None


class _Parser:
    """Precedence does not matter here: tokens go out in the order that they came."""

    def __init__(self, text: str, position: int, declared: Collection[str], *, takes_any_name: bool = False) -> None:
        self.tokens = re.compile(_TOKEN)
        self.text = text
        self.position = position
        self.declared = declared
        self.takes_any_name = takes_any_name
        self.references: set[str] = set()
        self.taken = 0

    def peek(self) -> str:
        token = self.tokens.match(self.text, self.position)
        return token[1] if token else ""

    def take(self) -> str:
        token = self.tokens.match(self.text, self.position)
        self.taken += 1
        if not token or self.taken > _MOST_TOKENS:
            raise ValueError
        self.position = token.end()
        return token[1]

    def expect(self, *tokens: str) -> str:
        if (token := self.take()) not in tokens:
            raise ValueError
        return token

    def expression(self) -> str:
        code = self.operand()
        while self.peek() in _OPERATORS:
            code += f" {self.take()} {self.operand()}"
        if self.peek() == "?":
            code += f" {self.take()} {self.expression()} {self.expect(':')} {self.expression()}"
        return code

    def operand(self) -> str:
        code = self.term()
        while self.peek() in (".", "["):
            if self.take() == "[":
                code += f"[{self.expression()}{self.expect(']')}"
            else:
                code += f".{self.identifier()}"
        return code

    def term(self) -> str:
        if IDENTIFIER.fullmatch(self.peek()):
            return self.named(self.take())
        token = self.take()
        if token in ("-", "!"):
            return token + self.term()
        if token == "(":
            return f"({self.expression()}{self.expect(')')}"
        if token == "[":
            return f"[{self.listing(self.expression, ']')}]"
        if token == "{":
            members = self.listing(self.member, "}")
            return f"{{ {members} }}" if members else "{}"
        if token[0].isdigit() or (token[0] == '"' and token.isprintable() and re.fullmatch(_PLAIN_STRING, token)):
            return token
        raise ValueError

    def named(self, name: str) -> str:
        if self.peek() == "(":
            return f"{name}{self.take()}{self.listing(self.expression, ')')})"
        if name in ("true", "false", "null"):
            return name
        if name not in self.declared and self.takes_any_name:
            return name
        if name not in self.declared:
            raise ValueError
        self.references.add(f"var.{name}")
        return f"var.{name}"

    def member(self) -> str:
        name = self.term() if self.peek().startswith('"') else self.identifier()
        self.expect("=", ":")
        return f"{name} = {self.expression()}"

    def identifier(self) -> str:
        if not IDENTIFIER.fullmatch(name := self.take()) or name == "for":
            raise ValueError
        return name

    def listing(self, item: Callable[[], str], closer: str) -> str:
        items = []
        while self.peek() != closer:
            items.append(item())
            if self.peek() != closer:
                self.expect(",")
        self.take()
        return ", ".join(items)
