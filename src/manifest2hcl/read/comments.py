"""The comments of a YAML document, each with the field that it stands at."""

import re
from bisect import bisect
from collections.abc import Iterator

from manifest2hcl.core.model import Document, Node
from manifest2hcl.core.values import Path

_COMMENT = re.compile(r"(?:^|(?<=[\s,\[{]))#+[ \t]?([^\r\n]*)", re.MULTILINE)
_BLOCK_SCALAR_HEADER = re.compile(r"(?:[&!]\S*\s+)*[|>][^\r\n]*")


def comments_of(document: Document) -> dict[Path, list[str]]:
    """A comment belongs to the field that starts on its line, or else to the next. The empty path has the rest."""
    text = document.source.text
    start, stop = _with_heading(document)
    if document.syntax != "yaml" or text.find("#", start, stop) < 0:
        return {}
    nodes = list(_nodes(document.root, ()))
    leads = [node.lead for _, node in nodes]
    found: dict[Path, list[str]] = {}
    for comment in _outside_scalars(text, start, stop, [node for _, node in nodes]):
        after = bisect(leads, comment.start())
        is_trailing = after > 0 and leads[after - 1] > text.rfind("\n", 0, comment.start())
        index = after - 1 if is_trailing else after
        is_heading = comment.start() < document.root.start or index == len(nodes)
        if not comment[1].startswith(("Source: ", "manifest2hcl:")):
            found.setdefault(() if is_heading else nodes[index][0], []).append(comment[1].rstrip())
    document.forget_positions()
    return found


def _with_heading(document: Document) -> tuple[int, int]:
    """The comments that stand right above a `---`, or above the first document, are those of what follows."""
    text = document.source.text

    def start_of_heading(offset: int) -> int:
        offset = text.rfind("\n", 0, offset) + 1
        while offset and (line := text[text.rfind("\n", 0, offset - 1) + 1 : offset]).lstrip(" \t")[:1] in "#\r\n":
            if line[0] in " \t" and line.strip():
                break
            offset -= len(line)
        return offset

    stop = document.span.stop
    return start_of_heading(document.span.start), start_of_heading(stop) if text.startswith("---", stop) else stop


def _nodes(node: Node, path: Path) -> Iterator[tuple[Path, Node]]:
    """In the order of the text."""
    members = node.value.items() if isinstance(node.value, dict) else enumerate(node.children())
    for step, member in sorted(members, key=lambda item: item[1].lead):
        yield (*path, step), member
        yield from _nodes(member, (*path, step))


def _outside_scalars(text: str, start: int, stop: int, nodes: list[Node]) -> Iterator[re.Match[str]]:
    scalars = [item for node in nodes for item in (node.key, node) if item and not isinstance(item.value, dict | list)]
    position = start
    for scalar in [*scalars, Node(stop, stop)]:
        header = _BLOCK_SCALAR_HEADER.match(text, scalar.start, scalar.end)
        yield from _COMMENT.finditer(text, position, header.end() if header else scalar.start)
        position = max(position, scalar.end)
