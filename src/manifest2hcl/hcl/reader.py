"""The one reader of HCL: blocks, literals, templates, calls and references.

Operators, conditionals and `for` are only delimited here, which is all that regenerating needs. Each gives a
skeleton, whose grammar `hcl/grammar.py` leaves to python-hcl2.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from manifest2hcl.core import limits
from manifest2hcl.core.expressions import Code, Expression, joined
from manifest2hcl.hcl import literals
from manifest2hcl.hcl.syntax import HclError, ReadBlock

_NAME = r"[^\W\d][\w-]*"
_COMMENT = r"(?:#|//)[^\n]*|/\*(?s:.*?)\*/"
# A run of one character is matched several times faster than one of a class, and most of a file is indentation.
_GAP = re.compile(rf"\n?+ *+(?:\s+|{_COMMENT})*+")
_GAP_IN_LINE = re.compile(rf"(?:[ \t\r]+|{_COMMENT})*+")
_WORD = re.compile(rf"({_NAME}(?:::{_NAME})*)(?:([ \t]*\()|(?:\.{_NAME})*)")
_NUMBER = re.compile(r"-?\d+(\.\d+)?([eE][-+]?\d+)?", re.ASCII)
_OPERATOR = re.compile(r"[=!<>]=|&&|\|\||[-+*/%<>?]")
_STEP = re.compile(rf"\.(?!\.)\s*({_NAME}|\d+|\*)|\[\s*\*\s*\]")
_LOOP = re.compile(rf"for\s+({_NAME}(?:\s*,\s*{_NAME})?)\s+in\b")
_LOOP_PART = re.compile(r":|=>|\.\.\.|if\b")
_DIRECTIVE = re.compile(rf"~?\s*(?:(if\b|{_LOOP.pattern})|else|endif|endfor)")
_IDENTIFIER = re.compile(_NAME)
# Most lines of a manifest, in one match.
_PLAIN_MEMBER = re.compile(r'\n?+ *+(?:([A-Za-z_][\w-]*+)|"([^"\\$%\n]*+)") ++= (?:"([^"\\$%\n]*+)"(?=\n))?')
_KEYWORDS = {"true": True, "false": False, "null": None}
_ENDINGS = frozenset(",)]}")
# A manifest stands a few levels down in its block.
_MAX_DEPTH = limits.MAX_DEPTH + 8


def read_blocks(text: str) -> Iterator[ReadBlock]:
    """The top-level blocks, one at a time. Raises HclError."""
    return Reader(text).blocks()


def read_template(text: str) -> str:
    """What `templatefile` takes `text` for: every `${...}` in it is live. Raises HclError."""
    return Reader(text).template(literals.BARE_TEXT, "")


class Reader:
    plain_member: Callable[[str, int], re.Match[str] | None] = _PLAIN_MEMBER.match

    def __init__(self, text: str, position: int = 0) -> None:
        self.text = text
        self.position = position
        self.depth = 0
        # Inside round and square brackets, a line break ends nothing.
        self.spans_lines = False
        # Manifests repeat their keys and values, so one copy of each saves much memory.
        self.shared = {"": ""}.setdefault

    def blocks(self) -> Iterator[ReadBlock]:
        while True:
            gap_start = self.position
            if not self.peek(_GAP):
                return
            start, name = self.position, self.identifier()
            if self.peek() == "=":
                raise HclError("a Terraform file holds only blocks, and this is an attribute", start)
            yield self.block(name, start)._replace(comments=literals.last_comments(self.text[gap_start:start]))

    def block(self, block_type: str, start: int) -> ReadBlock:
        labels = []
        while (char := self.peek()) != "{":
            labels.append(self.quoted() if char == '"' else self.identifier())
        attributes, blocks = self.nested(self.body, spans_lines=False)
        return ReadBlock(block_type, tuple(labels), attributes, blocks, range(start, self.position))

    def body(self) -> tuple[dict[str, Any], list[ReadBlock]]:
        attributes: dict[str, Any] = {}
        blocks = []
        while self.peek(_GAP) != "}":
            start, name = self.position, self.identifier()
            if self.peek() != "=":
                blocks.append(self.block(name, start))
            elif name in attributes:
                raise HclError(f"the attribute {name} is set twice", start)
            else:
                attributes[name] = self.member(name, start)
            if self.peek() not in ("\n", "}"):
                raise self.unexpected("a new line")
        self.position += 1
        return attributes, blocks

    def member(self, key: Any, start: int) -> Any:
        """The value behind a key that starts at `start` and has just been read."""
        if self.peek() not in ("=", ":"):
            raise self.unexpected("=")
        self.position += 1
        return self.expression()

    def expression(self) -> Any:
        char, start = self.peek(), self.position
        terms: list[Any] = []
        if char in "!-":
            skeleton = self.operand(terms)
        else:
            terms.append(self.term())
            # Nearly every value of a manifest ends here.
            if self.text.startswith((",", "]", ")") if self.spans_lines else "\n", self.position):
                return terms[0]
            skeleton = "_0" + self.steps(terms)
        open_conditionals = 0
        while True:
            end = self.position
            char = self.peek()
            if char == ":" and open_conditionals:
                operator = char
                open_conditionals -= 1
            elif char not in _ENDINGS and (found := _OPERATOR.match(self.text, self.position)):
                operator = found[0]
                open_conditionals += operator == "?"
            elif open_conditionals:
                raise self.unexpected(":")
            else:
                self.position = end
                return terms[0] if skeleton == "_0" else self.combined(start, skeleton, terms)
            self.position += len(operator)
            skeleton += f" {operator} {self.operand(terms)}"

    def operand(self, terms: list[Any]) -> str:
        """Adds its values to `terms`, and gives its part of the skeleton."""
        skeleton = ""
        while (char := self.peek()) == "!" or (char == "-" and not _NUMBER.match(self.text, self.position)):
            skeleton += char
            self.position += 1
        skeleton += f"_{len(terms)}"
        terms.append(self.term())
        return skeleton + self.steps(terms)

    def steps(self, terms: list[Any]) -> str:
        """Like `operand`, for the attributes and indexes that follow a term."""
        skeleton = ""
        while True:
            end = self.position
            char = self.peek()
            if char in (".", "[") and (step := _STEP.match(self.text, self.position)):
                self.position = step.end()
                skeleton += f".{step[1]}" if step[1] else "[*]"
            elif char == "[":
                skeleton += f"[_{len(terms)}]"
                terms.append(self.nested(lambda: self.closed_by("]"), spans_lines=True))
            else:
                self.position = end
                return skeleton

    def term(self) -> Any:
        start = self.position
        char = self.text[start : start + 1]
        if char == '"':
            return self.quoted()
        if char == "{":
            return self.nested(self.mapping, spans_lines=False)
        if char == "[":
            return self.nested(self.sequence, spans_lines=True)
        if char == "(":
            return self.nested(lambda: self.closed_by(")"), spans_lines=True)
        if char == "<" and (opener := literals.HEREDOC.match(self.text, start)):
            return self.heredoc(opener)
        if number := _NUMBER.match(self.text, start):
            return self.number(number)
        if not (word := _WORD.match(self.text, start)):
            raise self.unexpected("a value")
        self.position = word.end()
        if word[2]:
            self.position -= 1
            return self.call(word[1], start)
        if word[0] in _KEYWORDS:
            return _KEYWORDS[word[0]]
        steps = word[0].split(".")
        return Expression.of(Code(word[0], [".".join(steps[: 3 if steps[0] == "data" else 2])]))

    def mapping(self) -> Any:
        text, plain_member, shared = self.text, self.plain_member, self.shared
        opening = self.position - 1
        members: dict[Any, Any] = {}
        while True:
            if plain := plain_member(text, self.position):
                self.position = plain.end()
                name, quoted_name, value = plain.groups()
                key = shared(name or quoted_name, name or quoted_name)
                if value is not None:
                    members[key] = shared(value, value)
                    continue
                members[key] = self.expression()
            elif self.peek(_GAP) == "}":
                self.position += 1
                return members
            elif not members and (loop := self.loop(opening, "}")):
                return loop
            else:
                start, key = self.position, self.key()
                members[key] = self.member(key, start)
            if text.startswith("\n", self.position):
                continue
            char = self.peek()
            if char not in ("\n", ",", "}"):
                raise self.unexpected("a new line or a comma")
            self.position += char == ","

    def key(self) -> str:
        start = self.position
        key = self.expression()
        spelling = self.text[start : self.position]
        if _IDENTIFIER.fullmatch(spelling):
            return spelling
        return literals.as_text(key) or (key if isinstance(key, str) else Expression.of(spelling))

    def sequence(self) -> Any:
        return self.loop(self.position - 1, "]") or self.listing("]")

    def listing(self, closer: str) -> list[Any]:
        elements = []
        while self.peek() != closer:
            elements.append(self.expression())
            if self.peek() == ",":
                self.position += 1
            elif closer == ")" and self.text.startswith("...", self.position):
                self.position += 3
                elements[-1] = self.combined(self.position - 3, "[_0]", elements[-1:])
            elif self.peek() != closer:
                raise self.unexpected(f"a comma or {closer}")
        self.position += 1
        return elements

    def loop(self, start: int, closer: str) -> Expression | None:
        """If one stands in the bracket at `start`."""
        if self.peek(_GAP) != "f" or not (head := _LOOP.match(self.text, self.position)):
            return None
        self.position, self.spans_lines = head.end(), True
        terms = [self.expression()]
        skeleton = f"for {' '.join(head[1].split())} in _0"
        while self.peek() != closer:
            if not (part := _LOOP_PART.match(self.text, self.position)):
                raise self.unexpected(closer)
            self.position = part.end()
            skeleton += f" {part[0]}"
            if part[0] != "...":
                skeleton += f" _{len(terms)}"
                terms.append(self.expression())
        self.position += 1
        return self.combined(start, f"{self.text[start]}{skeleton}{closer}", terms)

    def call(self, function: str, start: int) -> Any:
        arguments = self.nested(lambda: self.listing(")"), spans_lines=True)
        if function == "chomp" and len(arguments) == 1 and (chomped := literals.chomped(arguments[0])) is not None:
            return chomped
        code = Code(self.text[start : self.position], function=function, arguments=tuple(arguments))
        return Expression.of(code)

    def number(self, found: re.Match[str]) -> Any:
        self.position = found.end()
        number = literals.exact_number(found[0])
        return Expression.of(found[0]) if number is None else number

    def quoted(self) -> str:
        self.position += 1
        return self.template(literals.QUOTED_TEXT, '"')

    def heredoc(self, opener: re.Match[str]) -> str:
        body, self.position = literals.heredoc_body(self.text, opener)
        if "${" not in body and "%{" not in body:
            return self.shared(body, body)
        inner = Reader(body)
        inner.depth = self.depth + 1
        try:
            return inner.template(literals.BARE_TEXT, "")
        except HclError as error:
            raise HclError(f"{error} in this heredoc", opener.start(), too_deep=error.too_deep) from None

    def template(self, text_pattern: re.Pattern[str], closer: str) -> str:
        """`text_pattern` matches up to the next code. A directive or a strip marker makes all of it code."""
        start = self.position
        pieces: list[str] = []
        is_opaque = False
        while stretch := text_pattern.match(self.text, self.position):
            pieces.append(literals.unescaped(stretch, is_quoted=bool(closer)))
            self.position = stretch.end()
            marker = self.text[self.position : self.position + 2]
            if marker not in ("${", "%{"):
                break
            self.position += 1
            piece, is_plain = self.nested(self.interpolation if marker == "${" else self.directive, spans_lines=True)
            pieces.append(piece)
            is_opaque |= not is_plain
        if not self.text.startswith(closer, self.position):
            raise HclError("this string is not closed", start - 1)
        self.position += len(closer)
        # Only a lone interpolation keeps the type of its value. Beside an empty one, it becomes text.
        if is_opaque or (len(pieces) > 3 and type(text := joined(*pieces)) is Expression and text.code):
            return self.combined(start - len(closer), "[_0]", [pieces])
        return pieces[0] if len(pieces) == 1 else joined(*pieces)

    def interpolation(self) -> tuple[str, bool]:
        strips = self.skip("~")
        self.peek()
        start, value = self.position, self.expression()
        if not isinstance(value, str):
            value = self.combined(start, "(_0)", [value])
        strips |= self.skip("~")
        self.expect("}")
        return value, not strips

    def directive(self) -> tuple[str, bool]:
        if not (head := _DIRECTIVE.match(self.text, self.position)):
            raise self.unexpected("if, else, endif, for or endfor")
        self.position = head.end()
        subject = self.combined(head.start(), "[_0]", [self.expression()]) if head[1] else ""
        self.skip("~")
        self.expect("}")
        return subject, False

    def combined(self, start: int, skeleton: str, terms: list[Any]) -> Expression:
        return Expression.of(Code(self.text[start : self.position], arguments=(*terms,), skeleton=skeleton))

    def nested(self, read: Callable[[], Any], *, spans_lines: bool) -> Any:
        """Read what the bracket at the position opens."""
        if self.depth >= _MAX_DEPTH:
            raise HclError("nesting is too deep", self.position, too_deep=True)
        outer = self.spans_lines
        self.position += 1
        self.depth += 1
        self.spans_lines = spans_lines
        value = read()
        self.depth -= 1
        self.spans_lines = outer
        return value

    def closed_by(self, closer: str) -> Any:
        value = self.expression()
        self.expect(closer)
        return value

    def identifier(self) -> str:
        if not (name := _IDENTIFIER.match(self.text, self.position)):
            raise self.unexpected("a name")
        self.position = name.end()
        return name[0]

    def peek(self, gap: re.Pattern[str] | None = None) -> str:
        """Move past spaces and comments, and give the next character. It is empty at the end."""
        char = self.text[self.position : self.position + 1]
        if char in " \t\r#/" or (char == "\n" and (gap or self.spans_lines)):
            found = (gap or (_GAP if self.spans_lines else _GAP_IN_LINE)).match(self.text, self.position)
            self.position = found.end() if found else self.position
            return self.text[self.position : self.position + 1]
        return char

    def skip(self, char: str) -> bool:
        is_there = self.peek() == char
        self.position += is_there
        return is_there

    def expect(self, char: str) -> None:
        if not self.skip(char):
            raise self.unexpected(char)

    def unexpected(self, wanted: str) -> HclError:
        return HclError(f"{wanted} is expected", self.position)
