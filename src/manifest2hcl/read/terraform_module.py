"""The blocks of a folder, as Terraform or OpenTofu puts them together from its files."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Document, Files, Source
from manifest2hcl.core.values import grouped, mapping_at
from manifest2hcl.hcl.syntax import ReadBlock
from manifest2hcl.read.terraform import read_terraform_blocks

Entry = tuple[ReadBlock, Document]


class ModuleBlocks:
    def __init__(self, named: list[Source], visible: list[Source], *, is_alternative: bool = False) -> None:
        """`visible` is all that the tool reads. A file that was not named is parsed only if it is needed."""
        self.named = named
        self.folder = os.path.abspath(os.path.dirname(named[0].name))
        # Whether OpenTofu reads other files in place of the named ones.
        self.is_alternative = is_alternative
        self._visible = sorted(visible, key=lambda source: (source.is_override, os.path.basename(source.name)))
        self._readings: dict[Source, tuple[list[Entry], Finding | None]] = {}

    @property
    def errors(self) -> list[Finding]:
        errors = [error for source in self.named if (error := self._reading(source)[1])]
        for block, document in self._overrides(self.named):
            if block.type == "resource" and block.header not in self._own_headers:
                message = f"there is no resource {'.'.join(block.labels)} for this block to override"
                place = Place(document.source, document.span.start)
                advice = "Give it a resource to override, or rename the file."
                errors.append(Finding(rules.INCOMPLETE_OBJECT, message, at=place, advice=advice))
        return errors

    @cached_property
    def _own_headers(self) -> set[tuple[str, ...]]:
        return {block.header for block, document in self.all if not document.source.is_override}

    def resources(self) -> Iterator[list[Entry]]:
        """Each one that has a block in a named file: its own block, and then those that override it."""
        overrides = grouped(self._overrides(self._visible), lambda entry: entry[0].header)
        wanted = {block.header for block, _ in self._overrides(self.named)}
        for block, document in self._entries(dict.fromkeys([*self.named, *self._visible]) if wanted else self.named):
            is_wanted = document.source in self.named or block.header in wanted
            if is_wanted and block.type == "resource" and not document.source.is_override:
                yield [(block, document), *overrides.get(block.header, ())]

    @cached_property
    def all(self) -> list[Entry]:
        """Those that override come last."""
        return self._entries(self._visible)

    @cached_property
    def is_root(self) -> bool:
        return any(block.type == "provider" or "backend" in block.values() for block, _ in self.all)

    def declaration_of(self, name: str) -> tuple[Document, str] | None:
        """The block and the argument with a local's value, or with the file of a local_file data source's content."""
        return self._declarations.get(name) if name.startswith(("local.", "data.local_")) else None

    @cached_property
    def _declarations(self) -> dict[str, tuple[Document, str]]:
        found: dict[str, tuple[Document, str]] = {}
        for block, document in self.all:
            if block.type == "locals":
                found |= {f"local.{name}": (document, name) for name in block.attributes}
            elif block.type == "data" and "filename" in block.attributes:
                found[f"{'.'.join(block.header)}.content"] = document, "filename"
        return found

    def _entries(self, sources: Iterable[Source]) -> list[Entry]:
        return [entry for source in sources for entry in self._reading(source)[0]]

    def _overrides(self, sources: Iterable[Source]) -> list[Entry]:
        return self._entries(source for source in sources if source.is_override)

    def _reading(self, source: Source) -> tuple[list[Entry], Finding | None]:
        if source not in self._readings:
            self._readings[source] = read_terraform_blocks(source)
        return self._readings[source]


def modules_of(sources: Sequence[Source], files: Files | None) -> Iterator[ModuleBlocks]:
    """For each folder, as OpenTofu reads it. A .tf file that it passes over for a .tofu file is Terraform's."""
    by_folder = grouped(sources, lambda source: os.path.abspath(os.path.dirname(source.name)))
    for folder, named in by_folder.items():
        present = list(dict.fromkeys([*named, *(files.terraform_in(folder) if files else ())]))
        replaced = _replaced(present)
        if for_tofu := [source for source in named if source not in replaced]:
            yield ModuleBlocks(for_tofu, [source for source in present if source not in replaced])
        for_terraform = [source for source in present if not _is_tofu(source)]
        twins = _replaced(named)
        if alone := [source for source in named if source in replaced - twins]:
            yield ModuleBlocks(alone, for_terraform)
        if twins:
            yield ModuleBlocks([source for source in named if source in twins], for_terraform, is_alternative=True)


def lifecycle_of(values: dict[str, Any]) -> dict[str, Any]:
    """JSON syntax needs no list around a nested block."""
    return mapping_at(values, "lifecycle", 0) or mapping_at(values, "lifecycle")


def _is_tofu(source: Source) -> bool:
    return source.name.endswith((".tofu", ".tofu.json"))


def _replaced(sources: list[Source]) -> set[Source]:
    names = {re.sub(r"\.tofu(?=(\.json)?$)", ".tf", os.path.basename(item.name)) for item in filter(_is_tofu, sources)}
    return {source for source in sources if os.path.basename(source.name) in names}
