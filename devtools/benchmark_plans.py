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
def plan_cases(scratch: Path, corpus: Path | None) -> Iterator[list[Case]]:
    """The cases can be timed only inside the `with`, which keeps their clusters running."""
    with contextlib.ExitStack() as running:

        def new_cluster(name: str) -> Cluster:
            (scratch / name).mkdir()
            return running.enter_context(running_cluster(scratch / name))

        cluster = new_cluster("cluster")
        manifest, typed, kubectl = (_application(cluster, scratch, name) for name in ("manifest", "typed", "kubectl"))
        cases = [Case(typed, manifest, 1 / 5), Case(kubectl, manifest)]
        if corpus:
            bundle, options = corpus / "kube-prometheus", ["--resource", "typed,kubectl", "--lean-crds"]
            _applied(cluster, scratch / "default", bundle / "setup")
            default = _applied(cluster, scratch / "default", bundle)
            lean = _applied(new_cluster("second-cluster"), scratch / "lean", bundle, *options)
            label = f"empty plan, kube-prometheus, {' '.join(options)}"
            cases.append(Case(Command(label, lean), Command("the default", default), 1 / 5))
        yield cases


def _application(cluster: Cluster, scratch: Path, resource: str) -> Command:
    """Applies the application, in a namespace of its own."""
    cluster.kubectl("create", "namespace", resource)
    lines = "".join(samples.objects(_APPLICATION_SIZE)).splitlines(keepends=True)
    path = written(scratch / resource / "in.yaml", "".join(line for line in lines if "namespace:" not in line))
    plan = _applied(cluster, path.parent, path, "-n", resource, "--resource", resource)
    return Command(f"empty plan, {_APPLICATION_SIZE} objects, --resource {resource}", plan)


def _applied(cluster: Cluster, folder: Path, *arguments: str | Path) -> list[str | Path]:
    """Converts into the folder, applies, and gives the command that plans."""
    text = subprocess.check_output([TOOL, "convert", *arguments], text=True, stderr=subprocess.PIPE)
    written(folder / "main.tf", text)
    # Loading a provider takes time, so the module has only those that it needs, each in its newest version.
    required = {
        name: {"source": f"{owner}/{name}", "version": version}
        for owner, name, version in reversed(PROVIDERS)
        if f'\nresource "{name}_' in text
    }
    written(folder / "versions.tf.json", json.dumps({"terraform": {"required_providers": required}}))
    variables = [f"{name}={cluster.environment[name]}" for name in _MACHINERY]
    terraform: list[str | Path] = ["env", *variables, "terraform", f"-chdir={folder}"]
    for command in (["init"], ["apply", "-auto-approve"], ["plan", "-detailed-exitcode"]):
        subprocess.check_output([*terraform, *command])
    return [*terraform, "plan"]
