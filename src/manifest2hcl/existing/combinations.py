"""Indexes, conditionals, equality and `for`, over python-hcl2's tree of a skeleton."""

from collections.abc import Callable
from typing import Any, NamedTuple

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.values import same
from manifest2hcl.existing.traced import Scope, Traced, is_text
from manifest2hcl.hcl.grammar import first_word, subtrees
from manifest2hcl.hcl.literals import as_text

_COMPARABLE = (str, int, bool, type(None))
_NOTHING: tuple[Any, ...] = (0, [], {})


class Combination(NamedTuple):
    whole: Traced
    # Follows one of the skeleton's arguments.
    argument: Callable[[int, Scope], Traced]
    may_guess: Callable[[], bool]

    def value(self, tree: Any, scope: Scope) -> Traced:
        parts = subtrees(tree)
        match tree.data:
            case "identifier":
                return self.argument(int(tree.children[0][1:]), scope)
            case "expr_term":
                return self.value(parts[0], scope)
            case "get_attr_expr_term":
                return self.value(parts[0], scope).at(first_word(parts[1].children[-1])) or self.whole
            case "index_expr_term" if parts[1].data == "braces_index":
                return self.value(parts[0], scope).at(self.value(subtrees(parts[1])[0], scope).value) or self.whole
            case "conditional":
                return self._conditional(*(self.value(part, scope) for part in parts))
            case "binary_op" if (sign := first_word(parts[1])) in ("==", "!="):
                left, right = (self.value(side, scope).value for side in (parts[0], subtrees(parts[1])[1]))
                if type(left) in _COMPARABLE and type(right) in _COMPARABLE:
                    return self.whole.here(same(left, right) == (sign == "=="))
            case "for_tuple_expr" | "for_object_expr" if "..." not in tree.children:
                return self._loop(parts, scope, is_mapping=tree.data == "for_object_expr")
        return self.whole

    def _conditional(self, condition: Traced, first: Traced, second: Traced) -> Traced:
        if type(condition.value) is bool:
            taken, other = (first, second) if condition.value else (second, first)
            return taken if _keeps_its_type(taken, other) or self.may_guess() else self.whole
        for one, other in ((first, second), (second, first)):
            is_switch = any(same(other.value, nothing) for nothing in _NOTHING)
            is_path = type(one.value) is Expression and one.value.parts[:2] == ("", "path.module")
            if (is_switch or is_path or one.stretch or one.encodes) and self.may_guess():
                return one
        return self.whole

    def _loop(self, parts: list[Any], scope: Scope, *, is_mapping: bool) -> Traced:
        intro, *rest = parts
        condition = subtrees(rest.pop())[0] if rest[-1].data == "for_cond" else None
        *names, subject = subtrees(intro)
        collection = self.value(subject, scope)
        if not (collection.is_collection or (type(collection.value) is dict and self.may_guess())):
            return self.whole
        results: dict[str, Traced] = {}
        for index, (key, element) in enumerate(collection.items()):
            inner = {**scope, **dict(zip(map(first_word, names), [key, element][-len(names) :], strict=True))}
            keeps = self.value(condition, inner).value if condition else True
            if keeps is False:
                continue
            name = as_text(self.value(rest[0], inner).value) if is_mapping else str(index)
            if (keeps is not True or type(name) is not str or name in results) and not self.may_guess():
                return self.whole
            # An unknown key still stands for an element of its own.
            results[name if type(name) is str else Expression.of(f"key {index}")] = self.value(rest[-1], inner)
        return self.whole.holding(results if is_mapping else list(results.values()))


def _keeps_its_type(taken: Traced, other: Traced) -> bool:
    """Terraform converts the result of a conditional to a type that suits both branches. Text stays text."""
    if type(taken.value) is not type(other.value) or not taken.is_collection:
        return is_text(taken.value) or type(taken.value) is type(other.value) is int
    is_alike = taken.is_set == other.is_set or (taken.is_set and not other.value)
    return is_alike and all(is_text(member.value) for _, member in taken.items())
