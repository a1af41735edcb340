"""Time `lint --context` and `adopt` against one server-side dry run of the same objects by kubectl."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from devtools import samples
from devtools.cluster import Cluster, running_cluster
from devtools.timing import TOOL, written

_LIMIT = 2


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--objects", type=int, default=500)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, running_cluster(Path(name)) as cluster:
        manifests = written(Path(name) / "in.yaml", "".join(samples.objects(options.objects)))
        state = written(Path(name) / "state.json", _imported(cluster, manifests))
        yardstick = ["kubectl", "apply", "--server-side", "--dry-run=server", "--force-conflicts", "-f", manifests]
        yardstick.append(f"--cache-dir={name}/cache")
        commands = {
            "lint --context": [TOOL, "lint", "--isolated", manifests, "--context=test"],
            "adopt": [TOOL, "adopt", state, "--context=test", "--yes"],
        }
        print("| Work | Median | kubectl | Ratio | Target |\n|---|---|---|---|---|")
        ratios = []
        for label, command in commands.items():
            rounds = []
            for _ in range(options.runs + 1):
                _share_with_helm(cluster, manifests)
                rounds.append((_seconds(cluster, command), _seconds(cluster, yardstick)))
            # The first round only warms the caches.
            ours, theirs = (statistics.median(pair[side] for pair in rounds[1:]) for side in (0, 1))
            ratios.append(ours / theirs)
            cells = [f"{label}, {options.objects} objects", f"{ours:.2f} s", f"{theirs:.2f} s", f"{ratios[-1]:.2f}x"]
            print(f"| {' | '.join(cells)} | at most {_LIMIT}x |", flush=True)
        if "helm" in cluster.kubectl("get", "-f", str(manifests), "-o=jsonpath={..manager}", "--show-managed-fields"):
            raise SystemExit("adopt left a manager behind")
    return 0 if max(ratios) <= _LIMIT else 1


def _imported(cluster: Cluster, manifests: Path) -> str:
    """Applies the objects as Terraform would, which would take minutes, and gives their state."""
    items = json.loads(subprocess.check_output([TOOL, "convert", manifests, "--to=json"]))["items"]
    for namespace in {item["metadata"]["namespace"] for item in items}:
        cluster.kubectl("create", "namespace", namespace)
    cluster.kubectl("apply", "--server-side", "--field-manager=Terraform", "-f", str(manifests))
    header = {"mode": "managed", "type": "kubernetes_manifest"}
    resources = [
        header | {"address": f"kubernetes_manifest.a{index}", "values": {"manifest": item, "object": item}}
        for index, item in enumerate(items)
    ]
    values = {"root_module": {"resources": resources}}
    return json.dumps({"format_version": "1.0", "terraform_version": "1.15.5", "values": values})


def _share_with_helm(cluster: Cluster, manifests: Path) -> None:
    """Each object gets a field of Helm's, so that adopt has to write every one."""
    mark = f"round={os.urandom(4).hex()}"
    cluster.kubectl("annotate", "--overwrite", "--field-manager=helm", "-f", str(manifests), mark)


def _seconds(cluster: Cluster, command: list[str | Path]) -> float:
    start = time.perf_counter()
    subprocess.run(command, env=cluster.environment, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


if __name__ == "__main__":
    sys.exit(main())
