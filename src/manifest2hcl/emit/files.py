"""Assemble the content of each output file."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from manifest2hcl.core import parallel
from manifest2hcl.core.model import Manifest, Source, header_first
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


class Emitter(NamedTuple):
    file_of: Callable[[Source], str]
    banner: str
    processes: int

    def terraform(self, blocks: Sequence[tuple[Manifest, Block]], first_step: str | None) -> dict[str, Pieces]:
        files = {}
        for name, members in self._grouped(blocks, write_block).items():
            header = self.banner + headers.requirements(block for block, _ in members)
            if first_step and any(f"={'.'.join(block.labels)} " in f"{first_step} " for block, _ in members):
                header += f"# On a new cluster, first run: {first_step}\n"
            files[name] = _Layout(write_block, f"{header}\n", "\n").around(members)
        return files

    def objects(self, manifests: Sequence[Manifest], form: str) -> dict[str, Pieces]:
        layout = self._layout(form)
        groups = self._grouped([(manifest, header_first(manifest.body)) for manifest in manifests], layout.write)
        return {name: layout.around(members) for name, members in groups.items()}

    def _layout(self, form: str) -> _Layout:
        if form == "yaml":
            from manifest2hcl.emit.yaml import write_yaml

            return _Layout(lambda body: write_yaml(body).encode(), self.banner, "---\n")
        if form == "json":
            from manifest2hcl.emit.json import write_json

            return _Layout(lambda body: b"  " + write_json(body, "  ").encode(), headers.JSON_OPENING, ",\n", "\n]}\n")
        # Bare maps get no header, since they are pasted into expressions.
        return _Layout(lambda body: write_value(body).encode(), "", "\n\n", "\n")

    def _grouped(
        self, items: Sequence[tuple[Manifest, Any]], write: Callable[[Any], bytes]
    ) -> dict[str, list[tuple[Any, bytes]]]:
        sharers = Counter(manifest.document for manifest, _ in items)
        # Writing takes about a third of the time that reading the same text did.
        sizes = [len(manifest.document.span) // sharers[manifest.document] // 3 for manifest, _ in items]
        texts = parallel.spread(lambda item: write(item[1]), items, sizes, self.processes)
        groups: dict[str, list[tuple[Any, bytes]]] = {}
        for (manifest, item), text in zip(items, texts, strict=True):
            groups.setdefault(self.file_of(manifest.document.source), []).append((item, text))
        return groups
