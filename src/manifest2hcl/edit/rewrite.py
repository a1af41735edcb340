"""Rewrite one source, and prove the result before anyone writes it."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from manifest2hcl.core.model import Document, Source
from manifest2hcl.core.values import same
from manifest2hcl.edit.differ import Differ
from manifest2hcl.edit.splices import CannotEdit, Text
from manifest2hcl.hcl.align import align
from manifest2hcl.hcl.syntax import HclError
from manifest2hcl.read.documents import fingerprint, read_any, read_fingerprints
from manifest2hcl.read.parsed import Reading


def rewrite(reading: Reading, edited: Mapping[Document, bool], processes: int = 1) -> str:
    """The text with the present values of the `edited` documents, respelled where they map to True."""
    source = reading.source
    if source.name.endswith((".tf.json", ".tofu.json")):
        raise CannotEdit("Terraform's JSON syntax is written by programs, so mend what generates it")
    documents = [document for document, _ in reading.documents]
    text = Text(source.text, documents[0].syntax)
    for document in documents:
        if document in edited:
            Differ(text, respell=edited[document]).visit(document.root, document.value)
            document.forget_positions()
    result = text.result()
    if source.is_terraform and align(source.text) == source.text:
        with suppress(HclError):  # Reading it back tells of that.
            result = align(result)  # A file that `terraform fmt` left alone should stay that way.
    changed, documents = _without_untouched_ends(result, documents, edited)
    if not _reads_as(Source(source.name, changed), [document.value for document in documents], processes):
        raise CannotEdit("the edited text would not read back as intended")
    return result


def _without_untouched_ends(
    result: str, documents: list[Document], edited: Collection[Document]
) -> tuple[str, list[Document]]:
    """Whole YAML documents whose text is as it was need not be read again."""
    old = documents[0].source.text
    touched = [index for index, document in enumerate(documents) if document in edited]
    first, beyond = touched[0], touched[-1] + 1
    head = old[: documents[first].span.start] if first else ""
    tail = old[documents[beyond].span.start :] if documents[beyond:] else ""
    middle = result[len(head) : len(result) - len(tail)]
    is_cut_at_markers = (not head or middle.startswith("---")) and (not tail or middle.endswith("\n"))
    if documents[0].syntax == "yaml" and is_cut_at_markers and head + middle + tail == result:
        return middle, documents[first:beyond]
    return result, documents


def _reads_as(source: Source, values: list[Any], processes: int) -> bool:
    if not source.is_terraform:
        return read_fingerprints(source, processes) == list(map(fingerprint, values))
    [check] = read_any([source])
    return not check.error and same([document.value for document, _ in check.documents], values)
