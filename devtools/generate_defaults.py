"""Rewrite the table of defaults from the real Kubernetes types: python -m devtools.generate_defaults

Every struct of every kind is tried empty, and then with each of its fields set in turn. What comes back unasked is a
default, and what changes with a sibling is its condition. src/manifest2hcl/kube/defaults.py describes the format.
"""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from devtools import probe
from devtools.cluster import Cluster, running_cluster

TABLE = Path(__file__).parent.parent / "src/manifest2hcl/kube/defaults.json"
_ANY_VALUE = {"string": "probe", "integer": 7, "array": [{}]}
# Values that matter, of fields for which OpenAPI lists none.
_HINTS = {"kind": ["User", "Group", "ServiceAccount"], "allocationMode": ["All", "ExactCount"]}
_IMAGE_FIELDS = ("image", "reference")
# An ExternalName Service lacks allocated values too, so its whole spec is worked round in another way.
_IGNORED_VALUES = ("ExternalName",)
_HEADER = ("apiVersion", "kind")
_SKIPPED = ("metadata", "status", "openAPIV3Schema")
# These are never updated in place, or not by Terraform.
_SKIPPED_KINDS = ("Pod", "Job", "Event", "Node")


class Spot(NamedTuple):
    """A struct at one place in a kind. Its defaults depend on that: a Job's spec gets none inside a CronJob."""

    schema_name: str
    path: probe.Path
    sample: dict[str, Any]


