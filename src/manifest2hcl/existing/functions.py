"""The functions of Terraform that bring manifests in. Each gives Terraform's value, or else None or an error."""

import re
from collections.abc import Callable
from typing import Any

from manifest2hcl.core.expressions import Expression
from manifest2hcl.existing.decoding import decode, split
from manifest2hcl.existing.traced import Traced, is_text
from manifest2hcl.hcl.calls import base64_of
from manifest2hcl.hcl.literals import json_text
from manifest2hcl.read import decoders

# Go's idea of white space, which is narrower than Python's.
_SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
# Where the provider's functions cut a text into documents.
_BETWEEN_DOCUMENTS = r"(?:\A|(?<![\t\n\f\r ])[\t\n\f\r ]*\n)---[\t\n\f\r ]*"


def _checked(written: Traced, *kinds: type) -> Any:
    if type(written.value) not in kinds:
        raise TypeError
    return written.value


def _elements(written: Traced) -> list[Traced]:
    return [written.member(index) for index in range(len(_checked(written, list)))]


def _only(value: Traced) -> Traced:
    return value


def _toset(call: Traced, elements: Traced) -> Traced | None:
    if not all(is_text(element.value) for element in _elements(elements)):
        return None
    by_text = {element.value: element for element in _elements(elements)}
    return call.holding([by_text[text] for text in sorted(by_text)])._replace(is_set=True)


def _flatten(call: Traced, elements: Traced) -> Traced:
    flat: list[Traced] = []
    for element in _elements(elements):
        if not is_text(element.value):
            _checked(element, list, dict, bool, int, float)
        flat += _elements(_flatten(call, element)) if type(element.value) is list else [element]
    return call.holding(flat)


def _compact(call: Traced, elements: Traced) -> Traced | None:
    kept = [element for element in _elements(elements) if element.value not in (None, "")]
    return call.holding(kept) if all(is_text(element.value) for element in kept) else None


def _concat(call: Traced, *lists: Traced) -> Traced | None:
    if not lists or any(elements.is_set for elements in lists):
        return None
    return call.holding([element for elements in lists for element in _elements(elements)])


def _merge(call: Traced, *mappings: Traced) -> Traced:
    return call.holding({key: mapping.member(key) for mapping in mappings for key in _checked(mapping, dict)})


def _split(call: Traced, separator: Traced, text: Traced) -> Traced | None:
    return call.holding(split(text, re.escape(separator.value))) if _checked(separator, str) else None


def _trimspace(_: Traced, text: Traced) -> Traced:
    if type(text.value) is not Expression:
        return text._replace(value=_checked(text, str).strip(_SPACES), encodes=None)
    first, *middle, last = text.value.parts
    return text._replace(value=Expression(first.lstrip(_SPACES), *middle, last.rstrip(_SPACES)), encodes=None)


def _jsonencode(call: Traced, argument: Traced) -> Traced:
    return call._replace(value=json_text(argument.value) or call.value, encodes=argument)


def _manifests(call: Traced, text: Traced) -> Traced:
    documents = [decode(piece, decoders.manifest_decode) for piece in split(text, _BETWEEN_DOCUMENTS)]
    return call.holding([document for document in documents if document.value])


# Each takes the place of the call, and then its arguments.
FUNCTIONS: dict[str, Callable[..., Traced | None]] = {
    "base64encode": lambda call, text: call.here(base64_of(_checked(text, str))),
    "compact": _compact,
    "concat": _concat,
    "flatten": _flatten,
    "jsondecode": lambda _, text: decode(text, decoders.jsondecode),
    "jsonencode": _jsonencode,
    "length": lambda call, value: call.here(len(value.value)) if value.is_collection else None,
    "merge": _merge,
    "provider::kubernetes::manifest_decode": lambda call, text: _only(*_elements(_manifests(call, text))),
    "provider::kubernetes::manifest_decode_multi": _manifests,
    "sensitive": lambda _, argument: argument,
    "split": _split,
    "toset": _toset,
    "trimspace": _trimspace,
    "yamldecode": lambda _, text: decode(text, decoders.yamldecode),
    # Its exact text is Terraform's own, so only what it is made of is known.
    "yamlencode": lambda call, value: call._replace(encodes=value),
}
