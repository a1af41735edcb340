"""The functions of Terraform that move literal values about. Each gives None where it cannot tell the result."""

import json
from collections.abc import Callable
from typing import Any

from manifest2hcl.core.expressions import Expression, expressions_in, joined
from manifest2hcl.existing.decoding import decode_all, decode_one
from manifest2hcl.existing.traced import Stretch, Traced
from manifest2hcl.hcl.calls import base64_of

# The place of the call, and then its arguments. A wrong type or count raises an error, which means "cannot tell" too.
Function = Callable[..., Traced | None]


def as_text(value: Any) -> str | None:
    """What a value is inside a template."""
    if isinstance(value, str):
        return value
    return json.dumps(value) if isinstance(value, bool | int | float) else None


def _length(call: Traced, value: Traced) -> Traced | None:
    return call.here(len(value.value)) if value.is_known else None


def _same(_: Traced, argument: Traced) -> Traced:
    return argument


def _toset(call: Traced, elements: Traced) -> Traced | None:
    """A text that is only partly known may turn out to equal another, and then the two are one object anyway."""
    if not all(type(element) is str or _is_template(element) for element in _list(elements)):
        return None
    by_text = {item.value: item for _, item in elements.items()}
    return call.holding([by_text[text] for text in sorted(by_text)])


def _is_template(value: Any) -> bool:
    return type(value) is Expression and not value.code


def _compact(call: Traced, elements: Traced) -> Traced | None:
    if not all(element is None or type(element) is str or _is_template(element) for element in _list(elements)):
        return None
    return call.holding([item for _, item in elements.items() if item.value])


def _merge(call: Traced, *mappings: Traced) -> Traced | None:
    present = [mapping for mapping in mappings if mapping.value is not None]
    if not all(isinstance(mapping.value, dict) for mapping in present):
        return None
    return call.holding({key: mapping.member(key) for mapping in present for key in mapping.value})


def _concat(call: Traced, *lists: Traced) -> Traced:
    return call.holding([elements.member(index) for elements in lists for index in range(len(_list(elements)))])


def _flatten(call: Traced, elements: Traced) -> Traced | None:
    flat: list[Traced] = []
    for index in range(len(_list(elements))):
        element = elements.member(index)
        inner = _flatten(call, element) if isinstance(element.value, list) else call.holding([element])
        if inner is None or not (element.is_known or _is_template(element.value)):
            return None
        flat += [item for _, item in inner.items()]
    return call.holding(flat)


def _split(call: Traced, separator: Traced, text: Traced) -> Traced | None:
    if not _text(separator) or (type(text.value) is Expression and text.value.code):
        return None
    pieces = [[""]]
    for index, part in enumerate(text.value.parts if type(text.value) is Expression else [_text(text)]):
        first, *rest = [Expression.of(part)] if index % 2 else part.split(separator.value)
        pieces[-1].append(first)
        pieces += [[piece] for piece in rest]
    texts = [text.here(joined(*piece)) for piece in pieces]
    if not text.stretch:
        return call.holding(texts)
    source, span, is_template = text.stretch
    written, start = source.text[span.start : span.stop].split(separator.value), span.start
    for index, piece in enumerate(written if len(written) == len(texts) else ()):
        texts[index] = texts[index]._replace(stretch=Stretch(source, range(start, start + len(piece)), is_template))
        start += len(piece) + len(separator.value)
    return call.holding(texts)


def _trimspace(_: Traced, text: Traced) -> Traced:
    if type(text.value) is not Expression:
        return text._replace(value=_text(text).strip())
    first, *middle, last = text.value.parts
    return text._replace(value=Expression(first.lstrip(), *middle, last.rstrip()))


def _replace(_: Traced, text: Traced, old: Traced, new: Traced) -> Traced | None:
    is_pattern = len(_text(old)) > 1 and old.value[0] == old.value[-1] == "/"
    if is_pattern or not old.value or not isinstance(new.value, str) or text.encodes:
        return None
    pieces: list[str] = []
    for index, part in enumerate(text.value.parts if type(text.value) is Expression else [_text(text)]):
        first, *rest = [Expression.of(part)] if index % 2 else part.split(old.value)
        pieces += [first, *(item for piece in rest for item in (new.value, piece))]
    return text._replace(value=joined(*pieces))


def _lookup(_: Traced, mapping: Traced, key: Traced, *default: Traced) -> Traced | None:
    if not isinstance(mapping.value, dict):
        return None
    return mapping.member(key.value) if _text(key) in mapping.value else default[0]


def _element(_: Traced, elements: Traced, index: Traced) -> Traced:
    return elements.member(index.value % len(_list(elements)))


def _jsonencode(call: Traced, argument: Traced) -> Traced:
    if any(expressions_in(argument.value)):
        return call._replace(encodes=argument)
    text = json.dumps(argument.value, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    escapes = {ord(char): f"\\u{ord(char):04x}" for char in "<>&\u2028\u2029"}
    return call._replace(value=text.translate(escapes), encodes=argument)


def _of_values(compute: Callable[..., Any]) -> Function:
    def function(call: Traced, *arguments: Traced) -> Traced | None:
        values = [argument.value for argument in arguments]
        return None if any(expressions_in(values)) else call.here(compute(*values))

    return function


def _text(written: Traced) -> str:
    if type(written.value) is not str:
        raise TypeError
    return written.value


def _list(written: Traced) -> list[Any]:
    if not isinstance(written.value, list):
        raise TypeError
    return written.value


def _collection(written: Traced) -> list[tuple[Any, Traced]]:
    if not isinstance(written.value, dict | list):
        raise TypeError
    return written.items()


FUNCTIONS: dict[str, Function] = {
    **dict.fromkeys(("sensitive", "nonsensitive", "tolist", "tomap"), _same),
    "base64encode": _of_values(lambda text: base64_of(str(as_text(text)))),
    "chomp": _of_values(lambda text: text.rstrip("\r\n")),
    "compact": _compact,
    "concat": _concat,
    "element": _element,
    "flatten": _flatten,
    "indent": _of_values(lambda width, text: text.replace("\n", "\n" + " " * min(width, 1000))),
    "join": _of_values(lambda separator, elements: separator.join(map(as_text, elements))),
    "jsondecode": lambda _, text: decode_one(text),
    "jsonencode": _jsonencode,
    "keys": lambda call, mapping: call.here([key for key, _ in _collection(mapping)]),
    "length": _length,
    "lookup": _lookup,
    "lower": _of_values(str.lower),
    "merge": _merge,
    "provider::kubernetes::manifest_decode": lambda _, text: decode_one(text),
    "provider::kubernetes::manifest_decode_multi": lambda call, text: call.holding(decode_all(text)),
    "provider::kubernetes::manifest_encode": lambda call, value: call._replace(encodes=value),
    "replace": _replace,
    "split": _split,
    "toset": _toset,
    "tostring": _of_values(as_text),
    "trimspace": _trimspace,
    "values": lambda call, mapping: call.holding([member for _, member in _collection(mapping)]),
    "yamldecode": lambda _, text: decode_one(text, as_yamldecode=True),
    # Its exact text is Terraform's own, so only what it is made of is known.
    "yamlencode": lambda call, value: call._replace(encodes=value),
}
