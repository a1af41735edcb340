"""Rewrite the tables of Kubernetes facts from real API servers: python -m devtools.generate_facts

It runs a server of each release in devtools/stack.py, and takes a few minutes. For a new release, first add it
there and to VERSIONS in src/manifest2hcl/kube/table.py, which describes the format.
"""

import collections
import itertools
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from devtools import probe, refusals, stack
from devtools.cluster import Cluster, running_cluster
from manifest2hcl.kube.table import Table

TABLE = Path(__file__).parent.parent / "src/manifest2hcl/kube/facts.txt"
EVERY_API = ("--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true")
# These would refuse a specimen for naming something that does not exist.
NO_LOOK_UPS = "--disable-admission-plugins=ServiceAccount,Priority,RuntimeClass"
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
    def __init__(self, cluster: Cluster, release: str) -> None:
        self.cluster = cluster
        self.release = release
        self.required: set[tuple[str, str]] = set()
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
            # Older releases give only the key for patches, which server-side apply then goes by.
            names = schema.get("x-kubernetes-list-map-keys") or schema.get("x-kubernetes-patch-merge-key", "").split()
            keys = [f"{key}={default}" if (default := members[key].get("default")) else key for key in names]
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
        answers = probe.echoes(self.cluster, samples, self.release) if samples else []
        for question, present, absent in zip(questions, answers[::2], answers[1::2], strict=True):
            struct, field, path, asked, _ = question
            echo = probe.dig(present, path)
            if asked == "100u" and echo == "1m":
                self.structs[struct][field] = self.structs[struct][field].replace("quantity", "milliquantity")
            elif present is not None and echo != asked and present == absent:
                self.structs[struct][field] += "?"
            elif present is not None and echo != asked:
                print(f"{struct}.{field}: {asked!r} is neither echoed nor the same as no value", file=sys.stderr)

    def probe_rules(self, usual: Cluster) -> None:
        """`usual` has only the default features. Values are tried on the other server, which refuses the fewest."""
        trials, usual_trials = refusals.Trials(self.cluster), refusals.Trials(usual)
        served = Facts(usual, self.release).kinds
        for key in self.kinds.keys() - served.keys():
            self.kinds[key]["struct"] = "~" + self.kinds[key]["struct"]
        gated: set[tuple[Any, ...]] = set()
        for (struct, field), places in refusals.places(Table(self.release, [self.text()])).items():
            schema, name = self.schemas[struct], f"{struct.rpartition('.')[2]}.{field}"
            is_listed = field in schema.get("required", ()) or name in refusals.ALSO_REQUIRED
            if is_listed and name != refusals.ONE_MUST_BE_TRUE and trials.is_required(places):
                self.required.add((struct, field))
            own = schema["properties"][field]
            choices = own.get("items", own).get("enum", [])
            if name not in refusals.CONDITIONAL and (allowed := trials.allowed(places, choices)):
                self.structs[struct][field] += f"={allowed}"
            # What lies within a gated field is dropped with it, and needs no mark of its own.
            outermost = [place for place in places if not _lies_within(place, gated)]
            by_kind = [list(group) for _, group in itertools.groupby(outermost, lambda place: place.known)]
            if any(usual_trials.drops(group) and not trials.drops(group) for group in by_kind):
                gated |= {(place.known, *place.path) for place in places}
                self.structs[struct][field] = "~" + self.structs[struct][field]

    def kind_lines(self) -> dict[tuple[str, str], str]:
        return {
            key: f"{resource['name']} {'Namespaced' if resource['namespaced'] else 'Cluster'} {resource['struct']}"
            for key, resource in sorted(self.kinds.items())
        }

    def entries(self, struct: str) -> dict[str, str]:
        return {
            field: f"{'!' if (struct, field) in self.required else ''}{field}:{spelling}"
            for field, spelling in self.structs.get(struct, {}).items()
        }

    def text(self) -> str:
        lines = [f"# Kubernetes {self.release}. Generated by devtools/generate_facts.py; do not edit."]
        lines += [" ".join([*key, line]) for key, line in self.kind_lines().items()]
        lines += ["", *(" ".join([struct, *self.entries(struct).values()]) for struct in sorted(self.structs))]
        return "\n".join(lines) + "\n"

    def differences_from(self, newer: "Facts") -> str:
        own, other = self.kind_lines(), newer.kind_lines()
        lines = [f"# Kubernetes {self.release}"]
        lines += [" ".join([*key, own.get(key, "-")]) for key in sorted(own | other) if own.get(key) != other.get(key)]
        lines.append("")
        for struct in sorted(self.structs):
            mine, theirs = self.entries(struct), newer.entries(struct)
            changed = [mine.get(field, f"-{field}") for field in mine | theirs if mine.get(field) != theirs.get(field)]
            lines += [" ".join([struct, *changed])] if changed else []
        return "\n".join(lines) + "\n"


def _lies_within(place: refusals.Place, gated: set[tuple[Any, ...]]) -> bool:
    return any((place.known, *place.path[:end]) in gated for end in range(len(place.path)))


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


def facts_of(release: str) -> Facts:
    with (
        tempfile.TemporaryDirectory() as first,
        tempfile.TemporaryDirectory() as second,
        running_cluster(Path(first), *EVERY_API, NO_LOOK_UPS, release=release) as cluster,
        running_cluster(Path(second), NO_LOOK_UPS, release=release) as usual,
    ):
        facts = Facts(cluster, release)
        # Shared structs are probed where they are first met, so start where nothing is validated.
        for api_version, kind in sorted(facts.kinds, key=lambda key: (key[1] in probe.SERVER_SAMPLES, key)):
            facts.probe_kind(api_version, kind)
        facts.probe_rules(usual)
        return facts


def main() -> None:
    releases = [facts_of(release) for release in (stack.KUBERNETES, *stack.OLD_KUBERNETES)]
    TABLE.write_text(releases[0].text())
    differences = [older.differences_from(newer) for newer, older in itertools.pairwise(releases)]
    TABLE.with_name("differences.txt").write_text("".join(differences))


if __name__ == "__main__":
    main()
