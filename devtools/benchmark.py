"""Time the installed command as a whole process, side by side with its yardsticks.

python -m devtools.benchmark [--corpus DIR] [--runs N] [--only WORD]

The peer is tfk8s if it is on PATH, and `yq -o json` otherwise. DIR holds kube-prometheus/setup, argo-cd/install.yaml
and ingress-nginx/deploy.yaml; without it, only the generated inputs are timed.
"""

import argparse
import compileall
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import manifest2hcl
from devtools import samples, stack

TOOL = str(Path(sys.executable).with_name("manifest2hcl"))
_MEMORY_LAUNCHER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


class Command(NamedTuple):
    label: str
    arguments: list[str | Path]
    stdin: Path | None = None


class Case(NamedTuple):
    ours: Command
    yardstick: Command
    # The most that our time may be, as a multiple of the yardstick's.
    limit: float | None = None
    most_megabytes: float | None = None


def tool(label: str, *arguments: str | Path, stdin: Path | None = None) -> Command:
    return Command(label, [TOOL, *arguments], stdin)


def peer(file: Path) -> Command:
    if shutil.which("tfk8s"):
        return Command("tfk8s", ["tfk8s", "-f", file])
    return Command("yq", [stack.home() / "programs/bin/yq", "-o", "json", file])


def against_peer(ours: Command, file: Path, times_as_fast: float) -> Case:
    yardstick = peer(file)
    return Case(ours, yardstick, 1 / times_as_fast if yardstick.label == "tfk8s" else None, 100)


def written(path: Path, text: str) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


def other_formats(name: str, path: Path, checking_limit: float | None) -> Iterator[Case]:
    hcl = tool("convert", "convert", path)
    for form in ("yaml", "json"):
        yield Case(tool(f"convert --to {form}, {name}", "convert", path, "--to", form), hcl, 1.5)
    yield Case(tool(f"lint, {name}", "lint", "--isolated", path), hcl, checking_limit)
    yield Case(tool(f"clean --check, {name}", "clean", "--isolated", "--check", path), hcl, checking_limit)
    yield Case(
        tool(f"clean --all --check, {name}", "clean", "--isolated", "--all", "--check", path), hcl, checking_limit
    )


def corpus_cases(corpus: Path, scratch: Path, click: Command) -> Iterator[Case]:
    setup, argo = corpus / "kube-prometheus/setup", corpus / "argo-cd/install.yaml"
    joined = written(scratch / "setup.yaml", "".join(f"---\n{file.read_text()}" for file in sorted(setup.iterdir())))
    yield against_peer(tool("convert, kube-prometheus/setup", "convert", setup), joined, 4)
    yield against_peer(tool("convert, the same on standard input", "convert", stdin=joined), joined, 4)
    yield against_peer(tool("convert, argo-cd", "convert", argo), argo, 3)
    yield Case(tool("convert, ingress-nginx", "convert", corpus / "ingress-nginx/deploy.yaml"), click, 2)
    yield from other_formats("kube-prometheus", corpus / "kube-prometheus", 2)
    yield from other_formats("argo-cd", argo, 2)


