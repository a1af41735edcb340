"""Hand-written resources that `clean --all` has mended take the edits that they would otherwise fail."""

import json

import pytest

from tests.support import as_written, fixture, objects, run

pytestmark = pytest.mark.stack
_KINDS = ["ConfigMap", "Service"]


def test_mended_resources_take_every_edit(module, cluster, namespace):
    old, new = (objects(fixture(f"upgrades/{name}.yaml"), include=_KINDS) for name in ("old", "new"))

    def by_hand(items, *flags):
        names = [f'"{item["kind"]}_{item["metadata"]["name"]}" {{' for item in items]
        blocks = [as_written(json.dumps(item)) for item in items]
        module.write("".join(block.replace('"a0" {', name) for block, name in zip(blocks, names, strict=True)))
        assert run("clean", "--isolated", "-n", namespace, *flags, module.folder).returncode == 1
        module.must("fmt", "-check", "-diff")
        return module.settle()

    by_hand(old)
    assert " 0 destroyed" in by_hand(old, "--all")
    by_hand(new, "--all")
    for service in (item for item in new if item["kind"] == "Service"):
        stored = cluster.get("service", service["metadata"]["name"], "-n", namespace)
        targets = [port.get("targetPort", port["port"]) for port in service["spec"]["ports"]]
        assert [port["targetPort"] for port in stored["spec"]["ports"]] == targets
