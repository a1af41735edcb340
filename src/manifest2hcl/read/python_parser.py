"""ruamel.yaml's parser in Python, for where its C parser has no wheel."""

from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.scanner import Scanner


class _TabScanner(Scanner):
    """As in kubectl, a tab may stand for a space anywhere but in the indentation."""

    def scan_to_next_token(self) -> None:
        super().scan_to_next_token()
        while self.reader.peek() == "\t" and not self.allow_simple_key:
            self.reader.forward()
            super().scan_to_next_token()

    def scan_plain_spaces(self, indent: Any, start_mark: Any) -> Any:
        length = 0
        while self.reader.peek(length) in " \t":
            length += 1
        gap = self.reader.prefix(length)
        if "\t" not in gap:
            return super().scan_plain_spaces(indent, start_mark)
        self.reader.forward(length)
        return super().scan_plain_spaces(indent, start_mark) if self.reader.peek() in "\r\n" else [gap]


def python_events(text: str) -> Iterator[Any]:
    reader = YAML(typ="safe", pure=True)
    reader.Scanner = _TabScanner
    reader.version = (1, 1)
    yield from reader.parse(text)
