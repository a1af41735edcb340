"""Blocks from a .tf.json file, in the form that the reader gives for a .tf file."""

from collections.abc import Iterator
from typing import Any

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.values import Path, mapping_at
from manifest2hcl.hcl.reader import read_template
from manifest2hcl.hcl.syntax import HclError, ReadBlock

_LABEL_COUNTS = {"resource": 2, "data": 2, "ephemeral": 2, "module": 1, "output": 1, "provider": 1, "variable": 1}
_COMMENT = "//"


def json_blocks(root: Any) -> Iterator[tuple[Path, ReadBlock]]:
    """Each with its path in the JSON. Only a provider's schema tells nested blocks apart, so they are attributes."""
    for block_type, content in mapping_at(root).items():
        if block_type != _COMMENT:
            yield from _blocks((block_type,), (block_type,), content)


def _blocks(path: Path, header: tuple[str, ...], content: Any) -> Iterator[tuple[Path, ReadBlock]]:
    if isinstance(content, list):
        for index, element in enumerate(content):
            yield from _blocks((*path, index), header, element)
    elif isinstance(content, dict):
        members = {key: member for key, member in content.items() if key != _COMMENT}
        if len(header) > _LABEL_COUNTS.get(header[0], 0):
            yield path, ReadBlock(header[0], header[1:], _live(members), [])
            return
        for label, member in members.items():
            yield from _blocks((*path, label), (*header, label), member)


def _live(value: Any) -> Any:
    """Every string is a template."""
    if isinstance(value, dict):
        return {_live(key): _live(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_live(element) for element in value]
    if not isinstance(value, str) or "{" not in value:
        return value
    try:
        return read_template(value)
    except HclError:
        return Expression.of(value)
