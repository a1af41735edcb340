"""We refuse a custom resource for its free-form parts exactly when the provider cannot plan it."""

import json
import os
from random import Random

import pytest

from manifest2hcl import api
from tests.support import as_written, crd, doc

pytestmark = pytest.mark.stack
_FREE = {"x-kubernetes-preserve-unknown-fields": True}


def some_schema(random, depth):
    choice = random.random() if depth else 1
    if choice < 0.45:
        return {"type": "array", "items": some_schema(random, depth - 1)}
    if choice < 0.6:
        return {"type": "object", "additionalProperties": some_schema(random, depth - 1)}
    if choice < 0.9:
        return {"type": "object", "properties": {name: some_schema(random, depth - 1) for name in "ab"}}
    return random.choice([_FREE, _FREE, _FREE | {"type": "object"}, {"type": "string"}])


def some_value(random, schema):
    if schema.get("type") == "array":
        return [some_value(random, schema["items"]) for _ in range(random.choice([0, 1, 1, 1, 2, 2]))]
    if "additionalProperties" in schema:
        return {name: some_value(random, schema["additionalProperties"]) for name in "kl"[: random.randint(1, 2)]}
    if "properties" in schema:
        return {
            name: some_value(random, inner) for name, inner in schema["properties"].items() if random.random() < 0.8
        }
    return {"string": "a", "object": {"c": 1}}.get(schema.get("type")) or random.choice(["a", "a", 1, {"c": 1}, ["d"]])


@pytest.mark.parametrize("seed", range(int(os.environ.get("MANIFEST2HCL_EDITS", "4"))))
def test_refusals_agree_with_the_provider(module, cluster, seed):
    random, group = Random(seed), f"form{seed}.example"
    schema = {"type": "object", "properties": {"it": some_schema(random, 3)}}
    definition = crd(json.dumps(schema), scope="Cluster", group=group)
    cluster.kubectl("apply", "-f", "-", stdin=definition)
    cluster.wait_for_crds()
    text = doc("Widget", f"spec: {json.dumps(some_value(random, schema))}", api_version=f"{group}/v1")
    module.write(as_written(text))
    try:
        api.convert(text, crds=definition)
    except api.ConversionError:
        assert module.attempt("apply", "-auto-approve").returncode, (schema, text)
    else:
        assert not module.attempt("apply", "-auto-approve").returncode, (schema, text)
