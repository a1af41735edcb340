"""Values that only Terraform can work out."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, Self

from manifest2hcl.core.values import Path, walk


class Code(str):
    """HCL code, with what it refers to: `var.size`, `local.name`, `aws_iam_role.app`."""

    _own_references: Iterable[str]
    # Set if all of the code is one call.
    function: str | None
    # Set if the code combines values in any other way: its syntax with `_0`, `_1` and so on for the arguments.
    skeleton: str | None
    # Each is a value, or an Expression.
    arguments: tuple[Any, ...]

    def __new__(
        cls,
        text: str,
        references: Iterable[str] = (),
        function: str | None = None,
        arguments: tuple[Any, ...] = (),
        skeleton: str | None = None,
    ) -> Self:
        self = super().__new__(cls, text)
        self._own_references = references
        self.function = function
        self.skeleton = skeleton
        self.arguments = arguments
        return self

    @cached_property
    def references(self) -> frozenset[str]:
        return frozenset(self._own_references).union(*(inner.references for inner in expressions_in(self.arguments)))


class Expression(str):
    """Text with code in it, or code alone.

    `parts` alternates literal text and code, and starts and ends with text. It is a string, spelled the way a
    template would be, so that it can serve as a key or a name. But it equals only an expression with the same parts.
    Passes test `type(value) is str` to leave it alone.
    """

    __slots__ = ("parts",)
    parts: tuple[str, ...]

    def __new__(cls, *parts: str) -> Self:
        spelled, members = list(parts), list(parts)
        for index in range(1, len(parts), 2):
            code = parts[index]
            spelled[index] = f"${{{code}}}"
            members[index] = code if type(code) is Code else Code(code)
        self = super().__new__(cls, "".join(spelled))
        self.parts = tuple(members)
        return self

    @classmethod
    def of(cls, code: str) -> Self:
        return cls("", code, "")

    @property
    def codes(self) -> tuple[Code, ...]:
        return self.parts[1::2]  # type: ignore[return-value]

    @property
    def code(self) -> Code | None:
        """The code, if there is no text around it."""
        return self.codes[0] if len(self.parts) == 3 and not self.parts[0] and not self.parts[2] else None

    @property
    def references(self) -> frozenset[str]:
        return frozenset(reference for code in self.codes for reference in code.references)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expression) and self.parts == other.parts

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.parts)


# Stands in an ownerReference until the Terraform step knows how to look the owner up.
LIVE_UID = Expression.of("uid")
# In a plan, an argument that is unknown although the configuration does not set it.
UNSET_IN_PLAN = Expression.of("left to the server")


def parts_of(text: str) -> tuple[str, ...]:
    """Like `Expression.parts`, for plain text too."""
    return text.parts if type(text) is Expression else (text,)


def joined(*pieces: str) -> str:
    """The pieces in a row: plain text if all of them are."""
    parts = [""]
    for piece in pieces:
        first, *rest = parts_of(piece)
        parts[-1] += first
        parts += rest
    return Expression(*parts) if len(parts) > 1 else parts[0]


def substituted(text: str, expressions: Mapping[str, str]) -> str:
    """The text with each of the keys in it replaced."""
    pieces = re.split(f"({'|'.join(map(re.escape, expressions))})", text) if expressions else [text]
    return joined(*(expressions.get(piece, piece) for piece in pieces))


def arguments_of(value: Any, function: str) -> tuple[Any, ...] | None:
    """The arguments, if all of `value` is a call of that function."""
    code = value.code if type(value) is Expression else None
    return code.arguments if code and code.function == function else None


def strings_in(value: Any, path: Path = ()) -> Iterator[tuple[Path, str]]:
    """Each string at any depth, with its path. A null character stands for the code in an expression."""
    for inner, text in walk(value, path):
        if isinstance(text, str):
            yield inner, "\0".join(parts_of(text)[::2])


def expressions_in(value: Any) -> Iterator[Expression]:
    """At any depth, keys included."""
    if type(value) is Expression:
        yield value
    elif isinstance(value, dict):
        for key, member in value.items():
            if type(key) is Expression:
                yield key
            if type(member) is not str:
                yield from expressions_in(member)
    elif isinstance(value, list | tuple):
        for element in value:
            yield from expressions_in(element)
