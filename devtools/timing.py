"""Time one command against another, and print a row of the benchmark's table."""

import math
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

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


def written(path: Path, text: str) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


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
