"""What the checks of structs share. Input may have any shape, and any value may be an expression."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Rule
from manifest2hcl.core.values import Members, Path, dig, mapping_at, way_to
from manifest2hcl.kube.names import entry_problem
from manifest2hcl.kube.quantity import amount

MISSING, INVALID, CONFLICT = rules.MISSING_FIELD, rules.INVALID_VALUE, rules.CONFLICTING_FIELDS


class Refusal(NamedTuple):
    rule: Rule
    path: Path
    # Worded to follow the path. It quotes no value, which may be a secret.
    problem: str


# By the name of the struct whose members they take.
Checks = dict[str, Callable[[Members], Iterator[Refusal]]]


def is_set(value: Any) -> bool:
    return value is not None and value != "" and value != []


def is_known(value: Any, *path: str | int) -> bool:
    """Whether no expression stands at `path`, or on the way there."""
    return all(type(dig(value, *holder)) is not Expression for holder in way_to(path))


def lacks(value: Any, *path: str | int) -> bool:
    return not is_set(dig(value, *path)) and is_known(value, *path)


def text(value: Any, *path: str | int) -> str | None:
    found = dig(value, *path)
    return found if type(found) is str else None


def number(value: Any, *path: str | int) -> int | None:
    found = dig(value, *path)
    return found if type(found) is int else None


def names_in(value: Any, *path: str, key: Path = ("name",)) -> set[str] | None:
    """The names of a list's elements. None if some cannot be known."""
    items = dig(value, *path) or []
    if not is_known(value, *path) or type(items) is not list:
        return None
    names = [text(item, *key) for item in items]
    return None if None in names else {name for name in names if name}


def repeated(items: list[tuple[Path, Members]], key: str = "name") -> Iterator[Refusal]:
    seen = set()
    for path, item in items:
        if (name := text(item, key)) and name in seen:
            yield Refusal(CONFLICT, (*path, key), "is the same as an earlier one")
        seen.add(name)


def invalid_labels(value: Any, *path: str) -> Iterator[Refusal]:
    for key, member in mapping_at(value, *path).items():
        if type(key) is str and entry_problem("labels", key, text(member)):
            yield Refusal(rules.INVALID_LABEL, (*path, key), "is not a valid label")


def exceeding(members: Members, lower: str, upper: str) -> Iterator[Refusal]:
    """For two maps of quantities."""
    for resource, quantity in mapping_at(members, lower).items():
        low, high = amount(quantity), amount(dig(members, upper, resource))
        if low is not None and high is not None and low > high:
            yield Refusal(CONFLICT, (lower, resource), f"is more than its value in {upper}")
