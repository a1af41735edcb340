"""Time the installed command as a whole process, side by side with its yardsticks.

python -m devtools.benchmark [--corpus DIR] [--charts DIR] [--runs N] [--only PATTERN] [--plans]

The peer is tfk8s if it is on PATH, and `yq -o json` otherwise. DIR holds kube-prometheus/setup, argo-cd/install.yaml
and ingress-nginx/deploy.yaml, and may hold further bundles as crds/*.yaml. Without it, only generated inputs are timed.
"""

import argparse
import compileall
import contextlib
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import manifest2hcl
from devtools import samples, stack
from devtools.benchmark_charts import chart_case
from devtools.benchmark_plans import conversion_cases, plan_cases
from devtools.benchmark_scaling import scaling_cases
from devtools.timing import TOOL, Case, Command, report, tool, written

_MOST_RUNS_OF_A_PLAN = 3


def peer(file: Path) -> Command:
    if shutil.which("tfk8s"):
        return Command("tfk8s", ["tfk8s", "-f", file])
    return Command("yq", [stack.home() / "programs/bin/yq", "-o", "json", file])


def against_peer(ours: Command, file: Path, times_as_fast: float) -> Case:
    yardstick = peer(file)
    return Case(ours, yardstick, 1 / times_as_fast if yardstick.label == "tfk8s" else None, 100)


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
    yield against_peer(tool("convert, kube-prometheus/setup", "convert", setup), joined, 3.8)
    yield against_peer(tool("convert, the same on standard input", "convert", stdin=joined), joined, 3.5)
    again = tool(
        "convert -o over an earlier output, kube-prometheus/setup", "convert", setup, "-o", scratch / "crds/a.tf"
    )
    yield Case(again, tool("convert", "convert", setup), 1.4)
    yield against_peer(tool("convert, argo-cd", "convert", argo), argo, 3)
    for bundle in sorted(corpus.glob("crds/*.yaml")):
        yield against_peer(tool(f"convert, the CRDs of {bundle.stem}", "convert", bundle), bundle, 2)
    yield Case(tool("convert, ingress-nginx", "convert", corpus / "ingress-nginx/deploy.yaml"), click, 2.2)
    yield from other_formats("kube-prometheus", corpus / "kube-prometheus", 2)
    yield from other_formats("argo-cd", argo, 2)


def generated_cases(scratch: Path, click: Command) -> Iterator[Case]:
    small, stream, huge = (
        written(scratch / f"{count}.yaml", "".join(samples.objects(count))) for count in (3, 5_000, 50_000)
    )
    yield Case(tool("convert, one small file", "convert", small), click, 2.2)
    yield Case(tool("lint, one small file", "lint", "--isolated", small), click, 2.2)
    yield Case(tool("clean, one small file", "clean", "--isolated", small), click, 2.2)
    yield Case(tool("rules", "rules"), click, 2)
    yield against_peer(tool("convert, 5,000 objects", "convert", stream), stream, 11)
    for flags in ([], ["--resource", "typed"], ["--import"], ["--eject"]):
        ours = tool(f"{' '.join(['convert', *flags])}, 50,000 objects", "convert", huge, *flags)
        yield Case(ours, tool("5,000 objects", "convert", stream, *flags), 11, 50 + 12 * huge.stat().st_size / 10**6)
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
    back = tool("convert --to yaml, a generated .tf of 5,000 objects", "convert", scratch / "a.tf", "--to", "yaml")
    yield Case(back, tool("writing it", "convert", stream), 3)
    by_hand = written(scratch / "b.tf", generated[generated.index("\nresource") : generated.index("\nresource", 10**5)])
    parse = Command("hcl2.load", [sys.executable, "-c", "import hcl2, sys; hcl2.load(open(sys.argv[1]))", by_hand])
    yield Case(tool("lint, a .tf of 100 kB", "lint", "--isolated", by_hand), parse, 1.5)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--charts", type=Path, help="a folder of folders, each with a chart as new/")
    parser.add_argument("--runs", type=int, default=11)
    parser.add_argument("--only", default="", help="time only the cases whose name matches this pattern")
    parser.add_argument("--plans", action="store_true", help="also start a cluster, and time an empty plan")
    options = parser.parse_args()
    # pip compiles what it installs, but not an editable checkout.
    compileall.compile_dir(Path(manifest2hcl.__file__).parent, quiet=1)
    click = Command("import click", [sys.executable, "-c", "import click"])
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as cleanup:
        scratch = Path(name)
        cases = list(corpus_cases(options.corpus, scratch, click)) if options.corpus else []
        cases += [*generated_cases(scratch, click), *conversion_cases(scratch)]
        cases += scaling_cases(scratch)
        if options.charts:
            cases.append(chart_case(options.charts, scratch))
        print("| Work | Median | Peak memory | Yardstick | Ratio | Target |\n|---|---|---|---|---|---|")
        results = [report(case, options.runs) for case in cases if re.search(options.only, case.ours.label)]
        if options.plans:
            plans = cleanup.enter_context(plan_cases(scratch, options.corpus))
            results += [report(case, min(options.runs, _MOST_RUNS_OF_A_PLAN)) for case in plans]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
