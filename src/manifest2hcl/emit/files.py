"""Assemble the text of each output file."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from manifest2hcl import parallel
from manifest2hcl.emit import headers
from manifest2hcl.hcl.writer import Block, write_block, write_value
from manifest2hcl.model import Manifest, Source, header_first


class Emitter(NamedTuple):
    file_of: Callable[[Source], str]
    banner: str
    processes: int

    def terraform(self, blocks: Sequence[tuple[Manifest, Block]], first_step: str | None) -> dict[str, str]:
        files = {}
        for name, members in self._grouped(blocks, write_block).items():
            header = self.banner + headers.requirements(block for block, _ in members)
            if first_step and any(f"={'.'.join(block.labels)} " in f"{first_step} " for block, _ in members):
                header += f"# On a new cluster, first run: {first_step}\n"
            files[name] = "\n".join([header, *(text for _, text in members)])
        return files

    def objects(self, manifests: Sequence[Manifest], form: str) -> dict[str, str]:
        """`form` is yaml, json, or hcl for bare maps. Those get no header, since they are pasted into expressions."""
        write: Callable[[Any], str] = write_value
        opening, separator, closing = "", "\n\n", "\n"
        if form == "yaml":
            from manifest2hcl.emit.yaml import write_yaml

            write, opening, separator, closing = write_yaml, self.banner, "---\n", ""
        elif form == "json":
            from manifest2hcl.emit.json import write_json

            write, opening, separator, closing = (
                lambda body: "  " + write_json(body, "  "),
                headers.JSON_OPENING,
                ",\n",
                "\n]}\n",
            )
        groups = self._grouped([(manifest, header_first(manifest.body)) for manifest in manifests], write)
        return {name: opening + separator.join(text for _, text in items) + closing for name, items in groups.items()}

    def _grouped(
        self, items: Sequence[tuple[Manifest, Any]], write: Callable[[Any], str]
    ) -> dict[str, list[tuple[Any, str]]]:
        sharers = Counter(manifest.document for manifest, _ in items)
        # Writing takes about a third of the time that reading the same text did.
        sizes = [len(manifest.document.span) // sharers[manifest.document] // 3 for manifest, _ in items]
        texts = parallel.spread(write, [item for _, item in items], sizes, self.processes)
        groups: dict[str, list[tuple[Any, str]]] = {}
        for (manifest, item), text in zip(items, texts, strict=True):
            groups.setdefault(self.file_of(manifest.document.source), []).append((item, text))
        return groups
