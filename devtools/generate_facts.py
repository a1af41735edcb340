"""Rewrite the table of Kubernetes facts from a real API server: python -m devtools.generate_facts

For a new release, first raise KUBERNETES in devtools/stack.py. src/manifest2hcl/kube/table.py describes the format.
"""

import collections
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from devtools import probe, stack
from devtools.cluster import Cluster, running_cluster

TABLE = Path(__file__).parent.parent / "src/manifest2hcl/kube/facts.txt"
EVERY_API = ("--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true")
ZEROS = {"string": "", "bytes": "", "boolean": False, "integer": 0, "number": 0, "int-or-string": 0}
# Types with a JSON form of their own, which OpenAPI does not spell out.
SPECIAL = {
    "Quantity": "quantity",
    "IntOrString": "int-or-string",
    "Time": "time",
    "MicroTime": "time",
    "JSONSchemaPropsOrArray": "any|apiextensions.v1.JSONSchemaProps",
    "JSONSchemaPropsOrBool": "any|apiextensions.v1.JSONSchemaProps",
}


class Facts:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self.schemas: dict[str, Any] = {}
        self.kinds: dict[tuple[str, str], dict[str, Any]] = {}
        self.structs: dict[str, dict[str, str]] = {}
        for path in cluster.request("/openapi/v3")[1]["paths"]:
            if path == "api/v1" or (path.startswith("apis/") and path.count("/") == 2):
                self._read_group_version(path)

    def _read_group_version(self, path: str) -> None:
        schemas = self.cluster.request(f"/openapi/v3/{path}")[1]["components"]["schemas"]
        self.schemas |= {_short(name): schema for name, schema in schemas.items()}
        api_version = path.partition("/")[2]
        struct_of = {
            (f"{kind['group']}/{kind['version']}".lstrip("/"), kind["kind"]): _short(name)
            for name, schema in schemas.items()
            for kind in schema.get("x-kubernetes-group-version-kind", [])
        }
        for resource in self.cluster.request(f"/{path}")[1]["resources"]:
            if "/" not in resource["name"] and "patch" in resource["verbs"]:
                key = (api_version, resource["kind"])
                self.kinds[key] = resource | {"struct": struct_of[key]}

    def type_of(self, schema: dict[str, Any]) -> str:
        if target := _referenced(schema):
            if special := SPECIAL.get(target.rpartition(".")[2]):
                return special
            return target if "properties" in self.schemas[target] else "any"
        if schema["type"] == "array":
            members = self.schemas.get(_referenced(schema["items"]), {}).get("properties", {})
            keys = [
                f"{key}={default}" if (default := members[key].get("default")) else key
                for key in schema.get("x-kubernetes-list-map-keys", [])
            ]
            return f"[{','.join(keys)}]{self.type_of(schema['items'])}"
        if schema["type"] == "object":
            return "{}" + self.type_of(schema["additionalProperties"]) if "additionalProperties" in schema else "any"
        return "bytes" if schema.get("format") == "byte" else schema["type"]

    def new_fields(self, root: str) -> Iterator[tuple[str, str, probe.Path]]:
        """Record the structs under `root` that have not been met yet, and give a way to each of their fields."""
        queue: collections.deque[tuple[str, probe.Path]] = collections.deque([(root, ())])
        while queue:
            struct, path = queue.popleft()
            if struct in self.structs or struct not in self.schemas:
                continue
            properties = self.schemas[struct]["properties"]
            self.structs[struct] = {field: self.type_of(schema) for field, schema in properties.items()}
            if not path and "status" in properties:
                self.structs[struct]["status"] = "any"  # Never sent, so its types would only add bulk.
            # The root of a schema allows fewer keywords than a property does.
            detour = ("properties", probe.MAP_KEY) if struct.endswith("JSONSchemaProps") else ()
            for field, spelling in self.structs[struct].items():
                inner, steps = _innermost(spelling)
                queue.append((inner, (*path, field, *steps)))
                if path or field not in ("apiVersion", "kind"):
                    yield struct, field, (*path, *detour, field)

    def probe_kind(self, api_version: str, kind: str) -> None:
        questions = []
        for struct, field, path in self.new_fields(self.kinds[api_version, kind]["struct"]):
            spelling = self.structs[struct][field]
            inner, steps = _innermost(spelling)
            if inner == "quantity":
                questions.append((struct, field, (*path, *steps), "100u", {}))
            elif spelling in ZEROS:
                numbers = {name: 1 for name, other in self.structs[struct].items() if other.rstrip("?") == "integer"}
                questions.append((struct, field, path, ZEROS[spelling], numbers))
        samples = [
            probe.sample(api_version, kind, path, value, siblings)
            for _, _, path, asked, siblings in questions
            for value in (asked, probe.ABSENT)
        ]
        answers = probe.echoes(self.cluster, samples) if samples else []
        for question, present, absent in zip(questions, answers[::2], answers[1::2], strict=True):
            struct, field, path, asked, _ = question
            echo = probe.dig(present, path)
            if asked == "100u" and echo == "1m":
                self.structs[struct][field] = self.structs[struct][field].replace("quantity", "milliquantity")
            elif present is not None and echo != asked and present == absent:
                self.structs[struct][field] += "?"
            elif present is not None and echo != asked:
                print(f"{struct}.{field}: {asked!r} is neither echoed nor the same as no value", file=sys.stderr)

    def lines(self) -> Iterator[str]:
        yield f"# Kubernetes {stack.KUBERNETES}. Generated by devtools/generate_facts.py; do not edit."
        for (api_version, kind), resource in sorted(self.kinds.items()):
            scope = "Namespaced" if resource["namespaced"] else "Cluster"
            yield f"{api_version} {kind} {resource['name']} {scope} {resource['struct']}"
        yield ""
        for struct, fields in sorted(self.structs.items()):
            yield " ".join([struct, *(f"{field}:{spelling}" for field, spelling in fields.items())])


def _short(name: str) -> str:
    return ".".join(name.split(".")[-3:])


def _referenced(schema: dict[str, Any]) -> str:
    return _short(schema.get("allOf", [schema])[0].get("$ref", ""))


def _innermost(spelling: str) -> tuple[str, probe.Path]:
    steps: probe.Path = ()
    while spelling[0] in "[{":
        is_list = spelling[0] == "["
        steps += (0 if is_list else probe.MAP_KEY,)
        spelling = spelling.partition("]" if is_list else "}")[2]
    return spelling, steps


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, running_cluster(Path(folder), *EVERY_API) as cluster:
        facts = Facts(cluster)
        # Shared structs are probed where they are first met, so start where nothing is validated.
        for api_version, kind in sorted(facts.kinds, key=lambda key: (key[1] in probe.SERVER_SAMPLES, key)):
            facts.probe_kind(api_version, kind)
        TABLE.write_text("\n".join(facts.lines()) + "\n")


if __name__ == "__main__":
    main()
