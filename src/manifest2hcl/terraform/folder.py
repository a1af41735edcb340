"""The other files of the module that the output goes into."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from manifest2hcl.core.model import Source
from manifest2hcl.core.values import mapping_at
from manifest2hcl.hcl.json_syntax import json_blocks
from manifest2hcl.hcl.reader import read_blocks
from manifest2hcl.hcl.syntax import HclError, ReadBlock


class Caller(NamedTuple):
    """A `module` block whose source is the folder."""

    file: str
    module: str


class Folder:
    def __init__(
        self,
        neighbours: Sequence[Source] = (),
        generated: Collection[Source] = (),
        find_caller: Callable[[], Caller | None] = lambda: None,
    ) -> None:
        # Those of the neighbours that other conversions wrote.
        self.generated = generated
        self._neighbours = neighbours
        self._find_caller = find_caller

    @cached_property
    def caller(self) -> Caller | None:
        return self._find_caller()

    @cached_property
    def blocks(self) -> list[tuple[Source, ReadBlock]]:
        return [(source, block) for source in self._neighbours for block in blocks_of(source)]

    @cached_property
    def declared(self) -> dict[tuple[str, ...], Source]:
        """By header. What an override file holds only changes another block."""
        return {block.header: source for source, block in self.blocks if not source.is_override}

    def provider(self, reference: str) -> ReadBlock | None:
        """The configuration that `kubernetes` or `kubernetes.staging` refers to."""
        name, _, alias = reference.partition(".")
        configurations = (block for _, block in self.blocks if block.header == ("provider", name))
        return next((block for block in configurations if block.attributes.get("alias", "") == alias), None)

    def requires(self, name: str) -> bool:
        """Whether its required_providers has an entry of this name."""
        settings = [block.values() for _, block in self.blocks if block.type == "terraform"]
        # JSON syntax needs no list around a nested block.
        return any(
            name in (mapping_at(values, "required_providers") or mapping_at(values, "required_providers", 0))
            for values in settings
        )


def blocks_of(source: Source) -> Iterator[ReadBlock]:
    """As far as the file can be read. Terraform itself reports a broken one."""
    with suppress(HclError, ValueError, RecursionError):
        if source.name.endswith(".json"):
            yield from (block for _, block in json_blocks(json.loads(source.text)))
        else:
            yield from read_blocks(source.text)
