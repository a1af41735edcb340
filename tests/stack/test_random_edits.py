"""After every random edit, the cluster holds what a fresh kubectl apply would, and the plan is empty.

MANIFEST2HCL_EDITS=200 makes the walk longer.
"""

import json
import os
from random import Random

import pytest

from devtools import editable_objects
from tests.stack.conftest import as_stored
from tests.support import blocks

pytestmark = pytest.mark.stack
STEPS = int(os.environ.get("MANIFEST2HCL_EDITS", "4"))


@pytest.mark.parametrize("way", ["manifest", "kubectl", "without-crd"])
def test_random_edits(module, cluster, namespace, tmp_path, way):
    crd = tmp_path / "crd.json"
    crd.write_text(json.dumps(editable_objects.route_crd()))
    cluster.kubectl("apply", "--server-side", "-f", str(crd))
    cluster.wait_for_crds()
    flags = [] if way == "without-crd" else ["--crds", crd, "--resource", way]
    pick = editable_objects.Choices(Random(way))
    for step in range(STEPS + 1):
        pick.edit(share=pick.random.choice([0.1, 0.3, 0.6]))
        ours, fresh = (_stream(pick, prefix, namespace, way) for prefix in (f"ours-{way}", f"fresh-{way}"))
        module.convert(*flags, stdin=ours)
        module.settle()
        wanted = cluster.kubectl("apply", "--server-side", "--dry-run=server", "-o=json", "-f", "-", stdin=fresh)
        held = cluster.kubectl("get", "-o=json", "-f", "-", stdin=ours)
        assert _items(held) == _items(wanted.replace("fresh-", "ours-")), f"step {step}"


def test_random_edits_after_adopting_what_kubectl_made(module, cluster, namespace):
    pick = editable_objects.Choices(Random("adopted"))
    for step in range(STEPS + 1):
        ours, fresh = (_stream(pick, f"{prefix}-adopted", namespace, "built-in") for prefix in ("ours", "fresh"))
        if not step:
            cluster.kubectl("apply", "-f", "-", stdin=ours)
        module.convert("--import", stdin=ours)
        module.settle()
        if not step:
            module.adopt()
        wanted = cluster.kubectl("apply", "--server-side", "--dry-run=server", "-o=json", "-f", "-", stdin=fresh)
        held = cluster.kubectl("get", "-o=json", "-f", "-", stdin=ours)
        assert _items(held) == _items(wanted.replace("fresh-", "ours-")), f"step {step}"
        pick.edit(share=pick.random.choice([0.1, 0.3, 0.6]))
    assert "removed" not in {block.type for block in blocks((module.folder / "main.tf").read_text())}


def _stream(pick, prefix, namespace, way):
    objects = [
        item for item in editable_objects.objects(pick, prefix) if way != "without-crd" or item["kind"] == "Route"
    ]
    objects = [item for item in objects if way != "built-in" or item["kind"] != "Route"]
    objects.append({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": prefix}})
    return "\n".join(json.dumps(item | {"metadata": item["metadata"] | {"namespace": namespace}}) for item in objects)


def _items(text):
    return [as_stored(item) for item in json.loads(text)["items"]]
