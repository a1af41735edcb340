"""Install the real Terraform, OpenTofu and Kubernetes programs from conda-forge into a cache."""

import asyncio
import fcntl
import functools
import hashlib
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

KUBERNETES = "1.34.3"
PROGRAMS = [
    "terraform=1.15.5",
    "opentofu=1.11.5",
    f"kubernetes-server={KUBERNETES}",
    f"kubernetes-client={KUBERNETES}",
    "etcd",
    "openssl",
    "go-yq",
    "kubernetes-helm",
    "kustomize",
    "actionlint",
]
# The releases that --kubernetes-version can name besides. They are installed only when they are asked for.
OLD_KUBERNETES = ["1.33.4", "1.32.3", "1.31.4", "1.30.3", "1.29.4"]
# Each is installed as PROGRAM-VERSION, beside the newest.
OLD_PROGRAMS = [
    ("terraform", "terraform", "1.3.9"),
    ("terraform", "terraform", "1.5.7"),
    ("kubernetes-helm", "helm", "3"),
]
PROVIDERS = [("hashicorp", "kubernetes", "3.1.0"), ("hashicorp", "kubernetes", "2.38.0"), ("alekc", "kubectl", "2.1.3")]


@functools.cache
def home() -> Path:
    """The folder that holds the programs, installed on first use."""
    contents = hashlib.sha256(repr((PROGRAMS, OLD_PROGRAMS, PROVIDERS)).encode()).hexdigest()[:8]
    folder = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "manifest2hcl-stack" / contents
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Parallel test workers all start here.
        if not (folder / "terraformrc").exists():
            _install_all(folder)
    return folder


@functools.cache
def _old_kubernetes(release: str) -> Path:
    prefix = home() / f"kubernetes-{release}"
    with open(home() / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / "ready").exists():
            _install(prefix, [f"kubernetes-server={release}", f"kubernetes-client={release}"])
            (prefix / "ready").touch()
    return prefix


def environment(kubernetes: str = KUBERNETES) -> dict[str, str]:
    """Variables under which the programs find each other, and no cluster of the user's."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("KUBE", "TF_"))}
    prefixes = [home() / "programs"] if kubernetes == KUBERNETES else [_old_kubernetes(kubernetes), home() / "programs"]
    return inherited | {
        "PATH": os.pathsep.join([*(str(prefix / "bin") for prefix in prefixes), os.environ["PATH"]]),
        "TF_CLI_CONFIG_FILE": str(home() / "terraformrc"),
        "CHECKPOINT_DISABLE": "1",
        "KUBECONFIG": os.devnull,
    }


def _install_all(folder: Path) -> None:
    programs = _install(folder / "programs", PROGRAMS) / "bin"
    for package, program, version in OLD_PROGRAMS:
        prefix = _install(folder / f"{program}-{version}", [f"{package}={version}"])
        shutil.copy(prefix / "bin" / program, programs / f"{program}-{version}")
    registries = [_default_registry(programs / name) for name in ("terraform", "tofu")]
    for publisher, name, version in PROVIDERS:
        prefix = _install(folder / f"{name}-{version}", [f"terraform-provider-{name}={version}"])
        build = next(prefix.glob(f"plugins/*/*/{name}/{version}"))
        for registry in registries:
            target = folder / "mirror" / registry / publisher / name / version
            shutil.rmtree(target, ignore_errors=True)
            shutil.copytree(build, target, copy_function=os.link)
    mirror = f'provider_installation {{\n  filesystem_mirror {{\n    path = "{folder / "mirror"}"\n  }}\n}}\n'
    (folder / "terraformrc").write_text(mirror)


def _install(prefix: Path, specs: list[str]) -> Path:
    import rattler

    async def solve_and_install() -> None:
        records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, prefix, show_progress=False)

    asyncio.run(solve_and_install())
    return prefix


def _default_registry(program: Path) -> str:
    """Terraform and OpenTofu each look a provider up under a host of their own, in a mirror too."""
    with tempfile.TemporaryDirectory() as module:
        Path(module, "main.tf").write_text('provider "kubernetes" {}\n')
        quiet = os.environ | {"CHECKPOINT_DISABLE": "1"}
        listing = subprocess.check_output([program, "providers"], cwd=module, env=quiet, text=True)
    return re.findall(r"provider\[([^/]+)/", listing)[0]
