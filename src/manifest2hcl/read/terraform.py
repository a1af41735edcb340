"""Read the kubernetes_manifest resources of a Terraform file. Whatever is not a literal becomes an Expression."""

import math
import re
from typing import Any

import hcl2
from lark import Token, Tree
from lark.exceptions import LarkError

from manifest2hcl.core import limits, rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Document, Node, Source
from manifest2hcl.hcl.literals import read_heredoc, read_quoted
from manifest2hcl.read.parsed import Reading, Unreadable, remark_finding, too_deep
from manifest2hcl.read.scalars import json_number

_ADVICE = "Run terraform fmt on it. If that passes, put any ${...} here on one line, or exclude the file."
_KEYWORDS = {"true": True, "false": False, "null": None}


def read_terraform(source: Source) -> Reading:
    """Each document is the attributes of one resource."""
    if len(source.text) > limits.MAX_TERRAFORM_BYTES:
        message = f"the file is larger than the limit of {limits.MAX_TERRAFORM_BYTES >> 20} MiB for Terraform files"
        return Reading(source, [], Finding(rules.OVER_LIMIT, message, at=Place(source)))
    try:
        # The parser would take long to get to the end of it.
        if tower := re.search(rf'(?:[\[{{(]\s*(?:"?\w+"?\s*=\s*)?){{{2 * limits.MAX_DEPTH}}}', source.text):
            raise too_deep(tower.start())
        blocks = _parts(hcl2.parses_to_tree(_parsable(source.text)).children[0], "block")
        return Reading(source, [(_document(source, block), []) for block in blocks if _is_manifest(source, block)])
    except LarkError as error:
        offset = min(max(getattr(error, "pos_in_stream", None) or 0, 0), len(source.text))
        return Reading(
            source,
            [],
            Finding(rules.INVALID_SYNTAX, "this cannot be parsed as HCL", at=Place(source, offset), advice=_ADVICE),
        )
    except Unreadable as error:
        return Reading(source, [], remark_finding(source, 0, error.remark))


def _parsable(text: str) -> str:
    """python-hcl2 refuses non-ASCII names, and reads an escaped `$${` up to the next `}`, even past its string.

    Values are cut from the real text, so the parser can be given harmless stand-ins of the same length.
    """
    return re.sub(r"[^\0-\x7f]|\$\$\{|%%\{", lambda found: "_" * len(found[0]), text)


def _parts(tree: Any, *names: str) -> list[Any]:
    """The subtrees with these names; with none given, all but line breaks and comments."""
    trees = [child for child in tree.children if isinstance(child, Tree)]
    return [child for child in trees if (child.data in names if names else child.data != "new_line_or_comment")]


def _is_manifest(source: Source, block: Any) -> bool:
    header = [source.text[part.meta.start_pos : part.meta.end_pos].strip('"') for part in _parts(block)[:-1]]
    return header[:2] == ["resource", "kubernetes_manifest"]


def _document(source: Source, block: Any) -> Document:
    root = Node(block.meta.start_pos, block.meta.end_pos)
    root.bracketed = True
    root.value = _members(source.text, _parts(_parts(block, "body")[0], "attribute"), 0)
    return Document(source, "hcl", range(root.start, root.end), _value(root), lambda _: root)


def _members(text: str, pairs: list[Any], depth: int) -> dict[str, Node]:
    members = {}
    for pair in pairs:
        name, value = _parts(pair)
        key, member = _node(text, name, depth), _node(text, value, depth)
        spelling = text[key.start : key.end]
        if re.fullmatch(r"[\w-]+", spelling) or not isinstance(key.value, str):
            key.value = spelling
        member.key, member.lead = key, key.start
        members[key.value] = member
    return members


def _node(text: str, tree: Any, depth: int) -> Node:
    start = tree.meta.start_pos
    source = text[start : tree.meta.end_pos].rstrip()
    node = Node(start, start + len(source))
    while tree.data in ("expr_term", "object_elem_key") and not isinstance(tree.children[0], Token):
        tree = tree.children[0]
    if tree.data not in ("object", "tuple"):
        node.value = _scalar(tree, source)
        node.spelling = None if isinstance(node.value, str) else source
    elif depth >= limits.MAX_DEPTH:
        raise too_deep(start)
    elif tree.data == "tuple":
        node.bracketed, node.value = True, [_node(text, element, depth + 1) for element in _parts(tree)]
    else:
        node.bracketed, node.value = True, _members(text, _parts(tree), depth + 1)
    return node


def _scalar(tree: Any, source: str) -> Any:
    if source in _KEYWORDS:
        return _KEYWORDS[source]
    if re.fullmatch(r"-?\d{1,99}(?:\.\d+)?(?:[eE][-+]?\d+)?", source, re.ASCII) and math.isfinite(float(source)):
        return json_number(int(source) if source.lstrip("-").isdigit() else float(source))
    literal = None
    if tree.data == "string":
        literal = read_quoted(source)
    elif tree.data.startswith("heredoc_template"):
        literal = read_heredoc(source)
    elif chomped := re.fullmatch(r"(?s)chomp\(\s*(<<-?(\w+)\r?\n.*?\n[ \t]*\2)\s*\n\s*\)", source):
        literal = read_heredoc(chomped[1])
        literal = literal and literal.rstrip("\r\n")
    return Expression.of(source) if literal is None else literal


def _value(node: Node) -> Any:
    if isinstance(node.value, dict):
        return {name: _value(member) for name, member in node.value.items()}
    return [_value(element) for element in node.value] if isinstance(node.value, list) else node.value
