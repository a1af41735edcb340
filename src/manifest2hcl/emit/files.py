"""Assemble the content of each output file."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from manifest2hcl.core import parallel
from manifest2hcl.core.model import Manifest, header_first
from manifest2hcl.emit import headers
from manifest2hcl.hcl.writer import Block, write_block, write_value

# A file's bytes, in pieces. Joining megabytes costs time and memory that a pipe does not need.
Pieces = list[bytes]


class _Layout(NamedTuple):
    write: Callable[[Any], bytes]
    opening: str
    separator: str
    closing: str = ""

    def around(self, members: Sequence[tuple[Any, bytes]]) -> Pieces:
        pieces = [self.separator.encode()] * (2 * len(members) + 1)
        pieces[1::2] = (text for _, text in members)
        pieces[0], pieces[-1] = self.opening.encode(), self.closing.encode()
        return pieces


# An object, a block that is there for it, the provider that the block needs, and the least minor version of Terraform.
_PlacedBlock = tuple[Manifest, Block, tuple[str, str] | None, int]


class Emitter(NamedTuple):
    file_of: Callable[[Manifest], str]
    banner_of: Callable[[Manifest], str]
    processes: int

    def terraform(self, blocks: Sequence[_PlacedBlock], first_step: str | None) -> dict[str, Pieces]:
        files = {}
        for name, members in self._grouped(blocks, write_block).items():
            placed = [item for item, _ in members]
            header = self.banner_of(placed[0][0])
            header += headers.requirements(max(item[3] for item in placed), {item[2] for item in placed if item[2]})
            if first_step and any(f"={'.'.join(item[1].labels)} " in f"{first_step} " for item in placed):
                header += f"# On a new cluster, first run: {first_step}\n"
            files[name] = _Layout(write_block, f"{header}\n", "\n").around(members)
        return files

    def objects(self, manifests: Sequence[Manifest], form: str) -> dict[str, Pieces]:
        layout = self._layout(form)
        groups = self._grouped([(manifest, header_first(manifest.body)) for manifest in manifests], layout.write)
        files = {}
        for name, members in groups.items():
            opening = self.banner_of(members[0][0][0]) if form == "yaml" else layout.opening
            files[name] = layout._replace(opening=opening).around(members)
        return files

    def _layout(self, form: str) -> _Layout:
        if form == "yaml":
            from manifest2hcl.emit.yaml import write_yaml

            return _Layout(lambda body: write_yaml(body).encode(), "", "---\n")
        if form == "json":
            from manifest2hcl.emit.json import write_json

            return _Layout(lambda body: b"  " + write_json(body, "  ").encode(), headers.JSON_OPENING, ",\n", "\n]}\n")
        # Bare maps get no header, since they are pasted into expressions.
        return _Layout(lambda body: write_value(body).encode(), "", "\n\n", "\n")

    def _grouped(self, items: Sequence[Any], write: Callable[[Any], bytes]) -> dict[str, list[tuple[Any, bytes]]]:
        """Each item starts with an object and what to write for it."""
        sharers = Counter(item[0].document for item in items)
        # Writing takes about a quarter of the time that reading the same text did.
        sizes = [len(item[0].document.span) // sharers[item[0].document] // 4 for item in items]
        texts = parallel.spread(lambda item: write(item[1]), items, sizes, self.processes)
        groups: dict[str, list[tuple[Any, bytes]]] = {}
        for item, text in zip(items, texts, strict=True):
            groups.setdefault(self.file_of(item[0]), []).append((item, text))
        return groups
