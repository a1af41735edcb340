"""Build values from YAML events. This is the hot loop of every command."""

from typing import Any

from ruamel.yaml.events import (
    AliasEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
    StreamEndEvent,
)

from manifest2hcl.core import limits, rules
from manifest2hcl.core.findings import Rule
from manifest2hcl.read import scalars
from manifest2hcl.read.parsed import Parsed, Remark, Unreadable, repeated_key, too_deep
from manifest2hcl.read.yaml_events import NextEvent, parse

_OPEN = object()
_MERGE = object()


def read_yaml(text: str, alias_budget: int = limits.MAX_ALIAS_COST) -> list[Parsed]:
    return parse(text, lambda next_event: ValueReader(next_event, alias_budget).documents())


def is_merge(event: Any) -> bool:
    return bool(event.value == "<<" and (event.implicit[0] or event.tag == f"{scalars.STANDARD_TAG}merge"))


def key_of(event: Any) -> str:
    if event.ctag is None:
        return event.value if event.style else scalars.key(event.value)
    value = scalars.tagged(event.tag, event.value)
    return value if isinstance(value, str) else scalars.key(event.value)


def value_of(event: Any) -> Any:
    if event.ctag is None:
        return event.value if event.style else scalars.plain(event.value)
    return scalars.tagged(event.tag, event.value)


