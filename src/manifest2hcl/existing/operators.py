"""Indexes, conditionals, comparisons and `for`, over python-hcl2's tree of a skeleton."""

import operator
import os
from collections.abc import Callable
from typing import Any

from manifest2hcl.core.expressions import expressions_in
from manifest2hcl.existing.functions import as_text
from manifest2hcl.existing.traced import Guessing, Scope, Traced
from manifest2hcl.hcl import grammar

_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "&&": operator.and_,
    "||": operator.or_,
    ">": operator.gt,
    "<": operator.lt,
}


def member_of(holder: Traced, step: Any) -> Traced | None:
    if isinstance(holder.value, list) and type(step) is int and 0 <= step < len(holder.value):
        return holder.member(step)
    key = as_text(step)
    return holder.member(key) if key and isinstance(holder.value, dict) and key in holder.value else None


def _may_lead_to_objects(branch: Traced) -> bool:
    """A single field of an object is not guessed: it might not go with the guess for another."""
    if branch.stretch or branch.encodes:
        return True
    if type(branch.value) is str:
        return os.path.isabs(branch.value)
    return isinstance(branch.value, dict | list) and bool(branch.value)


class Combination:
    """`argument` follows one of the skeleton's arguments."""

    def __init__(self, whole: Traced, argument: Callable[[int, Scope], Traced], guessing: Guessing) -> None:
        self.whole = whole
        self.argument = argument
        self.guessing = guessing

    def result(self, skeleton: str, scope: Scope) -> Traced:
        tree = grammar.tree_of(skeleton)
        return self._value(tree, scope) if tree else self.whole

    def _value(self, tree: Any, scope: Scope) -> Traced:
        parts = grammar.subtrees(tree)
        match tree.data:
            case "identifier":
                return self.argument(int(tree.children[0][1:]), scope)
            case "expr_term":
                return self._value(parts[0], scope)
            case "get_attr_expr_term" | "index_expr_term":
                return member_of(self._value(parts[0], scope), self._step(parts[1], scope)) or self.whole
            case "conditional":
                return self._conditional(parts[0], parts[1:], scope)
            case "unary_op" if tree.children[0] == "!":
                operand = self._value(parts[0], scope).value
                return self.whole.here(not operand) if type(operand) is bool else self.whole
            case "binary_op":
                return self._binary(parts[0], parts[1], scope)
            case "for_tuple_expr" | "for_object_expr" if "..." not in tree.children:
                return self._loop(parts, scope, is_mapping=tree.data == "for_object_expr")
        return self.whole

    def _conditional(self, condition: Any, branches: list[Any], scope: Scope) -> Traced:
        holds = self._value(condition, scope).value
        if type(holds) is bool:
            return self._value(branches[0 if holds else 1], scope)
        if self.guessing < Guessing.BRANCHES:
            return self.whole
        first, second = (self._value(branch, scope) for branch in branches)
        for one, other in ((first, second), (second, first)):
            is_count = type(one.value) is int and type(other.value) is int and other.value == 0
            if is_count or _may_lead_to_objects(one):
                return one
        return self.whole

    def _step(self, tree: Any, scope: Scope) -> Any:
        if tree.data == "braces_index":
            return self._value(grammar.subtrees(tree)[0], scope).value
        if tree.data == "short_index":
            return int("".join(tree.children[1:]))
        return str(next(tree.children[-1].scan_values(lambda _: True)))

    def _binary(self, left: Any, rest: Any, scope: Scope) -> Traced:
        sign, right = grammar.subtrees(rest)
        operands = [self._value(side, scope).value for side in (left, right)]
        compute = _BINARY.get(str(sign.children[0]).strip())
        return self.whole.here(compute(*operands)) if compute and not any(expressions_in(operands)) else self.whole

    def _loop(self, parts: list[Any], scope: Scope, *, is_mapping: bool) -> Traced:
        intro, *rest = parts
        condition = grammar.subtrees(rest.pop())[0] if rest[-1].data == "for_cond" else None
        *names, subject = grammar.subtrees(intro)
        collection = self._value(subject, scope)
        if not isinstance(collection.value, dict | list):
            return self.whole
        results: dict[Any, Traced] = {}
        for step, element in collection.items():
            bound = [collection.here(step), element][-len(names) :]
            inner = {**scope, **{str(name.children[0]): item for name, item in zip(names, bound, strict=True)}}
            keeps = self._value(condition, inner).value if condition else True
            if keeps is False:
                continue
            key = as_text(self._value(rest[0], inner).value) if is_mapping else str(step)
            if not self.guessing and (keeps is not True or type(key) is not str):
                return self.whole
            # An unknown key still stands for an element of its own.
            results[key if type(key) is str else f"{key} {step}"] = self._value(rest[-1], inner)
        return self.whole.holding(results if is_mapping else list(results.values()))
