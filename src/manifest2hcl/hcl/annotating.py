"""Put comments into a block that has been written."""

from manifest2hcl.core.model import Node
from manifest2hcl.core.text import spliced
from manifest2hcl.core.values import Path
from manifest2hcl.hcl.align import align
from manifest2hcl.hcl.outline import outline_block
from manifest2hcl.hcl.reader import read_blocks
from manifest2hcl.hcl.strings import comment
from manifest2hcl.hcl.writer import Block, write_block


def write_annotated(block: Block) -> bytes:
    """Each comment stands above the line of its value, or of the nearest thing that holds the value."""
    if not block.inner_comments:
        return write_block(block)
    text = write_block(block).decode()
    root = outline_block(text, next(read_blocks(text)).span)
    by_line: dict[int, list[str]] = {}
    for path, comments in block.inner_comments.items():
        by_line.setdefault(text.rfind("\n", 0, _nearest(root, path).lead) + 1, []).extend(comments)
    splices = []
    for start, comments in sorted(by_line.items()):
        line = text[start : text.index("\n", start)]
        indent = line[: len(line) - len(line.lstrip())]
        splices.append((start, start, "".join(f"{indent}{comment(item).rstrip()}\n" for item in comments)))
    # A comment ends a run of aligned attributes.
    return align(spliced(text, splices)).encode()


def _nearest(node: Node, path: Path) -> Node:
    for step in path:
        if not (inner := node.child(step)):
            break
        node = inner
    return node