class Prober:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.schemas: dict[str, Any] = {}
        self.roots: dict[tuple[str, str], str] = {}
        self.structs: dict[str, Any] = {}
        for path in cluster.request("/openapi/v3")[1]["paths"]:
            if path == "api/v1" or (path.startswith("apis/") and path.count("/") == 2):
                self._read_group_version(path)

    def _read_group_version(self, path: str) -> None:
        schemas = self.cluster.request(f"/openapi/v3/{path}")[1]["components"]["schemas"]
        self.schemas |= schemas
        resources = self.cluster.request(f"/{path}")[1]["resources"]
        kinds = {item["kind"] for item in resources if "/" not in item["name"] and "patch" in item["verbs"]}
        for name, schema in schemas.items():
            for known in schema.get("x-kubernetes-group-version-kind", []):
                api_version = f"{known['group']}/{known['version']}".lstrip("/")
                if path.endswith(f"/{api_version}") and known["kind"] in kinds - {*_SKIPPED_KINDS}:
                    self.roots[api_version, known["kind"]] = name

    def probe_kind(self, api_version: str, kind: str) -> str | None:
        """The name of its entry, if it has any default. One level is asked at a time, in one call."""
        base = _without_ports(probe.SERVER_SAMPLES.get(kind, {"metadata": {"name": "probe"}}))
        root = Spot(self.roots[api_version, kind], (), {"apiVersion": api_version, "kind": kind, **base})
        found: dict[probe.Path, dict[str, Any]] = {}
        level = [root]
        while level:
            trials = [list(self._trials(spot, is_validated=kind in probe.SERVER_SAMPLES)) for spot in level]
            answers = iter(probe.echoes(self.cluster, [sample for group in trials for _, sample in group]))
            for spot, group in zip(level, trials, strict=True):
                echoes = [(case, probe.dig(next(answers), spot.path)) for case, _ in group]
                found[spot.path] = self._defaults(spot, echoes)
            level = [inner for spot in level for inner in self._below(spot, found[spot.path], kind)]
        return self._entry(root.schema_name, (), found)

    def _trials(self, spot: Spot, *, is_validated: bool) -> Iterator[tuple[Any, dict[str, Any]]]:
        yield None, spot.sample
        for field, schema in () if is_validated else self.schemas[spot.schema_name]["properties"].items():
            for test, value in () if field in _HEADER and not spot.path else self._values(field, schema):
                yield (field, test, value), _with(spot.sample, (*spot.path, field), value)

    def _values(self, field: str, schema: dict[str, Any]) -> list[tuple[str, Any]]:
        if field in _IMAGE_FIELDS and schema.get("type") == "string":
            return [("latest", "probe:latest"), ("*", "probe:1")]
        if listed := schema.get("enum") or _HINTS.get(field):
            return [(f"={value}", value) for value in listed if value and value not in _IGNORED_VALUES]
        if schema.get("type") == "array" and not self._struct_in(schema):
            return (
                [("*", ["probe"])]
                if schema["items"].get("type") == "string" and "format" not in schema["items"]
                else []
            )
        if "format" in schema and schema["type"] == "string":
            return []
        return [("*", _ANY_VALUE[schema["type"]])] if schema.get("type") in _ANY_VALUE else []

    def _defaults(self, spot: Spot, echoes: list[tuple[Any, Any]]) -> dict[str, Any]:
        schema, given = self.schemas[spot.schema_name], probe.dig(spot.sample, spot.path)
        found = {}
        for field, field_schema in schema["properties"].items():
            if field in given or field in _SKIPPED or self._is_time(field_schema):
                continue

            def outcome(echo: Any, field: str = field, field_schema: Any = field_schema) -> Any:
                value = echo.get(field) if isinstance(echo, dict) else None
                if isinstance(value, dict) and self._struct_in(field_schema):
                    return {}
                # Go writes the zero of a required field whether or not it was given.
                is_noise = not value and (field in schema.get("required", ()) or value == [])
                is_from_name = len(echoes) == 1 and "probe" in str(value).lower()
                return None if is_noise or is_from_name else value

            otherwise = outcome(echoes[0][1])
            cases = [
                [sibling, test, f"@{sibling}" if test == "*" and outcome(echo) == value else outcome(echo)]
                for (sibling, test, value), echo in echoes[1:]
                if sibling != field and outcome(echo) != otherwise
            ]
            if cases or otherwise is not None:
                found[field] = [*cases, [otherwise]]
        return found

    def _below(self, spot: Spot, defaults: dict[str, Any], kind: str) -> Iterator[Spot]:
        for field, schema in self.schemas[spot.schema_name]["properties"].items():
            if field in _SKIPPED or not (inner := self._struct_in(schema)):
                continue
            path = (*spot.path, field, 0) if schema.get("type") == "array" else (*spot.path, field)
            if kind in probe.SERVER_SAMPLES:
                if probe.dig(spot.sample, path) is not probe.ABSENT:
                    yield Spot(inner, path, spot.sample)
                continue
            sample = _with(spot.sample, path, {})
            # The server may clear a struct unless its condition holds.
            for sibling, test, value in defaults.get(field, [[None]])[:-1]:
                if value == {} and test.startswith("="):
                    sample = _with(sample, (*spot.path, sibling), test[1:])
            yield Spot(inner, path, sample)

    def _entry(self, schema_name: str, path: probe.Path, found: dict[probe.Path, dict[str, Any]]) -> str | None:
        schema, below = self.schemas[schema_name], {}
        for field, field_schema in schema["properties"].items():
            inner = (*path, field, 0) if field_schema.get("type") == "array" else (*path, field)
            if inner in found and (name := self._entry(self._struct_in(field_schema), inner, found)):
                below[field] = name
        defaults = {field: cases for field, cases in found[path].items() if field in below or not _is_bare(cases)}
        defaults |= {
            field: [[{}]] for field in below if field in schema.get("required", ()) and (*path, field) in found
        }
        if not defaults and not below:
            return None
        entry, name = {"defaults": defaults, "below": below}, ".".join(schema_name.split(".")[-3:])
        while self.structs.setdefault(name, entry) != entry:
            name += "'"
        return name

    def _is_time(self, schema: dict[str, Any]) -> bool:
        return schema.get("allOf", [schema])[0].get("$ref", "").endswith("Time")

    def _struct_in(self, schema: dict[str, Any]) -> str:
        schema = schema.get("items", schema)
        name = schema.get("allOf", [schema])[0].get("$ref", "").rpartition("/")[2]
        return name if "properties" in self.schemas.get(name, {}) else ""


def _is_bare(cases: list[list[Any]]) -> bool:
    """A struct with nothing in it, which the provider does not send."""
    return all(case[-1] in ({}, None) for case in cases)


def _without_ports(sample: Any) -> Any:
    """The valid samples spell out the one optional field of theirs that has a default."""
    if not isinstance(sample, dict):
        return sample
    return {key: _without_ports(member) for key, member in sample.items() if key != "port"}


def _with(sample: Any, path: probe.Path, value: Any) -> Any:
    if not path:
        return value
    if isinstance(path[0], int):
        return [_with(sample[0] if sample else {}, path[1:], value)]
    return (sample or {}) | {path[0]: _with((sample or {}).get(path[0]), path[1:], value)}


def table_text(cluster: Cluster) -> str:
    prober, kinds = Prober(cluster), {}
    for api_version, kind in sorted(prober.roots):
        if name := prober.probe_kind(api_version, kind):
            kinds[f"{api_version} {kind}"] = name
    sections = []
    for title, entries in (("kinds", kinds), ("structs", prober.structs)):
        lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in sorted(entries.items())]
        sections.append(f'"{title}": {{\n' + ",\n".join(lines) + "\n}")
    return "{" + ",\n".join(sections) + "}\n"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, running_cluster(Path(folder)) as started:
        TABLE.write_text(table_text(started))
