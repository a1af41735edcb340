"""What Terraform and its providers make of YAML and JSON. A value that we cannot be sure of is an Expression.

Each function raises Unreadable if Terraform would fail.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ruamel.yaml.events import ScalarEvent

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.values import Path, same
from manifest2hcl.hcl.literals import exact_number
from manifest2hcl.read import scalars
from manifest2hcl.read.json_values import read_json
from manifest2hcl.read.parsed import Unreadable
from manifest2hcl.read.yaml_events import NextEvent, parse
from manifest2hcl.read.yaml_values import ValueReader, read_yaml

_UNSURE = Expression.of("decoded")
_PLAIN_TAGS = ("str", "map", "seq")
_CONVERTING_TAGS = ("int", "float", "bool", "null", "binary", "timestamp", "merge")


class Decoded(NamedTuple):
    value: Any
    # Where kubectl would read a number or a date differently.
    misread: tuple[Path, ...] = ()


def yamldecode(text: str) -> Decoded:
    documents = parse(text, lambda next_event: _YamlDecode(next_event, text).documents())
    if len(documents) != 1:
        problem = "takes one document, and a second one starts here" if documents else "finds no document"
        raise _refusal(problem, documents[1][0] if documents else 0)
    _, _, value, remarks = documents[0]
    if all(remark[0] != rules.AMBIGUOUS_SCALAR.id for remark in remarks):
        return Decoded(value)
    return Decoded(value, tuple(_differences(value, read_yaml(text)[0][2], ())))


def jsondecode(text: str) -> Decoded:
    documents = read_json(text)
    # Terraform refuses some repeated keys and not others.
    if len(documents) != 1 or documents[0][3] or "\ufeff" in text:
        return Decoded(_UNSURE)
    return Decoded(json.loads(text, parse_int=_number, parse_float=_number))


def yaml_body(text: str) -> Decoded:
    """kubectl_manifest takes the first document."""
    documents = parse(text, lambda next_event: _ProviderDecode(next_event, text).documents())
    return Decoded(next((value for _, _, value, _ in documents if value is not None), None))


def manifest_decode(text: str) -> Decoded:
    """Of one document. The provider's functions pass every number through a float."""
    return Decoded(_without_long_numbers(yaml_body(text).value))


def _without_long_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_long_numbers(member) for key, member in value.items()}
    if isinstance(value, list):
        return list(map(_without_long_numbers, value))
    return _UNSURE if isinstance(value, int | float) and abs(value) > 2**53 else value


class _ProviderDecode(ValueReader):
    """Like kubectl, but no line break is added to a block scalar that ends the text."""

    def __init__(self, next_event: NextEvent, text: str) -> None:
        super().__init__(self.next_checked)
        self.next_unchecked = next_event
        self.text = text

    def next_checked(self) -> Any:
        event = self.next_unchecked()
        if type(event) is ScalarEvent and event.style in ("|", ">") and event.end_mark.index > len(self.text):
            is_last_line_text = self.text.rpartition("\n")[2].strip()
            event.value = event.value.removesuffix("\n") if is_last_line_text else _UNSURE
        return event


class _YamlDecode(_ProviderDecode):
    def next_checked(self) -> Any:
        event = super().next_checked()
        if getattr(event, "ctag", None) is None:
            return event
        name = event.tag.removeprefix(scalars.STANDARD_TAG)
        if name in _CONVERTING_TAGS:
            event.value, event.ctag, event.style = _UNSURE, None, "'"
        elif name not in _PLAIN_TAGS:
            raise _refusal("knows no such tag", event.start_mark.index)
        return event

    def scalar(self, event: Any) -> Any:
        value, text = super().scalar(event), event.value
        if event.style or event.ctag or text[:1] not in scalars.NUMBER_STARTS:
            return value
        if re.fullmatch(scalars.DECIMAL, text):
            return _number(text)
        if scalars.is_portable(text, value):
            return _UNSURE if type(value) is float else value
        if date := re.fullmatch(r"(\d{4})-(0?[1-9]|1[0-2])-(0?[1-9]|1\d|2[0-8])", text):
            return "{:04}-{:02}-{:02}T00:00:00Z".format(*map(int, date.groups()))
        return _UNSURE if type(value) is str else text

    def key(self, event: Any) -> Any:
        key = super().key(event)
        if type(event) is not ScalarEvent or not isinstance(key, str):
            return key
        if key == "<<":  # It merges even in quotes.
            return _UNSURE
        if event.style or key in ("true", "false"):
            return key
        value = self.scalar(event)
        return _UNSURE if type(value) is float else value if isinstance(value, str) else str(value)

    def merge(self, mapping: dict[str, Any], origins: dict[str, str | None], event: Any, merged: Any) -> None:
        if isinstance(merged, list):
            raise _refusal("cannot merge a list of mappings", event.start_mark.index)
        super().merge(mapping, origins, event, merged)


def _refusal(problem: str, offset: int) -> Unreadable:
    return Unreadable(f"yamldecode {problem}", offset, rules.UNDECODABLE_FILE)


def _number(text: str) -> Any:
    number = exact_number(text)
    return _UNSURE if number is None else number


def _differences(ours: Any, kubectls: Any, path: Path) -> Iterator[Path]:
    if isinstance(ours, dict) and isinstance(kubectls, dict):
        for key in ours:
            yield from _differences(ours[key], kubectls.get(key, ours[key]), (*path, key))
    elif isinstance(ours, list) and isinstance(kubectls, list):
        for index, (element, theirs) in enumerate(zip(ours, kubectls, strict=False)):
            yield from _differences(element, theirs, (*path, index))
    elif not same(ours, kubectls) and "\n" not in str(kubectls) and (ours is not _UNSURE or type(kubectls) is str):
        yield path
