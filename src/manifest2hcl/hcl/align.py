"""Line up the `=` of neighbouring attributes, as `terraform fmt` does."""

from collections.abc import Iterator

from manifest2hcl.core.model import Node
from manifest2hcl.core.text import spliced
from manifest2hcl.hcl.outline import outline_block
from manifest2hcl.hcl.reader import read_blocks

# Where an attribute's key starts and ends, and where its value starts.
_Attribute = tuple[int, int, int]


def align(text: str) -> str:
    """Raises HclError."""
    attributes = [found for block in read_blocks(text) for found in _attributes(text, outline_block(text, block.span))]
    runs: list[list[_Attribute]] = []
    next_line = None
    for attribute, end in sorted(attributes):
        if text.rfind("\n", 0, attribute[0]) != next_line:
            runs.append([])
        runs[-1].append(attribute)
        next_line = text.find("\n", end)
    splices = []
    for run in runs:
        width = max(key_end - start for start, key_end, _ in run)
        splices += [(start, value_start, f"{text[start:key_end]:{width}} = ") for start, key_end, value_start in run]
    return spliced(text, splices)


def _attributes(text: str, node: Node) -> Iterator[tuple[_Attribute, int]]:
    """Those that start a line and leave no bracket open on it, each with its end."""
    for member in [*node.children(), *node.arguments]:
        yield from _attributes(text, member)
        if not member.key or text[member.key.end : member.start].strip() != "=":
            continue
        starts_line = not text[text.rfind("\n", 0, member.lead) + 1 : member.lead].strip()
        is_closed = text.find("\n", member.start, member.end) < 0 or text.startswith("<<", member.start)
        if starts_line and is_closed:
            yield (member.lead, member.key.end, member.start), member.end
