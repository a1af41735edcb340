"""Plain values, and paths into them."""

import re
from typing import Any

Path = tuple[str | int, ...]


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
