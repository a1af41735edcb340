"""Set every mapped field of every typed kind, apply, and read it back. The objects are generated from the mapping."""

import itertools
import json

import pytest

from devtools import probe, specimens
from devtools.cluster import running_cluster
from devtools.generate_facts import NO_LOOK_UPS
from manifest2hcl.hcl.reader import read_blocks
from manifest2hcl.terraform.types import TYPED
from manifest2hcl.terraform.types.typed.mapping import typed_kinds
from tests.stack.typed_support import CONTROLLERS, FACTS, arguments, assert_alike, fresh, known_kind, live, smallest
from tests.support import run, write

pytestmark = pytest.mark.stack


def packed(cluster, typed, fields, numbers):
    """As few valid objects as it takes to have each field set, and the fields that the server refuses in this kind."""
    known = known_kind({"apiVersion": typed.api_version, "kind": typed.kind})
    shape, objects, refused = FACTS.shape(known.struct), [], []
    for path in fields:
        if any(probe.dig(body, path) is not probe.ABSENT for body, _ in objects[:1]):
            objects[0][1].append(path)
            continue
        for index, (body, paths) in enumerate([*objects, (None, [])]):
            body = specimens.with_field(body or smallest(cluster, known, next(numbers)), shape, path)
            keeps_the_rest = all(probe.dig(body, earlier) is not probe.ABSENT for earlier in reversed(paths))
            if keeps_the_rest and _is_stored(fresh(cluster, body), path, probe.dig(body, path)):
                objects[index : index + 1] = [(body, [*paths, path])]
                break
        else:
            refused.append(path)
    return [body for body, _ in objects], refused


def _is_stored(answer, path, value):
    """The server drops a field whose feature is off, such as a restart policy outside an init container."""
    return answer is not None and (value is False or probe.dig(answer, path) is not probe.ABSENT)


def generated_objects(cluster):
    objects, tried, applied, numbers = [], set(), set(), itertools.count()
    for typed in typed_kinds().values():
        every = dict(arguments(typed.block))
        attributes = [path for path, argument in every.items() if argument.form not in "BL"]
        own, refused = packed(cluster, typed, attributes, numbers)
        # Each block is also tried once with as little in it as can be, which shows the defaults on both sides.
        new_blocks = [path for path, argument in every.items() if argument.form in "BL" and argument not in tried]
        objects += own + packed(cluster, typed, new_blocks, numbers)[0]
        tried |= set(every.values())
        applied |= {argument.field for path, argument in every.items() if path not in refused}
    # A server refuses some fields in some kinds, such as a deadline for a Deployment's pods, but none in all.
    assert {argument.field for argument in tried} - applied == set()
    return objects


def _convert(module, objects):
    conversion = {"inputs": ["in.json"], "output": "main.tf", "resource": "typed", "ignore": ["typed-wait"]}
    conversion["keep"] = ["spec.ttlSecondsAfterFinished"]
    settings = json.dumps({"conversions": {"a": conversion}})
    write(module.folder, {"in.json": "\n".join(map(json.dumps, objects)), "manifest2hcl.yaml": settings})
    result = run("sync", cwd=module.folder)
    assert "wrote main.tf" in result.stdout + result.stderr, result.stderr
    module.must("fmt", "-check", "-diff")
    module.must("init")


def test_every_field_arrives_and_comes_back(new_module, tmp_path_factory):
    with (
        running_cluster(tmp_path_factory.mktemp("judge"), NO_LOOK_UPS) as judge,
        running_cluster(tmp_path_factory.mktemp("cluster"), NO_LOOK_UPS) as cluster,
    ):
        objects = generated_objects(judge)
        wanted = [fresh(judge, body) for body in objects]
        cluster.start_controllers(CONTROLLERS)
        for name in {body["metadata"].get("namespace", "default") for body in objects}:
            cluster.request("/api/v1/namespaces", {"metadata": {"name": name}})

        module = new_module(cluster)
        _convert(module, objects)
        blocks = read_blocks((module.folder / "main.tf").read_text())
        blocks = [block for block in blocks if block.labels[0] != "terraform_data"]
        assert [block.comments for block in blocks if not TYPED.is_named(block.labels[0])] == []
        module.settle()
        assert_alike(wanted, [live(cluster, body) for body in objects], objects)

        # The way back, from the blocks and from the state, must lead to the same objects.
        assert_alike(wanted, [fresh(judge, TYPED.read_block(block)) for block in blocks], objects)
        state = json.loads(module.must("show", "-json"))["values"]["root_module"]["resources"]
        values = {item["address"]: item["values"] for item in state}
        from_state = [TYPED.read(block.labels[0], values[".".join(block.labels)]) for block in blocks]
        assert_alike(wanted, [fresh(judge, body) for body in from_state], [None] * len(objects))
