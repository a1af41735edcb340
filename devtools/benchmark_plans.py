"""The benchmark's cases for resource types: converting to typed, and an empty plan with each type."""

import contextlib
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from devtools import samples
from devtools.cluster import Cluster, running_cluster
from devtools.stack import PROVIDERS
from devtools.timing import TOOL, Case, Command, tool, written

_APPLICATION_SIZE = 35
_MACHINERY = ("PATH", "TF_CLI_CONFIG_FILE", "CHECKPOINT_DISABLE", "KUBECONFIG", "KUBE_CONFIG_PATH")


def conversion_cases(scratch: Path) -> Iterator[Case]:
    for count in (_APPLICATION_SIZE, 5_000):
        path = written(scratch / f"typed-{count}.yaml", "".join(samples.objects(count)))
        typed = tool(f"convert --resource typed, {count:,} objects", "convert", path, "--resource", "typed")
        yield Case(typed, tool("convert", "convert", path), 1.5)


@contextlib.contextmanager
def plan_cases(scratch: Path) -> Iterator[list[Case]]:
    """The cases can be timed only inside the `with`, which keeps a cluster running."""
    (scratch / "cluster").mkdir()
    with running_cluster(scratch / "cluster") as cluster:
        manifest, typed, kubectl = (_empty_plan(cluster, scratch, name) for name in ("manifest", "typed", "kubectl"))
        yield [Case(typed, manifest, 1 / 5), Case(kubectl, manifest)]


def _empty_plan(cluster: Cluster, scratch: Path, resource: str) -> Command:
    """Applies the application, in a namespace of its own."""
    cluster.kubectl("create", "namespace", resource)
    lines = "".join(samples.objects(_APPLICATION_SIZE)).splitlines(keepends=True)
    path = written(scratch / resource / "in.yaml", "".join(line for line in lines if "namespace:" not in line))
    # Loading a provider takes time, so the module has only the one that it needs.
    owner, name, version = next(row for row in PROVIDERS if (row[1] == "kubectl") == (resource == "kubectl"))
    required = {name: {"source": f"{owner}/{name}", "version": version}}
    written(path.with_name("versions.tf.json"), json.dumps({"terraform": {"required_providers": required}}))
    command = [TOOL, "convert", path, "-n", resource, "--resource", resource]
    written(path.with_name("main.tf"), subprocess.check_output(command, text=True, stderr=subprocess.PIPE))
    variables = [f"{name}={cluster.environment[name]}" for name in _MACHINERY]
    terraform: list[str | Path] = ["env", *variables, "terraform", f"-chdir={path.parent}"]
    for arguments in (["init"], ["apply", "-auto-approve"], ["plan", "-detailed-exitcode"]):
        subprocess.check_output([*terraform, *arguments])
    return Command(f"empty plan, {_APPLICATION_SIZE} objects, --resource {resource}", [*terraform, "plan"])
