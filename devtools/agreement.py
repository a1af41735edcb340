"""How often does lint agree with a real server? python -m devtools.agreement [--seed N] [--keep DIR] BUNDLE...

Each object of the bundles that the server accepts is tried as it is, and with one seeded change. The changes know
nothing of lint's checks. The server judges by a dry run of a server-side apply.
"""

import argparse
import collections
import copy
import json
import random
import tempfile
import urllib.parse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from devtools.cluster import Cluster, running_cluster
from devtools.generate_facts import NO_LOOK_UPS
from manifest2hcl import api
from manifest2hcl.core.model import Source
from manifest2hcl.core.values import dig, show_path
from manifest2hcl.kube.catalog import Catalog
from manifest2hcl.kube.kinds import CRD
from manifest2hcl.read.documents import read_documents
from manifest2hcl.read.objects import Objects

# Each takes the mapping or list that holds a value, and the value's key or index.
CHANGES = {
    "remove": lambda holder, step: holder.pop(step),
    "misspell": lambda holder, step: holder.update({step[:-1]: holder.pop(step)}),
    "repeat": lambda holder, step: holder.append(holder[step]),
    "nest": lambda holder, step: holder.__setitem__(step, [holder[step]]),
    "recase": lambda holder, step: holder.__setitem__(step, holder[step].swapcase()),
    "garble": lambda holder, step: holder.__setitem__(step, holder[step] + " _"),
    "rename": lambda holder, step: holder.__setitem__(step, holder[step] + "x"),
    "blank": lambda holder, step: holder.__setitem__(step, type(holder[step])()),
    "negate": lambda holder, step: holder.__setitem__(step, -1),
    "inflate": lambda holder, step: holder.__setitem__(step, holder[step] * 1000 + 70000),
}
_APPLIES_TO = {"recase": str, "garble": str, "rename": str, "negate": int, "inflate": int}


def paths(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[Any, ...]]:
    steps = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for step in steps:
        if step not in ("openAPIV3Schema", "status") and (path or step not in ("apiVersion", "kind")):
            yield (*path, step)
            yield from paths(value[step], (*path, step))


def changed(body: dict[str, Any], chance: random.Random) -> tuple[str, dict[str, Any]]:
    body, places = copy.deepcopy(body), list(paths(body))
    while True:
        name, path = chance.choice(list(CHANGES)), chance.choice(places)
        fits_step = isinstance(path[-1], {"misspell": str, "repeat": int}.get(name, object))
        if fits_step and type(dig(body, *path)) is _APPLIES_TO.get(name, type(dig(body, *path))):
            CHANGES[name](dig(body, *path[:-1]), path[-1])
            return f"{name} {show_path(path)}", body


def refusal(cluster: Cluster, catalog: Catalog, body: dict[str, Any]) -> str | None:
    facts = catalog.lookup(body["apiVersion"], body["kind"])
    name, namespace = (urllib.parse.quote(str(dig(body, "metadata", key) or ""), "") for key in ("name", "namespace"))
    scope = f"/namespaces/{namespace or 'default'}" if facts.namespaced else ""
    root = "/api" if body["apiVersion"] == "v1" else "/apis"
    path = f"{root}/{body['apiVersion']}{scope}/{facts.plural}/{name or 'unnamed'}"
    status, answer = cluster.request(f"{path}?dryRun=All&fieldManager=agreement&force=true", body, apply=True)
    return None if status in (200, 201) else answer["message"]


def _prepare(cluster: Cluster, manifests: list[Any]) -> None:
    for namespace in {manifest.namespace for manifest in manifests} - {""}:
        cluster.kubectl("create", "namespace", namespace, check=False)
    for crd in (manifest for manifest in manifests if manifest.group_kind == CRD):
        cluster.request(f"/apis/{crd.api_version}/customresourcedefinitions", crd.body)
    cluster.wait_for_crds()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundles", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="write the objects into refused/ and accepted/ here")
    options = parser.parse_args()
    files = [file for path in options.bundles for file in ([path] if path.is_file() else sorted(path.rglob("*.yaml")))]
    manifests = Objects(read_documents([Source(str(file), file.read_text()) for file in files])).manifests
    catalog, chance, counts = Catalog(manifests), random.Random(options.seed), collections.Counter[str]()

    def judge(label: str, body: dict[str, Any], refused: str | None) -> None:
        crd = catalog.lookup(body["apiVersion"], body["kind"]).crd
        findings = api.lint("\n".join(json.dumps(item) for item in (body, crd and crd.body) if item))
        errors = [finding["message"] for finding in findings if finding["severity"] == "error"]
        verdict = ("caught" if errors else "missed") if refused else ("false error" if errors else "passed")
        counts[verdict] += 1
        if verdict in ("missed", "false error"):
            print(f"{verdict}: {body['kind']}, {label}: {(refused or errors[0])[:230]}")
        if options.keep:
            folder = options.keep / ("refused" if refused else "accepted")
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{counts.total()}.json").write_text(json.dumps(body))

    with tempfile.TemporaryDirectory() as folder, running_cluster(Path(folder), NO_LOOK_UPS) as cluster:
        _prepare(cluster, manifests)
        for manifest in manifests:
            if manifest.group_kind == CRD or not catalog.of(manifest).plural:
                continue
            if refusal(cluster, catalog, manifest.body):
                continue
            judge("as it is", manifest.body, None)
            # Most changes are harmless. Those count too, as chances for a false error.
            for _ in range(20):
                label, body = changed(manifest.body, chance)
                refused = refusal(cluster, catalog, body)
                if refused and refused.startswith("namespaces "):
                    continue  # That depends on the cluster, not on the object.
                judge(label, body, refused)
                if refused:
                    break
    print(dict(counts))


if __name__ == "__main__":
    main()
