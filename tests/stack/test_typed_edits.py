"""Take fields out of typed resources and put them back. Each edit must arrive, or be announced with its command.

This tries the fields that the provider is known to mishandle. With MANIFEST2HCL_EVERY_EDIT=1 it tries every field,
which takes several minutes.
"""

import itertools
import json
import os
import re

import pytest

from devtools import probe, specimens
from devtools.cluster import running_cluster
from devtools.generate_facts import NO_LOOK_UPS
from manifest2hcl.terraform.types.typed.mapping import typed_kinds
from manifest2hcl.terraform.types.typed.written_defaults import WRITTEN_ONCE_REMOVED
from tests.stack.typed_support import CONTROLLERS, FACTS, arguments, assert_alike, fresh, known_kind, live, smallest
from tests.support import run

pytestmark = pytest.mark.stack
# The first two are replaced at every edit, and the last cannot be edited at all.
_REPLACED = ("Job", "Pod", "ReplicationController")
# Only one Service can have the specimen's node port.
_UNIQUE = ("nodePort", "healthCheckNodePort")


def pairs(judge):
    """For each field an object that has it, and the same object without it."""
    seen, numbers = set(), itertools.count()
    for typed in sorted(typed_kinds().values(), key=lambda typed: typed.kind != "Deployment"):
        known = known_kind({"apiVersion": typed.api_version, "kind": typed.kind})
        shape = FACTS.shape(known.struct)
        for path, argument in arguments(typed.block) if typed.kind not in _REPLACED else ():
            is_wanted = os.environ.get("MANIFEST2HCL_EVERY_EDIT") or argument.field in WRITTEN_ONCE_REMOVED
            key = (argument, typed.kind if len(path) < 3 else None)
            if is_wanted and key not in seen and path[-1] not in _UNIQUE and path != ("metadata",):
                full = specimens.with_field(smallest(judge, known, next(numbers)), shape, path)
                bare = specimens.with_field(full, shape, path, probe.ABSENT)
                # Server-side apply refuses an element without its key.
                is_keyless = path[-2:] == (0, "name")
                if not is_keyless and probe.dig(fresh(judge, full), path) is not probe.ABSENT and fresh(judge, bare):
                    seen.add(key)
                    yield full, bare


def test_a_field_goes_and_comes_back(new_module, tmp_path_factory):
    with (
        running_cluster(tmp_path_factory.mktemp("judge"), NO_LOOK_UPS) as judge,
        running_cluster(tmp_path_factory.mktemp("cluster"), NO_LOOK_UPS) as cluster,
    ):
        full, bare = zip(*pairs(judge), strict=True)
        cluster.start_controllers([*CONTROLLERS, "pvc-protection", "pv-protection"])
        for name in {body["metadata"].get("namespace", "default") for body in full}:
            cluster.request("/api/v1/namespaces", {"metadata": {"name": name}})
        module, uids = new_module(cluster), None
        for objects in (full, bare, full):
            stream = "\n".join(map(json.dumps, objects))
            flags, deleted = _follow_the_messages(module, cluster, stream)
            module.must("apply", "-auto-approve", *flags)
            module.must("plan", "-detailed-exitcode")
            stored = [live(cluster, body) for body in objects]
            assert_alike([fresh(judge, body) for body in objects], stored, objects)

            before, uids = uids, {body["metadata"]["uid"]: body for body in stored}
            replaced = [body for uid, body in (before or {}).items() if uid not in uids and not _is_disposable(body)]
            replaced = [body for body in replaced if body["metadata"]["name"] not in deleted]
            names = [re.sub(r"\W", "_", body["metadata"]["name"]) for body in replaced]
            assert [name for name in names if not any(flag.endswith(f"_{name}") for flag in flags)] == []


def _follow_the_messages(module, cluster, stream):
    """Gives the flags for the apply, and the names of the objects that had to be deleted first."""
    options = ["--resource=typed", "--ignore=typed-wait"]
    said = run("convert", "-o", module.folder / "main.tf", *options, stdin=stream).stderr
    said += module.convert(*options, "--force", stdin=stream)
    flags, deleted = [], []
    for message in re.split(r"\n(?=\S)", said):
        if re.search("delete it with kubectl|kubectl delete first", message):
            kind, *namespace, name = re.search(r"\] (\S+): ", message)[1].split("/")
            cluster.kubectl("delete", "--ignore-not-found", kind, name, *(f"--namespace={item}" for item in namespace))
            deleted.append(name)
        else:
            flags += re.findall(r"-replace=\S+", message)
    return flags, deleted


def _is_disposable(body):
    return body["kind"].endswith("Binding") or body.get("immutable")


def test_importing_replaces_nothing(new_module, tmp_path):
    """The live objects lack what the provider would have sent, and some of that cannot change."""
    with running_cluster(tmp_path, NO_LOOK_UPS) as cluster:
        kinds = [known_kind({"apiVersion": version, "kind": kind}) for version, kind in typed_kinds()]
        objects = [smallest(cluster, known, number) for number, known in enumerate(kinds)]
        [stateful_set] = [body for body in objects if body["kind"] == "StatefulSet"]
        claims = specimens.with_field(
            stateful_set, FACTS.shape("apps.v1.StatefulSet"), ("spec", "volumeClaimTemplates")
        )
        stateful_set.update(claims)
        # These two fall back, and no server answers for the third.
        objects = [
            body for body in objects if body["kind"] not in ("EndpointSlice", "ReplicationController", "APIService")
        ]
        stream = "\n".join(map(json.dumps, objects))
        cluster.kubectl("apply", "--server-side", "-f", "-", stdin=stream)
        uids = [live(cluster, body)["metadata"]["uid"] for body in objects]

        module = new_module(cluster)
        module.convert("--resource", "typed", "--ignore", "typed-wait", "--import", stdin=stream)
        assert "kubernetes_manifest" not in (module.folder / "main.tf").read_text()
        assert "must be replaced" not in module.must("plan")
        module.settle()
        # The import blocks go again, and what made the import safe must stay.
        module.convert("--resource", "typed", "--ignore", "typed-wait", stdin=stream)
        module.must("plan", "-detailed-exitcode")
        assert [live(cluster, body)["metadata"]["uid"] for body in objects] == uids
