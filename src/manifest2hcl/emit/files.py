"""Assemble the content of each output file."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from manifest2hcl.core import parallel
from manifest2hcl.core.model import Manifest, header_first
from manifest2hcl.core.values import grouped
from manifest2hcl.emit import headers
from manifest2hcl.emit.json import write_json
from manifest2hcl.emit.yaml import write_yaml
from manifest2hcl.hcl.annotating import write_annotated
from manifest2hcl.hcl.strings import comment
from manifest2hcl.hcl.writer import Block, write_block, write_value

# A file's bytes, in pieces. They may be made only as they are asked for, and so can be gone through once.
Pieces = Iterable[bytes]
# How many objects are written at a time, which bounds the memory that their text takes.
_ROUND = 5_000
_HISTORY = (
    "The blocks from here on deal with live objects, and with states that are behind.",
    "Once every state has been applied, regenerating with --caught-up drops those that have served.",
)


class _Layout(NamedTuple):
    write: Callable[[Any], bytes]
    opening: Callable[[headers.Origin], str]
    separator: str
    closing: str = ""


def _laid_out(opening: str, texts: Iterable[bytes], separator: str, closing: str = "") -> Pieces:
    yield opening.encode()
    between = separator.encode()
    for index, text in enumerate(texts):
        yield from (between, text) if index else (text,)
    yield closing.encode()


# An object, a block that is there for it, the provider that the block needs, and the least minor version of Terraform.
_PlacedBlock = tuple[Manifest, Block, tuple[str, str] | None, int]


class Emitter(NamedTuple):
    file_of: Callable[[Manifest], str]
    origin_of: Callable[[Manifest], headers.Origin]
    processes: int

    def terraform(
        self, blocks: Sequence[_PlacedBlock], history: Sequence[_PlacedBlock], first_step: str, comments: Sequence[str]
    ) -> dict[str, Pieces]:
        """`comments` go into the header of each file."""
        files, introduced = {}, set()
        ordered = list(blocks)
        for manifest, block, provider, version in history:
            if (name := self.file_of(manifest)) not in introduced:
                block = block._replace(comments=[*_HISTORY, *block.comments])
                introduced.add(name)
            ordered.append((manifest, block, provider, version))
        for name, placed, texts in self._grouped(ordered, write_block):
            header = headers.banner(*self.origin_of(placed[0][0]))
            header += headers.charts(item[0].document.source.release for item in placed)
            header += headers.requirements(max(item[3] for item in placed), {item[2] for item in placed if item[2]})
            if first_step and any(f"={'.'.join(item[1].labels)} " in f"{first_step} " for item in placed):
                header += f"# On a new cluster, first run: {first_step}\n"
            header += "".join(f"{comment(text)}\n" for text in comments)
            files[name] = _laid_out(f"{header}\n", texts, "\n")
        return files

    def ejected(self, blocks: Sequence[_PlacedBlock]) -> dict[str, Pieces]:
        return {name: _laid_out("", texts, "\n") for name, _, texts in self._grouped(blocks, write_annotated)}

    def objects(self, manifests: Sequence[Manifest], form: str) -> dict[str, Pieces]:
        layout = self._layout(form)
        groups = self._grouped([(manifest, header_first(manifest.body)) for manifest in manifests], layout.write)
        files = {}
        for name, members, texts in groups:
            opening = layout.opening(self.origin_of(members[0][0]))
            files[name] = _laid_out(opening, texts, layout.separator, layout.closing)
        return files

    def _layout(self, form: str) -> _Layout:
        if form == "yaml":
            return _Layout(lambda body: write_yaml(body).encode(), lambda origin: headers.banner(*origin), "---\n")
        if form == "json":
            return _Layout(lambda body: b"  " + write_json(body, "  ").encode(), headers.json_opening, ",\n", "\n]}\n")
        # Bare maps get no header, since they are pasted into expressions.
        return _Layout(lambda body: write_value(body).encode(), lambda _: "", "\n\n", "\n")

    def _grouped(self, items: Sequence[Any], write: Callable[[Any], bytes]) -> Iterator[tuple[str, list[Any], Pieces]]:
        """Each file with its items and their texts. An item starts with an object and what to write for it."""
        groups = grouped(items, lambda item: self.file_of(item[0]))
        texts = self._texts([item for members in groups.values() for item in members], write)
        for name, members in groups.items():
            yield name, members, texts if len(groups) == 1 else list(islice(texts, len(members)))

    def _texts(self, items: Sequence[Any], write: Callable[[Any], bytes]) -> Iterator[bytes]:
        sharers = Counter(item[0].document for item in items)
        for start in range(0, len(items), _ROUND):
            share = items[start : start + _ROUND]
            # Writing takes about a quarter of the time that reading the same text did.
            sizes = [len(item[0].document.span) // sharers[item[0].document] // 4 for item in share]
            yield from parallel.spread(lambda item: write(item[1]), share, sizes, self.processes)
