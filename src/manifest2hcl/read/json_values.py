"""JSON, one value or many in a row. A YAML parser is no substitute: it refuses surrogate pairs, for one."""

import json
import re
import sys
from typing import Any

from manifest2hcl.core import limits
from manifest2hcl.core.model import Node
from manifest2hcl.read.parsed import Parsed, Remark, Unreadable, repeated_key, too_deep
from manifest2hcl.read.scalars import json_number

_GAP = r"[\s\ufeff]*"
_TOKEN = r'[\s,:]*("[^"\\]*(?:\\.[^"\\]*)*"|[][{}]|[^\s,\]}]+)'


def read_json(text: str) -> list[Parsed]:
    repeats = 0

    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        nonlocal repeats
        members = dict(pairs)
        repeats += len(pairs) - len(members)
        return members

    decoder = json.JSONDecoder(
        object_pairs_hook=mapping, parse_float=_number, parse_int=_number, parse_constant=_number
    )
    found: list[Parsed] = []
    end = 0
    while (gap := re.compile(_GAP).match(text, end)) and (start := gap.end()) < len(text):
        repeats = 0
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise Unreadable(f"broken JSON: {error.msg.removesuffix(' at')}", error.pos) from None
        except RecursionError:
            raise too_deep(start) from None
        except ValueError as error:
            raise Unreadable(str(error), start) from None
        _check(value, text[start:end], start)
        remarks: list[Remark] = []
        if repeats:
            outline_json(text, range(start, end), remarks)
        found.append((start, end, value, remarks))
    return found


def outline_json(text: str, span: range, remarks: list[Remark] | None = None) -> Node:
    tokens = re.compile(_TOKEN).finditer(text, span.start, span.stop)

    def build(token: re.Match[str], at_top: bool = False) -> Node:
        node = Node(*token.span(1))
        if token[1] not in "{[":
            if token[1][0] == '"':
                node.value = sys.intern(json.loads(token[1]) if "\\" in token[1] else token[1][1:-1])
            else:
                node.value, node.spelling = json.loads(token[1], parse_float=_number, parse_int=_number), token[1]
            return node
        node.bracketed, node.value = True, {} if token[1] == "{" else []
        while (token := next(tokens))[1] not in "]}":
            if isinstance(node.value, list):
                node.value.append(build(token))
                continue
            key, member = build(token), build(next(tokens))
            member.key, member.lead = key, key.start
            if remarks is not None and (old := node.value.get(key.value)):
                spellings = text[old.start : old.end], text[member.start : member.end]
                remarks.extend(repeated_key(key.value, *spellings, at_top, key.start, key.end))
            node.value[key.value] = member
        node.end = token.end()
        return node

    return build(next(tokens), at_top=True)


def _number(text: str) -> int | float:
    return json_number(int(text) if len(text) < 21 and text.lstrip("-").isdigit() else float(text))


def _check(value: Any, text: str, start: int) -> None:
    level = [value]
    for _ in range(limits.MAX_DEPTH + 1):
        containers = [item.values() if type(item) is dict else item for item in level if type(item) in (dict, list)]
        if not containers:
            break
        level = [item for container in containers for item in container]
    else:
        raise too_deep(start)
    if "\\ud" in text or "\\uD" in text:
        try:
            json.dumps(value, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise Unreadable("a string holds half of a surrogate pair, which is not text", start) from None