def generated_cases(scratch: Path, click: Command) -> Iterator[Case]:
    small, stream, huge = (
        written(scratch / f"{count}.yaml", "".join(samples.objects(count))) for count in (3, 5_000, 50_000)
    )
    yield Case(tool("convert, one small file", "convert", small), click, 2)
    yield Case(tool("lint, one small file", "lint", "--isolated", small), click, 2)
    yield Case(tool("clean, one small file", "clean", "--isolated", small), click, 2)
    yield Case(tool("rules", "rules"), click, 2)
    yield against_peer(tool("convert, 5,000 objects", "convert", stream), stream, 8)
    yield Case(
        tool("convert, 50,000 objects", "convert", huge),
        tool("5,000 objects", "convert", stream),
        11,
        50 + 12 * huge.stat().st_size / 10**6,
    )
    yield from other_formats("5,000 objects", stream, None)

    documents = samples.objects(2_000)
    for index, document in enumerate(documents):
        written(scratch / f"many/{index}.yaml", document)
    many, one = scratch / "many", tool("one file", "convert", written(scratch / "2000.yaml", "".join(documents)))
    yield Case(tool("convert, 2,000 files", "convert", many), one)
    yield Case(tool("convert --out-dir, 2,000 files", "convert", many, "--out-dir", scratch / "out"), one)
    config = written(scratch / "sync/manifest2hcl.yaml", "conversions: {a: {inputs: [../many], output: a.tf}}")
    yield Case(tool("sync, 2,000 files", "sync", "--config", config), one)

    generated = subprocess.check_output([TOOL, "convert", stream], text=True)
    yield Case(
        tool("lint, a generated .tf of 5,000 objects", "lint", "--isolated", written(scratch / "a.tf", generated)),
        click,
    )
    by_hand = written(scratch / "b.tf", generated[generated.index("\nresource") : generated.index("\nresource", 10**5)])
    parse = Command("hcl2.load", [sys.executable, "-c", "import hcl2, sys; hcl2.load(open(sys.argv[1]))", by_hand])
    yield Case(tool("lint, a .tf of 100 kB", "lint", "--isolated", by_hand), parse, 1.5)


def run(command: Command, *launcher: str) -> subprocess.CompletedProcess[bytes]:
    with open(command.stdin or os.devnull) as stdin:
        stdout = subprocess.PIPE if launcher else subprocess.DEVNULL
        result = subprocess.run([*launcher, *command.arguments], stdin=stdin, stdout=stdout, stderr=subprocess.DEVNULL)
    if result.returncode not in (0, 1):
        raise SystemExit(f"{command.label} failed with exit code {result.returncode}")
    return result


def seconds(command: Command) -> float:
    start = time.perf_counter()
    run(command)
    return time.perf_counter() - start


def peak_megabytes(command: Command) -> int:
    """Of the largest process. A child starts with its parent's peak, so a small parent has to launch it."""
    return int(run(command, sys.executable, "-c", _MEMORY_LAUNCHER).stdout) * 1024 // 10**6


def report(case: Case, runs: int) -> bool:
    # The two take turns, so that a busy moment hits both. The first round only warms the caches.
    rounds = [(seconds(case.ours), seconds(case.yardstick)) for _ in range(runs + 1)][1:]
    ours, theirs = (statistics.median(pair[side] for pair in rounds) for side in (0, 1))
    megabytes = peak_megabytes(case.ours)
    holds = ours / theirs <= (case.limit or math.inf) and megabytes <= (case.most_megabytes or math.inf)
    if case.yardstick.label in ("tfk8s", "yq"):
        ratio, target = f"{theirs / ours:.2f}x as fast", case.limit and f"at least {1 / case.limit:g}x"
    else:
        ratio, target = f"{ours / theirs:.2f}x the time", case.limit and f"at most {case.limit:g}x"
    cells = [case.ours.label, f"{ours * 1000:.0f} ms", f"{megabytes} MB"]
    target = "; ".join(filter(None, [target, case.most_megabytes and f"at most {case.most_megabytes:.0f} MB"]))
    cells += [f"{case.yardstick.label}, {theirs * 1000:.0f} ms", ratio, f"{target}{'' if holds else ', missed'}"]
    print(f"| {' | '.join(cells)} |", flush=True)
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--runs", type=int, default=11)
    parser.add_argument("--only", default="", help="time only the cases whose name has this in it")
    options = parser.parse_args()
    # pip compiles what it installs, but not an editable checkout.
    compileall.compile_dir(Path(manifest2hcl.__file__).parent, quiet=1)
    click = Command("import click", [sys.executable, "-c", "import click"])
    with tempfile.TemporaryDirectory() as scratch:
        cases = list(corpus_cases(options.corpus, Path(scratch), click)) if options.corpus else []
        cases += generated_cases(Path(scratch), click)
        print("| Work | Median | Peak memory | Yardstick | Ratio | Target |\n|---|---|---|---|---|---|")
        results = [report(case, options.runs) for case in cases if options.only in case.ours.label]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
