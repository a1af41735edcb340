"""Free-form content in a custom resource that the type system of kubernetes_manifest cannot hold.

The provider gives a list whose elements have a free-form part the type "tuple of one", and corrects that to the real
length only from the outermost list that is not of length one. A map must have one type for all its values.
"""

from collections.abc import Iterator
from typing import Any

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.values import Path, show_path, without


class FreeForm:
    def __init__(self) -> None:
        self._is_loose: dict[int, bool] = {}

    def problems(self, body: dict[str, Any], schema: Any) -> Iterator[tuple[Path, str]]:
        return self._visit(without(body, "metadata"), schema, (), holder=None, is_corrected=False)

    def _visit(
        self, value: Any, schema: Any, path: Path, holder: Path | None, is_corrected: bool
    ) -> Iterator[tuple[Path, str]]:
        """`holder` is an enclosing map or list of one, which insists on the schema's own type."""
        if not isinstance(value, dict | list) or _is_free(schema) or not self._has_free_part(schema):
            return
        if isinstance(value, list):
            if len(value) != 1 and holder is not None and not is_corrected:
                yield holder, f"the provider crashes on {show_path(holder)}, for the length of {show_path(path)} in it"
            for index, element in enumerate(value):
                yield from self._visit(
                    element, schema.get("items"), (*path, index), path, is_corrected or len(value) != 1
                )
        elif isinstance(schema.get("properties"), dict):
            for key, member in value.items():
                yield from self._visit(member, schema["properties"].get(key), (*path, key), holder, is_corrected)
        else:
            inner = schema.get("additionalProperties")
            if len({self._type_of(member, inner) for member in value.values()}) > 1:
                yield path, f"the provider needs all values of {show_path(path)} to have one shape"
            for key, member in value.items():
                yield from self._visit(member, inner, (*path, key), path, is_corrected)

    def _has_free_part(self, schema: Any) -> bool:
        if id(schema) not in self._is_loose:
            self._is_loose[id(schema)] = _is_free(schema) or any(map(self._has_free_part, _inner_schemas(schema)))
        return self._is_loose[id(schema)]

    def _type_of(self, value: Any, schema: Any) -> Any:
        """Equal for values to which the provider gives one type."""
        if not self._has_free_part(schema) or value is None:
            return None
        if isinstance(value, list):
            return tuple(self._type_of(element, None if _is_free(schema) else schema.get("items")) for element in value)
        if not isinstance(value, dict):
            return {int: float, Expression: str}.get(type(value), type(value))
        if _is_free(schema):
            return frozenset((key, self._type_of(member, None)) for key, member in value.items())
        if not isinstance(schema.get("properties"), dict):
            return frozenset(self._type_of(member, schema.get("additionalProperties")) for member in value.values())
        types = ((key, self._type_of(value.get(key), inner)) for key, inner in schema["properties"].items())
        return frozenset(entry for entry in types if entry[1] is not None) or None


def _inner_schemas(schema: dict[str, Any]) -> list[Any]:
    if isinstance(schema.get("properties"), dict):
        return list(schema["properties"].values())
    return [schema[key] for key in ("items", "additionalProperties") if isinstance(schema.get(key), dict)]


def _is_free(schema: Any) -> bool:
    if not isinstance(schema, dict):
        return True
    if schema.get("type") == "object":
        return not _inner_schemas(schema)
    return not schema.get("type") and not schema.get("x-kubernetes-int-or-string")