class ValueReader:
    def __init__(self, next_event: NextEvent, alias_budget: int = limits.MAX_ALIAS_COST) -> None:
        self.next_event = next_event
        self.alias_budget = alias_budget
        self.anchors: dict[str, Any] = {}
        self.remarks: list[Remark] = []
        # Scalars known to be text however they are quoted. Sharing one copy of each also saves memory.
        self.texts: dict[str, str] = {}
        self.quoted_texts: dict[str, str] = {}

    def documents(self) -> list[Parsed]:
        found = []
        while type(opening := self.next_event()) is not StreamEndEvent:
            # kubectl splits a stream before it parses, so anchors do not reach the next document.
            self.anchors, self.remarks = {}, []
            value = self.value(self.next_event(), 0)
            found.append((opening.start_mark.index, self.next_event().end_mark.index, value, self.remarks))
        return found

    def value(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is AliasEvent:
            return self.copy(self.anchored(event), depth, event)
        if event.anchor:
            self.anchors[event.anchor] = _OPEN
        if kind is ScalarEvent:
            value = self.scalar(event)
        elif depth >= limits.MAX_DEPTH:
            raise too_deep(event.start_mark.index)
        else:
            value = self.mapping(depth + 1) if kind is MappingStartEvent else self.sequence(depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = value
        return value

    def sequence(self, depth: int) -> list[Any]:
        elements = []
        while type(event := self.next_event()) is not SequenceEndEvent:
            elements.append(self.value(event, depth))
        return elements

    def mapping(self, depth: int) -> dict[str, Any]:
        next_event, known_text = self.next_event, self.texts.get
        mapping: dict[str, Any] = {}
        # For keys that were merged in (None) or respelled.
        origins: dict[str, str | None] = {}
        while type(key_event := next_event()) is not MappingEndEvent:
            key: Any = known_text(key_event.value) if type(key_event) is ScalarEvent else None
            if key is None or key_event.anchor or key_event.ctag:
                key = self.key(key_event)
                if key is _MERGE:
                    self.merge(mapping, origins, key_event, self.value(next_event(), depth))
                    continue
                if type(key_event) is ScalarEvent and key != key_event.value and key not in mapping:
                    origins[key] = key_event.value

            event = next_event()
            if type(event) is ScalarEvent:
                value: Any = known_text(event.value)
                if value is None or event.anchor or event.ctag:
                    value = self.value(event, depth) if event.anchor else self.scalar(event)
            elif type(event) is MappingStartEvent and not event.anchor and depth < limits.MAX_DEPTH:
                value = self.mapping(depth + 1)
            else:
                value = self.value(event, depth)

            if key in mapping:
                self.repeat(key, key_event, origins.pop(key, key), mapping[key], value, depth)
            mapping[key] = value
        return mapping

    def scalar(self, event: Any) -> Any:
        text = event.value
        if event.ctag is None:
            if event.style:
                return self.quoted_texts.setdefault(text, text)
            if text not in scalars.WORDS and text[0] not in scalars.NUMBER_STARTS and text != "<<":
                self.texts[text] = text
                return text
        elif not event.tag.startswith(scalars.STANDARD_TAG):
            self.remark(rules.IGNORED_TAG, "the word that starts with ! is dropped from this value", event)
        try:
            value = value_of(event)
        except ValueError as error:
            raise Unreadable(str(error), event.start_mark.index) from None
        if text[:1] in scalars.NUMBER_STARTS and event.ctag is None and not scalars.is_portable(text, value):
            self.remark(rules.AMBIGUOUS_SCALAR, "yamldecode reads this value differently from kubectl", event)
        return value

    def key(self, event: Any) -> Any:
        if type(event) is AliasEvent and isinstance(aliased := self.anchored(event), str):
            return self.copy(aliased, 0, event)
        if type(event) is not ScalarEvent:
            raise Unreadable("a key must be text", event.start_mark.index)
        if is_merge(event):
            return _MERGE
        try:
            key = key_of(event)
        except ValueError as error:
            raise Unreadable(str(error), event.start_mark.index) from None
        if key != event.value:
            self.remark(rules.NON_TEXT_KEY, f'Kubernetes reads the key {event.value} as "{key}"', event)
        elif event.anchor or not (event.style or key in scalars.WORDS):
            self.value(event, 0)
        return key

    def repeat(self, key: str, event: Any, earlier: str | None, old: Any, new: Any, depth: int) -> None:
        spelling = getattr(event, "value", key)
        if earlier == spelling:
            self.remarks += repeated_key(key, old, new, depth == 1, event.start_mark.index, event.end_mark.index)
        elif earlier is not None:
            message = f'Kubernetes reads both {earlier} and {spelling} as the key "{key}"'
            self.remark(rules.COLLIDING_KEYS, message, event)

    def merge(self, mapping: dict[str, Any], origins: dict[str, str | None], event: Any, merged: Any) -> None:
        """go-yaml merges where `<<` stands, so it overrides the keys above it. The YAML spec would not."""
        for members in reversed(merged) if isinstance(merged, list) else [merged]:
            if not isinstance(members, dict):
                raise Unreadable("<< needs a mapping or a list of mappings", event.start_mark.index)
            for key in members:
                if key in mapping and origins.get(key, key) is not None and mapping[key] != members[key]:
                    self.remark(rules.REPEATED_KEY, f'this merge overrides the key "{key}" above it', event)
                origins[key] = None
            mapping.update(members)

    def anchored(self, event: Any) -> Any:
        # The name stays out of these messages: an unquoted password may start with a `*`.
        if event.anchor not in self.anchors:
            raise Unreadable("this alias has no anchor; if it is text, put it in quotes", event.start_mark.index)
        if self.anchors[event.anchor] is _OPEN:
            raise Unreadable("this alias is recursive: it is inside its own anchor", event.start_mark.index)
        return self.anchors[event.anchor]

    def copy(self, value: Any, depth: int, event: Any) -> Any:
        """Each alias gets its own copy, so that an edit changes one place."""
        size = len(value) if isinstance(value, str) else sum(map(len, value)) if isinstance(value, dict) else 0
        self.alias_budget -= limits.ALIAS_VALUE_COST + size
        if self.alias_budget < 0:
            message = f"aliases expand past the limit of {limits.MAX_ALIAS_COST:,} characters"
            raise Unreadable(message, event.start_mark.index, rules.OVER_LIMIT)
        if not isinstance(value, dict | list):
            return value
        if depth >= limits.MAX_DEPTH:
            raise too_deep(event.start_mark.index)
        if isinstance(value, list):
            return [self.copy(element, depth + 1, event) for element in value]
        return {key: self.copy(member, depth + 1, event) for key, member in value.items()}

    def remark(self, rule: Rule, message: str, event: Any) -> None:
        self.remarks.append((rule.id, message, event.start_mark.index, event.end_mark.index))
