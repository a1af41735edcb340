"""Give a resource in a text a terraform_data whose every change replaces it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from manifest2hcl.hcl.calls import one_line
from manifest2hcl.hcl.reader import read_blocks
from manifest2hcl.hcl.syntax import ReadBlock

_TYPE = "terraform_data"
_COMMENT = "A new value replaces the object. After an edit, renew it with: manifest2hcl clean --all"
# Start, end and the new text.
_Splice = tuple[int, int, str]


def trigger_address(name: str) -> str:
    return f"{_TYPE}.{name}_trigger"


def is_ours(block: ReadBlock) -> bool:
    return block.header[:2] == ("resource", _TYPE) and _COMMENT in block.comments


def set_triggers(text: str, resource_type: str, values: Mapping[str, Any]) -> str:
    """`values` are by the name of the resource. Raises HclError if the text is not HCL."""
    blocks = {".".join(block.labels): block for block in read_blocks(text) if block.type == "resource"}
    splices = [
        splice
        for name, value in values.items()
        for splice in _splices(text, blocks[f"{resource_type}.{name}"], blocks.get(trigger_address(name)), value)
    ]
    newline = "\r\n" if "\r\n" in text else "\n"
    pieces, position = [], 0
    for start, end, new in sorted(splices):
        pieces += [text[position:start], new.replace("\n", newline)]
        position = end
    return "".join([*pieces, text[position:]])


def _splices(text: str, resource: ReadBlock, old: ReadBlock | None, value: Any) -> Iterator[_Splice]:
    address = trigger_address(resource.labels[1])
    trigger = f'resource "{_TYPE}" "{address.partition(".")[2]}" {{\n  input = {one_line(value)}\n}}'
    if old and is_ours(old):
        yield old.span.start, old.span.stop, trigger
    else:
        yield resource.span.stop, resource.span.stop, f"\n\n# {_COMMENT}\n{trigger}"
    attribute = f"replace_triggered_by = [{address}]"
    lifecycle = next((block for block in resource.blocks if block.type == "lifecycle"), None)
    if not lifecycle:
        yield resource.span.stop - 1, resource.span.stop - 1, f"\n  lifecycle {{\n    {attribute}\n  }}\n"
    elif "replace_triggered_by" not in lifecycle.attributes:
        inside = re.sub(r"^[^{]*\{", "", text[lifecycle.span.start : lifecycle.span.stop - 1]).replace("\r\n", "\n")
        lines = inside.rstrip() if "\n" in inside else f"\n    {inside.strip()}".rstrip()
        yield lifecycle.span.start, lifecycle.span.stop, f"lifecycle {{{lines}\n    {attribute}\n  }}"
