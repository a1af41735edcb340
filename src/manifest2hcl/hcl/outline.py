"""Where each value of a block is. Positions take time and memory, so only lint and clean ask for them."""

from collections.abc import Callable
from typing import Any, TypeVar

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.model import Node
from manifest2hcl.hcl.reader import Reader
from manifest2hcl.hcl.syntax import ReadBlock

Value = TypeVar("Value")


def outline_block(text: str, span: range) -> Node:
    """The block's attributes as a mapping, with a list for each type of nested block. It has been read before."""
    outliner = _Outliner(text, span.start)
    outliner.block(outliner.identifier(), span.start)
    return outliner.found[0]


class _Outliner(Reader):
    def __init__(self, text: str, position: int) -> None:
        super().__init__(text, position)
        self.plain_member = lambda _text, _position: None
        # The nodes inside the one that is being read.
        self.found: list[Node] = []
        # The value of the last node. An expression that is only a term, in brackets or not, shares that term's node.
        self.latest: Any = None

    def block(self, block_type: str, start: int) -> ReadBlock:
        block, inner = self._recording(lambda: Reader.block(self, block_type, start))
        node = Node(start, self.position, {})
        node.bracketed = True
        node.key = Node(start, start + len(block_type), block_type)
        for member in inner:
            if member.key and member.key.value in block.attributes:
                node.value[member.key.value] = member
            elif member.key:
                node.value.setdefault(member.key.value, Node(member.start, member.end, [])).value.append(member)
        self.found.append(node)
        return block

    def key(self) -> str:
        return self._recording(super().key)[0]

    def member(self, key: Any, start: int) -> Any:
        key_end = start + len(self.text[start : self.position].rstrip())
        value = super().member(key, start)
        self.found[-1].key = Node(start, key_end, key)
        self.found[-1].lead = start
        return value

    def expression(self) -> Any:
        self.peek()
        return self._as_node(super().expression, is_expression=True)

    def term(self) -> Any:
        return self._as_node(super().term, is_expression=False)

    def _as_node(self, read: Callable[[], Any], *, is_expression: bool) -> Any:
        start = self.position
        value, inner = self._recording(read)
        node = Node(start, self.position, value)
        if len(inner) == 1 and self.latest is value and (is_expression or self.text[start] == "("):
            node = inner[0]
        elif isinstance(value, dict):
            node.bracketed, node.value = True, {member.key.value: member for member in inner if member.key}
        elif isinstance(value, list):
            node.bracketed, node.value = True, inner
        elif type(value) is Expression:
            node.arguments = inner
        elif not isinstance(value, str):
            node.spelling = self.text[start : self.position]
        self.latest = value
        self.found.append(node)
        return value

    def _recording(self, read: Callable[[], Value]) -> tuple[Value, list[Node]]:
        outer, self.found = self.found, []
        value = read()
        inner, self.found = self.found, outer
        return value, inner
