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
from tests.stack.typed_support import CONTROLLERS, FACTS, differences, fresh, known_kind, leaves, live

pytestmark = pytest.mark.stack
_WINDOW = ("spec", "behavior", "scaleDown", "stabilizationWindowSeconds")


def smallest(cluster, known, number):
    """Each kind has a namespace of its own, so that a quota or a limit reaches nothing else."""
    body = specimens.plain(known, f"n{number}")
    if known.namespaced:
        body["metadata"]["namespace"] = known.kind.lower()
        cluster.request("/api/v1/namespaces", {"metadata": {"name": known.kind.lower()}})
    if known.kind == "APIService":
        body["metadata"], body["spec"]["group"] = {"name": f"v1.n{number}.example"}, f"n{number}.example"
    if known.api_version == "autoscaling/v2":
        return specimens.with_field(body, FACTS.shape(known.struct), _WINDOW)
    return body


def packed(cluster, typed, numbers):
    """As few valid objects as it takes to have each field set, and the fields that the server refuses in this kind."""
    known = known_kind({"apiVersion": typed.api_version, "kind": typed.kind})
    shape, objects, refused = FACTS.shape(known.struct), [], []
    for path, _ in leaves(typed.block):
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


def test_every_field_arrives_and_comes_back(new_module, tmp_path):
    with running_cluster(tmp_path, NO_LOOK_UPS) as cluster:
        cluster.start_controllers(CONTROLLERS)
        objects, tried, applied, numbers = [], set(), set(), itertools.count()
        for typed in typed_kinds().values():
            own, refused = packed(cluster, typed, numbers)
            objects += own
            tried |= {(block.struct, path[-1]) for path, block in leaves(typed.block)}
            applied |= {(block.struct, path[-1]) for path, block in leaves(typed.block) if path not in refused}
        # A server refuses some fields in some kinds, such as a deadline for a Deployment's pods, but none in all.
        assert tried - applied == set()
        wanted = [fresh(cluster, body) for body in objects]

        module = new_module(cluster)
        module.convert(
            "--resource",
            "typed",
            "--ignore",
            "typed-wait",
            "--ignore",
            "token-volume",
            stdin="\n".join(map(json.dumps, objects)),
        )
        blocks = [block for block in read_blocks((module.folder / "main.tf").read_text()) if block.type == "resource"]
        blocks = [block for block in blocks if block.labels[0] != "terraform_data"]
        assert [block.comments for block in blocks if not TYPED.is_named(block.labels[0])] == []
        # What the blocks say must make the same objects again, with no help from the provider.
        from_source = [fresh(cluster, TYPED.read_block(block)) for block in blocks]
        module.settle()

        stored = [live(cluster, body) for body in objects]
        for found in (stored, from_source):
            faults = [
                f"{body['kind']} {difference}"
                for body, want, got in zip(objects, wanted, found, strict=True)
                for difference in differences(want, got, body)
            ]
            assert not faults, "\n".join(sorted(set(faults)))

        state = json.loads(module.must("show", "-json"))["values"]["root_module"]["resources"]
        from_state = [TYPED.read(item["type"], item["values"]) for item in state if item["type"] != "terraform_data"]
        assert len(from_state) == len(objects)
        faults = [f"{body['kind']} {change}" for body in from_state for change in _changes_by_applying(cluster, body)]
        assert not faults, "\n".join(sorted(set(faults)))


def _changes_by_applying(cluster, body):
    known, before = known_kind(body), live(cluster, body)
    scope = f"/namespaces/{body['metadata']['namespace']}" if known.namespaced else ""
    path = f"{'/api' if known.api_version == 'v1' else '/apis'}/{known.api_version}{scope}/{known.plural}"
    query = f"{body['metadata']['name']}?dryRun=All&fieldManager=test&force=true"
    status, after = cluster.request(f"{path}/{query}", body, apply=True)
    return differences(after, before, body) if status == 200 else [after["message"]]
