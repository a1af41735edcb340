"""Remove and add the members of one mapping or list."""

import re
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from manifest2hcl.core.model import Node
from manifest2hcl.edit.spelling import bracketed_member
from manifest2hcl.edit.splices import CannotEdit, Text
from manifest2hcl.emit.yaml import write_yaml


class Addition(NamedTuple):
    step: str | int
    value: Any
    # A member that stays. With None, the addition goes last.
    after: Node | None


def change_members(text: Text, node: Node, removed: Collection[Node], added: Sequence[Addition]) -> None:
    # Several merges share one `<<` entry.
    members = list({member.lead: member for member in node.children()}.values())
    (_change_bracketed if node.bracketed else _change_indented)(text, node, members, removed, added)


def _change_indented(
    text: Text, node: Node, members: list[Node], removed: Collection[Node], added: Sequence[Addition]
) -> None:
    first = members[0]
    survivor = next((member for member in members if member not in removed), None)
    empty = "" if survivor or added else "{}" if isinstance(node.value, dict) else "[]"
    handled: list[Node] = []
    if first in removed and not text.starts_line(first.lead):
        # It shares its line with a dash, so whatever stays moves up to that dash.
        if survivor and "#" not in text.text[first.lead : survivor.lead]:
            text.splice(first.lead, survivor.lead)
            handled = members[: members.index(survivor)]
        else:
            stop, handled = text.next_line(first.end), [first]
            comments = f"\n{text.margin(first.lead)}".join(text.comments(first.lead, stop, first))
            text.splice(first.lead - 1, stop, "".join(f" {part}" for part in (empty, comments) if part) + "\n")
    elif empty:
        indicator = re.compile(r"\s*[-:](?:[ \t]+[&!]\S*)*").match(text.text, node.key.end if node.key else node.lead)
        if not indicator:
            raise CannotEdit("a value would be left empty")
        text.splice(indicator.end(), indicator.end(), f" {empty}")
    above = None
    for member in members:
        if member not in removed:
            above = member
        elif member not in handled:
            text.remove_lines(member, member.end, above)
    for step, value, after in added:
        position = text.next_line((after or members[-1]).end)
        lines = write_yaml([value] if isinstance(step, int) else {step: value}, text.margin(first.lead))
        text.splice(position, position, lines)


def _change_bracketed(
    text: Text, node: Node, members: list[Node], removed: Collection[Node], added: Sequence[Addition]
) -> None:
    survivors = [member for member in members if member not in removed]
    if not survivors and not text.comments(node.start, node.end, node):
        opening = re.compile(r"[^[{]*.").match(text.text, node.start)
        written = (bracketed_member(text, None, step, value, None) for step, value, _ in added)
        text.splice(opening.end() if opening else node.start, node.end - 1, ", ".join(written))
        return
    if added and not survivors:
        raise CannotEdit("a comment is in the way")
    for is_removed, group in groupby(members, key=removed.__contains__):
        run = list(group)
        if is_removed:
            is_tail = bool(survivors) and run[-1] is members[-1]
            _remove_run(text, run, survivors[-1] if is_tail else None)
    for step, value, after in added:
        _add(text, after or survivors[-1], step, value, is_last=(after or survivors[-1]) is survivors[-1])


def _comma_end(text: Text, member: Node) -> int:
    comma = re.compile(r"\s*,").match(text.text, member.end)
    return comma.end() if comma else member.end


def _owns_lines(text: Text, member: Node) -> bool:
    return text.starts_line(member.lead) and text.ends_line(_comma_end(text, member))


def _remove_run(text: Text, run: list[Node], new_last: Node | None) -> None:
    loses_comma = new_last is not None and _comma_end(text, run[-1]) == run[-1].end
    if all(_owns_lines(text, member) for member in run):
        for member in run:
            text.remove_lines(member, _comma_end(text, member))
        if new_last and loses_comma and (comma_end := _comma_end(text, new_last)) > new_last.end:
            text.splice(comma_end - 1, comma_end)
        return
    start, end = run[0].lead, _comma_end(text, run[-1])
    if new_last and loses_comma:
        start = new_last.end
    elif gap := re.compile(r"[ \t]*").match(text.text, end):
        end = gap.end()
    holder = Node(start, end, run)
    if text.comments(start, end, holder):
        raise CannotEdit("a comment is in the way")
    text.splice(start, end)


def _add(text: Text, after: Node, step: str | int, value: Any, *, is_last: bool) -> None:
    if not _owns_lines(text, after):
        text.splice(after.end, after.end, ", " + bracketed_member(text, after, step, value, None))
        return
    margin = text.margin(after.lead)
    written = bracketed_member(text, after, step, value, margin)
    comma_end = _comma_end(text, after)
    if text.syntax == "json" or (is_last and comma_end == after.end and (text.syntax == "yaml" or not after.key)):
        text.splice(after.end, after.end, f",\n{margin}{written}")
    else:
        position = text.next_line(comma_end)
        text.splice(position, position, f"{margin}{written}{',' * (comma_end > after.end)}\n")
