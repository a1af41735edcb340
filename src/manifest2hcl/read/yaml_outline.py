"""Where each value of one YAML document is. The document has been read before, so it is sound."""

import re
from typing import Any

from ruamel.yaml.events import AliasEvent, CollectionEndEvent, MappingStartEvent, ScalarEvent

from manifest2hcl.core.model import Node
from manifest2hcl.read.yaml_events import NextEvent, parse
from manifest2hcl.read.yaml_values import is_merge, key_of, value_of

_COLON = re.compile(r"[ \t]*:(?=[ \t]*[#\r\n])")
_TO_DASH = re.compile(r"(?:\s|#.*|[&!]\S*)*")


def outline_yaml(text: str, span: range) -> Node:
    # A document that is indented as a whole starts behind the indentation of its first line.
    line_start = text.rfind("\n", 0, span.start) + 1
    if not text[line_start : span.start].strip(" "):
        span = range(line_start, span.stop)
    return parse(text[span.start : span.stop], lambda next_event: _Outliner(text, span, next_event).root())


class _Outliner:
    def __init__(self, text: str, span: range, next_event: NextEvent) -> None:
        self.text = text
        self.base = span.start
        self.next_event = next_event
        self.anchors: dict[str, Node] = {}

    def root(self) -> Node:
        self.next_event()
        return self.node(self.next_event())

    def node(self, event: Any, *, is_key: bool = False) -> Node:
        node = Node(self.base + event.start_mark.index, min(self.base + event.end_mark.index, len(self.text)))
        if type(event) is AliasEvent:
            node.alias_of = self.anchors[event.anchor]
            return node
        if event.anchor:
            node.anchor = event.anchor
            self.anchors[event.anchor] = node
        if type(event) is ScalarEvent:
            node.value = key_of(event) if is_key else value_of(event)
            node.spelling = None if event.style else event.value
            if event.style in ("|", ">"):
                node.end = node.start + len(self.text[node.start : node.end].rstrip("\r\n"))
            return node
        node.bracketed = bool(event.flow_style)
        closing = self.mapping(node) if type(event) is MappingStartEvent else self.sequence(node)
        if node.bracketed:
            node.end = self.base + closing.end_mark.index
        return node

    def sequence(self, node: Node) -> Any:
        node.value, node.end = [], node.start
        while not isinstance(event := self.next_event(), CollectionEndEvent):
            element = self.node(event)
            if not node.bracketed and (gap := _TO_DASH.match(self.text, node.end, element.start)):
                element.lead = gap.end()
            node.value.append(element)
            node.end = element.end
        return event

    def mapping(self, node: Node) -> Any:
        node.value = {}
        while not isinstance(event := self.next_event(), CollectionEndEvent):
            key = self.node(event, is_key=True)
            member = self.node(self.next_event())
            if member.start == member.end and (colon := _COLON.match(self.text, key.end, member.end)):
                member.start = member.end = colon.end()  # The parser in Python puts an absent value at the next key.
            member.key, member.lead, node.end = key, key.start, member.end
            if type(event) is ScalarEvent and is_merge(event):
                for merged in member.target.value if isinstance(member.target.value, list) else [member]:
                    stand_in = Node(member.start, member.end)
                    stand_in.key, stand_in.lead, stand_in.alias_of = key, key.start, merged.target
                    node.merges += (stand_in,)
            else:
                node.value[key.target.value] = member
        return event
