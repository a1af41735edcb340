"""Turn a file, standard input or a URL into text."""

import codecs
import json
import os
from collections.abc import Callable, Iterable
from typing import IO

from manifest2hcl.core import limits, rules
from manifest2hcl.core.findings import Failure, Finding, Place, file_finding
from manifest2hcl.core.model import Source
from manifest2hcl.sources.find import is_url, unreadable
from manifest2hcl.sources.write import existing_bytes

ReadStdin = Callable[[], Source]


def load_all(paths: Iterable[str], read_stdin: ReadStdin, problems: list[Finding]) -> dict[str, Source]:
    sources = {}
    for path in paths:
        try:
            sources[path] = read_stdin() if path == "-" else load(path)
        except Failure as failure:
            problems += failure.findings
    return sources


def load(path: str) -> Source:
    if is_url(path):
        from manifest2hcl.sources.fetch import fetch

        return decode(*fetch(path))
    try:
        with open(path, "rb") as file:
            return from_stream(path, file, os.fstat(file.fileno()).st_size)
    except OSError as error:
        raise Failure(unreadable(path, f"cannot read the file: {error.strerror}")) from None


def existing_text(path: str) -> str:
    """Of an earlier output or its neighbour. Empty if there is no such file, or it is not text."""
    try:
        return decode(path, existing_bytes(path) or b"").text
    except Failure:
        return ""


def from_stream(name: str, stream: IO[bytes], size: int = 0) -> Source:
    """`size` is the length if it is known; it saves reserving room for the largest input."""
    return decode(name, stream.read(size if 0 < size <= limits.MAX_BYTES else limits.MAX_BYTES + 1))


def decode(name: str, data: bytes) -> Source:
    if len(data) > limits.MAX_BYTES:
        message = f"the input is larger than the limit of {limits.MAX_BYTES >> 20} MiB"
        raise Failure(file_finding(rules.OVER_LIMIT, name, message))
    if is_saved_plan(data):
        advice = "Give what terraform show -json prints of it."
        raise Failure(file_finding(rules.UNREADABLE_INPUT, name, "this is a saved plan", advice))
    try:
        return Source(name, data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        sound = Source(name, error.object[: error.start].decode(error.encoding, "replace"))
        message, advice = "this is not UTF-8 or UTF-16 text", "If the file is not binary, save it as UTF-8."
        raise Failure(
            Finding(rules.UNREADABLE_INPUT, message, at=Place(sound, len(sound.text)), advice=advice)
        ) from None


def is_saved_plan(data: bytes) -> bool:
    """A zip archive whose first member is called tfplan."""
    return data.startswith(b"PK\x03\x04") and data[30:36] == b"tfplan"


def encode_like(original: bytes, text: str) -> bytes:
    if original.startswith(codecs.BOM_UTF16_BE):
        return codecs.BOM_UTF16_BE + text.encode("utf-16-be")  # Plain "utf-16" would write this machine's order.
    return text.encode(json.detect_encoding(original))
