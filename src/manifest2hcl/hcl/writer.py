"""Lay values and blocks out as `terraform fmt` would."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from manifest2hcl.core.values import Path
from manifest2hcl.hcl.strings import comment, key, literal, quoted

_INLINE_LIST_WIDTH = 80


class Call(NamedTuple):
    function: str
    argument: Any
    # Further arguments, each of which fits on the last line.
    more: tuple[str, ...] = ()


class Block(NamedTuple):
    """In `body`, each dict is a run of attributes. A blank line separates one item from the next."""

    type: str
    labels: tuple[str, ...]
    body: Iterable["dict[str, Any] | Block"]
    comments: Sequence[str] = ()
    # By their paths in the block. Only `write_annotated` writes these.
    inner_comments: Mapping[Path, Sequence[str]] = {}


Body = list[dict[str, Any] | Block]


def write_block(block: Block) -> bytes:
    out: list[str] = []
    _block(block, "", out)
    # One curly quote would make a string of the whole block twice as wide, and slow to encode.
    return b"".join(["".join(out[start : start + 128]).encode() for start in range(0, len(out), 128)])


def write_value(value: Any, indent: str = "") -> str:
    out: list[str] = []
    _value(value, indent, out)
    return "".join(out)


def _block(block: Block, indent: str, out: list[str]) -> None:
    for text in block.comments:
        out.append(f"{indent}{comment(text).rstrip()}\n")
    opening = " ".join([indent + block.type, *map(quoted, block.labels), "{"])
    body = [item for item in block.body if item]
    if not body:
        out.append(opening + "}\n")
        return
    out.append(opening + "\n")
    for index, item in enumerate(body):
        if index:
            out.append("\n")
        if isinstance(item, Block):
            _block(item, indent + "  ", out)
        else:
            _attributes(item, indent + "  ", out, str)
    out.append(f"{indent}}}\n")


def _attributes(attributes: dict[str, Any], indent: str, out: list[str], spell: Callable[[str], str] = key) -> None:
    """Neighbours align their `=`. A value that leaves a bracket open on its line ends the run, and stands apart."""
    run: list[tuple[str, str]] = []
    width = 0
    for name, value in attributes.items():
        name, kind = spell(name), type(value)
        text = literal(value, indent) if kind is str else None if kind is dict and value else _leaf(value, indent)
        if text and not (text[-1] == ")" and "\n" in text):
            run.append((name, text))
            if len(name) > width:
                width = len(name)
            continue
        for earlier, written in run:
            out.append(f"{indent}{earlier.ljust(width)} = {written}\n")
        run, width = [], 0
        if kind is dict:
            out.append(f"{indent}{name} = {{\n")
            _attributes(value, indent + "  ", out)
            out.append(f"{indent}}}\n")
        elif text:
            out.append(f"{indent}{name} = {text}\n")
        else:
            out.append(f"{indent}{name} = ")
            _value(value, indent, out)
            out.append("\n")
    for earlier, written in run:
        out.append(f"{indent}{earlier.ljust(width)} = {written}\n")


def _value(value: Any, indent: str, out: list[str]) -> None:
    if (text := _leaf(value, indent)) is not None:
        out.append(text)
    elif isinstance(value, dict):
        out.append("{\n")
        _attributes(value, indent + "  ", out)
        out.append(f"{indent}}}")
    elif isinstance(value, Call):
        out.append(f"{value.function}(")
        _value(value.argument, indent, out)
        out.append("".join(f", {quoted(text)}" for text in value.more) + ")")
    else:
        inner = indent + "  "
        out.append("[\n")
        for element in value:
            out.append(inner)
            _value(element, inner, out)
            out.append(f"\n{inner},\n" if out[-1].startswith("<<") else ",\n")
        out.append(f"{indent}]")


def _leaf(value: Any, indent: str) -> str | None:
    """The text of anything but a collection that needs lines of its own."""
    if isinstance(value, str):
        return literal(value, indent)
    kind = type(value)
    if kind is bool:
        return "true" if value else "false"
    if kind is list:
        elements, width = [], 0
        for element in value:
            text = _leaf(element, indent) if type(element) is not list else None
            if text is None or "\n" in text or (width := width + len(text) + 2) > _INLINE_LIST_WIDTH:
                return None
            elements.append(text)
        return f"[{', '.join(elements)}]"
    if kind is dict:
        return None if value else "{}"
    if kind is Call:
        text = None if value.more else _leaf(value.argument, indent)
        # Nothing may follow a heredoc's marker on its line.
        return text and f"{value.function}({text}" + (f"\n{indent})" if text.startswith("<<") else ")")
    return "null" if value is None else repr(value)
