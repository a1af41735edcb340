"""Plain values, and paths into them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

Path = tuple[str | int, ...]
# The fields of one struct.
Members = dict[str, Any]
Item = TypeVar("Item")
Key = TypeVar("Key")


def dig(value: Any, *path: str | int) -> Any:
    """The value at `path`, or None. Input may have any shape, so nothing here may assume one."""
    return value_at(value, path)


def mapping_at(value: Any, *path: str | int) -> dict[str, Any]:
    """The mapping at `path`; an empty one if anything else is there."""
    found = value_at(value, path)
    return found if isinstance(found, dict) else {}


def list_at(value: Any, *path: str | int) -> list[Any]:
    found = value_at(value, path)
    return found if isinstance(found, list) else []


def elements_at(value: Any, *path: str | int) -> list[tuple[Path, dict[str, Any]]]:
    """The mappings in the list at `path`, each with its own path."""
    if not isinstance(found := value_at(value, path), list):
        return []
    return [((*path, index), item) for index, item in enumerate(found) if isinstance(item, dict)]


def mappings_in(value: Any) -> list[dict[str, Any]]:
    return [element for element in value if isinstance(element, dict)] if isinstance(value, list) else []


def value_at(value: Any, path: Path) -> Any:
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def members_of(value: Any) -> Iterable[tuple[Any, Any]]:
    """Each member of a mapping or element of a list, with its key or index. Anything else has none."""
    if isinstance(value, dict):
        return value.items()
    return enumerate(value) if isinstance(value, list) else ()


def walk(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """The value and everything in it, outermost first."""
    yield path, value
    for step, member in members_of(value):
        yield from walk(member, (*path, step))


def without(mapping: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if key not in keys}


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def way_to(path: Path) -> list[Path]:
    """The paths of all that holds the value at `path`, outermost first, and then its own."""
    return [path[:end] for end in range(len(path) + 1)]


def is_inside(path: Path, outer: Path) -> bool:
    """Also if the two are the same."""
    return path[: len(outer)] == outer


def overlap(one: Path, other: Path) -> bool:
    return is_inside(one, other) or is_inside(other, one)


def same(left: Any, right: Any) -> bool:
    """Equality under which `true` is not 1."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(value, right[key]) for key, value in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    return type(left) is type(right) and bool(left == right)


def _is_word(key: str) -> bool:
    return key.isalnum() or re.fullmatch(r"[\w-]+", key) is not None


def show_path(path: Path) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" if _is_word(step) else f'["{step}"]' for step in path)
    return "".join(steps).removeprefix(".")
