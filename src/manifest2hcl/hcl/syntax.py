"""What reading HCL gives: blocks, their addresses, or an error."""

import re
from typing import Any, NamedTuple

from manifest2hcl.core.expressions import Expression

INSTANCE_KEY = r'\[(?:\d+|"(?:[^"\\]|\\.)*")\]'


def without_keys(address: str) -> str:
    """The address of a resource's block, from that of one instance."""
    return re.sub(INSTANCE_KEY, "", address) if "[" in address else address


class HclError(Exception):
    def __init__(self, message: str, offset: int, *, too_deep: bool = False) -> None:
        super().__init__(message)
        self.offset = offset
        self.too_deep = too_deep


class ReadBlock(NamedTuple):
    """An attribute is a plain value as far as it is literal, and an Expression wherever it is not."""

    type: str
    labels: tuple[str, ...]
    attributes: dict[str, Any]
    blocks: list["ReadBlock"]
    span: range = range(0)
    # The `#` lines directly above it, without their `# `.
    comments: tuple[str, ...] = ()

    @property
    def header(self) -> tuple[str, ...]:
        return (self.type, *self.labels)

    def values(self) -> dict[str, Any]:
        """The attributes, and a list for each type of nested block: the form that Terraform's JSON has."""
        found = dict(self.attributes)
        # There is no telling how many blocks a `dynamic` one makes.
        dynamic = {label for block in self.blocks if block.type == "dynamic" for label in block.labels}
        for block in self.blocks:
            if block.type == "dynamic":
                continue
            if not isinstance(found.get(block.type), list):
                found[block.type] = []
            found[block.type].append(block.values())
        return found | {label: Expression.of(f'dynamic "{label}"') for label in dynamic} if dynamic else found
