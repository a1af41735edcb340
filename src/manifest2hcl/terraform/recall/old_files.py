"""The text of an old output, and its blocks."""

import re
from collections.abc import Sequence
from functools import cached_property

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Failure, Finding, Place
from manifest2hcl.core.model import Source
from manifest2hcl.hcl.reader import read_blocks
from manifest2hcl.hcl.syntax import HclError, ReadBlock

_DECLARATION = rb'(?m)^(?:resource "(\w+)" "([\w-]+)"|(var)iable "([\w-]+)")'
_ADDRESS = rb"\b\w+\.[\w-]+"


class OldFile:
    def __init__(self, source: Source, is_generated: bool) -> None:
        self.source = source
        self.is_generated = is_generated

    @cached_property
    def reading(self) -> tuple[list[ReadBlock], HclError | None]:
        """Its blocks, as far as the first error. Each has all the comments since the last, whatever stands between."""
        text, end = self.source.text, 0
        blocks: list[ReadBlock] = []
        # Bare maps declare nothing.
        if text.startswith("{\n") and not self.source.name.endswith(".json"):
            return blocks, None
        try:
            for block in read_blocks(text):
                comments = re.findall(r"(?m)^[ \t]*#[ \t]*(.*\S)", text[end : block.span.start])
                blocks.append(block._replace(comments=tuple(comments)))
                end = block.span.stop
        except HclError as error:
            return blocks, error
        return blocks, None


def refuse_blocks(file: OldFile) -> None:
    """For an output that is no Terraform, and so would drop every block."""
    blocks, _ = file.reading
    if blocks:
        message = f"overwriting the file would drop the block {' '.join(blocks[0].header)}"
        advice = "Choose another output, or write with --force."
        raise Failure(Finding(rules.UNSAFE_REGENERATION, message, at=Place(file.source), advice=advice))


def addresses_declared(outputs: Sequence[bytes | None]) -> set[bytes]:
    """Of the resources and variables in generated files."""
    return {b".".join(filter(None, found)) for text in outputs for found in re.findall(_DECLARATION, text or b"")}


def addresses_named(outputs: Sequence[bytes | None]) -> set[bytes]:
    """Along with other text that looks like one."""
    return {found for text in outputs for found in re.findall(_ADDRESS, text or b"")} | addresses_declared(outputs)
