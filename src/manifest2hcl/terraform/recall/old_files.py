"""The text of an old output, and its blocks."""

import re
from functools import cached_property

from manifest2hcl.core.model import Source
from manifest2hcl.hcl.reader import read_blocks
from manifest2hcl.hcl.syntax import HclError, ReadBlock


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
