"""Compare what a document says with what it should say, and splice in the difference."""

from typing import Any

from manifest2hcl.core.model import Node
from manifest2hcl.core.values import same
from manifest2hcl.edit.members import Addition, change_members
from manifest2hcl.edit.spelling import replacement
from manifest2hcl.edit.splices import CannotEdit, Text
from manifest2hcl.read import scalars

_GONE = object()


class Differ:
    def __init__(self, text: Text, respell: bool) -> None:
        self.text = text
        # Whether to rewrite the scalars that yamldecode would misread.
        self.respell = respell
        # What each anchor stands for after the edit.
        self.anchored: dict[Node, Any] = {}

    def visit(self, node: Node, wanted: Any) -> None:
        if node.anchor:
            self.anchored[node] = wanted
        if isinstance(node.value, dict) and isinstance(wanted, dict):
            self._mapping(node, wanted)
        elif isinstance(node.value, list) and isinstance(wanted, list):
            self._list(node, wanted)
        elif not same(self._value(node) if node.alias_of else node.value, wanted) or self._is_ambiguous(node):
            comments = self.text.comments(node.start, node.end, node)
            if len(comments) > 1 or (comments and isinstance(node.value, dict | list)):
                raise CannotEdit("a comment is in the way")
            self.text.splice(node.start, node.end, " ".join([replacement(self.text, node, wanted), *comments]))

    def _mapping(self, node: Node, wanted: dict[str, Any]) -> None:
        own: dict[str, Node] = {key: node.value[key] for key in node.value if node.child(key) is node.value[key]}
        for key, member in sorted(own.items(), key=lambda entry: entry[1].lead):
            if key in wanted:
                self.visit(member, wanted[key])
        removed = [member for key, member in node.value.items() if key not in wanted]
        merged = [self._value(merge) for merge in node.merges]
        inherited = {key: value for part in reversed(merged) if part is not _GONE for key, value in part.items()}
        # A merge cannot leave a key out, so then its keys are written out instead.
        if any(part is _GONE for part in merged) or not inherited.keys() <= wanted.keys():
            removed, inherited = [*removed, *node.merges], {}
        added, previous = [], None
        for key, value in wanted.items():
            if key in own:
                previous = own[key]
            elif not same(inherited.get(key, _GONE), value):
                # An override counts only behind the merge.
                added.append(Addition(key, value, None if node.merges else previous))
        if removed or added:
            change_members(self.text, node, removed, added)

    def _list(self, node: Node, wanted: list[Any]) -> None:
        """Elements are matched in order. While there are too many, one that is unlike the next wanted one is gone."""
        surplus = len(node.value) - len(wanted)
        removed: list[Node] = []
        remaining = iter(wanted)
        upcoming = next(remaining, _GONE)
        for element in node.value:
            if len(removed) < surplus and not _resembles(self._value(element), upcoming):
                removed.append(element)
            else:
                self.visit(element, upcoming)
                upcoming = next(remaining, _GONE)
        added = [Addition(0, value, None) for value in wanted[len(node.value) :]]
        if removed or added:
            change_members(self.text, node, removed, added)

    def _value(self, node: Node) -> Any:
        """What the node reads as, given the edits so far."""
        if node.alias_of:
            if node.alias_of in self.anchored:
                return self.anchored[node.alias_of]
            # An anchor that the walk has not met sits in a merge, or in something that is being removed.
            is_inline = node.start <= node.alias_of.start < node.end
            if is_inline and node.alias_of.anchor:
                self.anchored[node.alias_of] = self._value(node.alias_of)
            return self._value(node.alias_of) if is_inline else _GONE
        if isinstance(node.value, dict):
            return {key: self._value(member) for key, member in node.value.items()}
        return [self._value(element) for element in node.value] if isinstance(node.value, list) else node.value

    def _is_ambiguous(self, node: Node) -> bool:
        if not self.respell or self.text.syntax != "yaml" or not node.spelling:
            return False
        return node.spelling[0] in scalars.NUMBER_STARTS and not scalars.is_portable(node.spelling, node.value)


def _resembles(written: Any, wanted: Any) -> bool:
    if isinstance(written, dict) and isinstance(wanted, dict):
        return bool(written.get("name") == wanted.get("name"))
    return written is not None and wanted is not _GONE and (type(written) is not str or written == wanted)
