"""Look for tracebacks, hangs and changed values: python -m devtools.fuzz TARGET [--minutes 10] [--seed N]

Inputs are the project's own fixtures, mutated, and generated values. Each round has a seed of its own, which a
failure prints; `--seed N --minutes 0` runs that round again. The tests run a few rounds of each target.
"""

import argparse
import contextlib
import copy
import faulthandler
import functools
import json
import re
import sys
import tempfile
import time
import traceback
from pathlib import Path
from random import Random

from devtools import generators, oracles
from manifest2hcl import api
from manifest2hcl.convert import pipeline
from manifest2hcl.core.findings import Failure
from manifest2hcl.core.model import Source
from manifest2hcl.core.values import same
from manifest2hcl.existing.functions import FUNCTIONS
from manifest2hcl.hcl.writer import write_value
from manifest2hcl.lint import check, mend
from manifest2hcl.read.documents import read_any
from manifest2hcl.read.objects import Objects
from manifest2hcl.report.machine import record
from manifest2hcl.settings.model import Settings, settings_from
from manifest2hcl.sources.module_files import ModuleFiles

ROOT = Path(__file__).parent.parent
_YAML_PARTS = [
    *(
        " &a ",
        " *a",
        "\n  <<: *a",
        "<<: {x: 1}",
        "!!str ",
        "!!int ",
        "!x ",
        "? ",
        "|",
        ">-",
        "|+",
        "\n---\n",
        "\n...\n",
    ),
    *(
        " # note",
        "\n# note\n",
        "null",
        "{}",
        "[]",
        '""',
        "0",
        "0644",
        "false",
        "1.10",
        "- ",
        ": ",
        ",",
        "\n",
        "  ",
        "\t",
    ),
]
_HCL_PARTS = [
    "null",
    "{}",
    "[]",
    "var.x",
    "${x}",
    '"',
    ",",
    "(",
    ")",
    " # note\n",
    "/* note */",
    "\n",
    "0.5",
    "<<A\nA\n",
]
_CODE = [
    *("local.labels", "local.texts", "local.quota", "local.settings", "each.key", "each.value", "count.index", "-1"),
    *("var.x", "null", "true", "0.5", "[]", "{}", '""', "[[1]]", "[null]", "{ (var.x) = 1 }", '"a${var.x}"', '"---"'),
]
_CODE_FORMS = ["{}[{}]", "{} == {}", "({}).a", "var.x ? {} : {}", "[for a in {} : {}]", "try({}, {})", "[{}, {}]"]
_JSON_VALUES = [None, True, 0, 0.5, "", "a", "a: [", "kind: A", [], {}, [None], [{}], [[]], {"a": None}, {"name": [1]}]
_VALUES = ["null", "{}", "[]", '""', "0", "false", "[null]", "{a: null}", "[{}]", "1.5", "[[a]]", "{name: [a]}", "&a 1"]
_OPTIONS = [
    {},
    {"to": "yaml"},
    {"to": "json"},
    {"resource": "kubectl", "import_": True},
    {"vars": ["namespace", "password"], "labels": {"a": "b", "app": None}, "pod_templates": True},
    {"owner": "ConfigMap/workspace", "retain": ["Secret"]},
]


@functools.cache
def _yaml_seeds() -> list[str]:
    paths = [path for folder in ("tests/fixtures", "examples") for path in sorted((ROOT / folder).rglob("*.yaml"))]
    return [path.read_text() for path in paths]


@functools.cache
def _hcl_seeds() -> list[str]:
    seeds = [path.read_text() for path in sorted((ROOT / "tests/fixtures").rglob("*.tf"))]
    for text in _yaml_seeds():
        [reading] = read_any([Source("seed.yaml", text)])
        bodies = [write_value(manifest.body, "  ") for manifest in Objects([reading]).manifests]
        seeds.append("".join(f'resource "kubernetes_manifest" "a" {{\n  manifest = {body}\n}}\n' for body in bodies))
    return list(filter(None, seeds))


def _mutated(random: Random, text: str, parts: list[str]) -> str:
    for _ in range(random.randint(1, 3)):
        lines = text.split("\n")
        line, at, choice = random.randrange(len(lines)), random.randrange(len(text) + 1), random.random()
        if choice < 0.3:
            text = text[:at] + random.choice([*parts, generators.text(random)]) + text[at + random.randint(0, 3) :]
            continue
        if choice < 0.45:
            lines[line] += random.choice([" # note", "\n# note", "\n", "  "])
        elif choice < 0.55:
            lines.insert(random.randrange(len(lines)), lines.pop(line) if random.random() < 0.5 else lines[line])
        elif key := re.match(r"([ -]*)\S+ *[:=]", lines[line]):
            while line + 1 < len(lines) and lines[line + 1].startswith(" " * (len(key[1]) + 1)):
                del lines[line + 1]
            lines[line] = f"{key[0]} {random.choice([*_VALUES, generators.plain_scalar(random)])}"
        text = "\n".join(lines)
    return text.replace("\n", "\r\n") if random.random() < 0.1 else text


def _some_yaml(random: Random) -> str:
    text = random.choice(_yaml_seeds())
    if random.random() < 0.15:
        [reading] = read_any([Source("seed.yaml", text)])
        indent = random.choice([None, 2, "\t"])
        text = "\n".join(json.dumps(document.value, indent=indent) for document, _ in reading.documents)
    elif random.random() < 0.1:
        text = re.sub(r"(?m)^(?!---)(?=.)", "  ", text)
    return _mutated(random, text, _YAML_PARTS)


def reader(random: Random) -> None:
    """Any text is converted or refused; what is converted has the values that kubectl sees."""
    for attempt in range(20):
        text = _some_yaml(random)
        with _showing(text):
            api.lint(text)
            with contextlib.suppress(api.ConversionError):
                api.convert(text, **random.choice(_OPTIONS))
            objects = Objects(read_any([Source("a.yaml", text)]))
            if attempt < 4 and not objects.findings and (expected := oracles.kubectl_reads(text)):
                ours = [_comparable(manifest.body) for manifest in objects.manifests]
                assert same(ours, list(map(_comparable, expected))), (ours, expected)


def _comparable(body: dict) -> dict:
    """`kubectl annotate` rewrites the annotations, and removes a namespace that is empty or not text."""
    metadata = {key: item for key, item in body["metadata"].items() if key != "annotations"}
    namespace = metadata.get("namespace")
    return body | {"metadata": metadata | {"namespace": namespace if isinstance(namespace, str) else ""}}


def writer(random: Random) -> None:
    """Terraform evaluates our HCL to the same values, and `terraform fmt` leaves it alone."""
    values = [generators.value(random) for _ in range(300)]
    written = write_value(values, "  ")
    for value, evaluated in zip(values, oracles.terraform_evaluates(written), strict=True):
        assert same(value, evaluated), (value, evaluated)
    text = f"locals {{\n  it = {written}\n}}\n"
    for ours, theirs in zip(text.split("\n"), oracles.terraform_formats(text).split("\n"), strict=True):
        assert ours == theirs, (ours, theirs)


def terraform(random: Random) -> None:
    """Any text is linted or refused; literals have the values that Terraform sees."""
    for _ in range(50):
        with _showing(text := _mutated(random, random.choice(_hcl_seeds()), _HCL_PARTS)):
            api.lint(text, name="a.tf")
    literals = [generators.hcl_literal(random) for _ in range(50)]
    literals += [write_value(generators.value(random, 2)) for _ in range(50)]
    members = "{\n" + "".join(f"v{index} = {literal}\n" for index, literal in enumerate(literals)) + "}"
    for name, expected in oracles.terraform_evaluates(members).items():
        text = f'resource "kubernetes_manifest" "a" {{\nmanifest = {literals[int(name[1:])]}\n}}\n'
        with _showing(text):
            [reading] = read_any([Source("a.tf", text)])
            assert not reading.error, reading.error.message
            assert same(reading.documents[0][0].value["manifest"], expected), expected


def follower(random: Random) -> None:
    """Any module is linted, and converted or refused, whatever its locals, functions and files hold."""
    idioms = ROOT / "tests/fixtures/idioms"
    for _ in range(20):
        text, template = (idioms / "main.tf").read_text(), (idioms / "objects.tftpl").read_text()
        if random.random() < 0.3:
            template = _mutated(random, template, [*_YAML_PARTS, "${a}", "%{ if a }", "%{ endif ~}"])
        elif random.random() < 0.3:
            text = _mutated(random, random.choice([text, *_hcl_seeds()[:4]]), _HCL_PARTS)
        else:
            for _ in range(random.randint(1, 3)):
                value = random.choice(
                    list(re.finditer(r'"[\w-]+"(?=[,)\]\n])|\b(local|var|each)\.\w+|(?<== )\d+', text))
                )
                text = text[: value.start()] + _code(random, 2) + text[value.end() :]
        with _showing(text + template), tempfile.TemporaryDirectory() as folder:
            Path(folder, "objects.tftpl").write_text(template, errors="replace")
            sources = [Source(f"{folder}/main.tf", text + 'provider "kubernetes" {}\n')]
            list(map(record, check.lint(sources, [], Settings(), files=ModuleFiles(sources)).findings))
            mend.clean(sources, [], Settings(), everything=True, files=ModuleFiles(sources))
            _convert(pipeline.Inputs(sources, [], [], files=ModuleFiles(sources)), to="yaml")


def _code(random: Random, depth: int) -> str:
    if not depth or random.random() < 0.4:
        return random.choice(_CODE)
    arguments = [_code(random, depth - 1) for _ in range(3)]
    if random.random() < 0.3:
        return random.choice(_CODE_FORMS).format(*arguments)
    return f"{random.choice(list(FUNCTIONS))}({', '.join(arguments[: random.choice([1, 1, 2, 3])])})"


def shown(random: Random) -> None:
    """Any plan or state is linted, and converted, taken over or refused."""
    manifests = "".join(
        f"---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}, data: {{k: v}}}}\n" for name in "ab"
    )
    for _ in range(20):
        value = json.loads((ROOT / "tests/fixtures/shown" / random.choice(["plan.json", "state.json"])).read_text())
        for _ in range(random.randint(1, 4)):
            if not value:
                break
            holder, step = random.choice(list(_slots(value)))
            if random.random() < 0.2:
                del holder[step]
            elif isinstance(holder[step], str) and random.random() < 0.5:
                holder[step] = _mutated(random, holder[step], _YAML_PARTS)
            else:
                holder[step] = copy.deepcopy(random.choice(_JSON_VALUES))
        with _showing(text := json.dumps(value)):
            api.lint(text, name="a.json")
            source = Source("a.json", text)
            _convert(pipeline.Inputs([source], [], []), to=random.choice(["yaml", "hcl"]))
            inputs = pipeline.Inputs([Source("a.yaml", manifests)], [], [], state=source)
            _convert(inputs, resource=random.choice(["manifest", "typed", "kubectl"]))


def _slots(value):
    """Each member, at any depth, as its container and its key or index."""
    for step, member in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, step
        if isinstance(member, dict | list):
            yield from _slots(member)


def _convert(inputs: pipeline.Inputs, **options) -> None:
    try:
        findings = pipeline.convert(inputs, settings_from(options), pipeline.Destination()).findings
    except Failure as failure:
        findings = failure.findings
    list(map(record, findings))


def editor(random: Random) -> None:
    """`clean --all` keeps every comment and the meaning, and a second run finds nothing to do."""
    for _ in range(50):
        is_hcl = random.random() < 0.3
        text = _mutated(random, random.choice(_hcl_seeds()), _HCL_PARTS) if is_hcl else _some_yaml(random)
        source = Source("a.tf" if is_hcl else "a.yaml", text)
        with _showing(text):
            result = mend.clean([source], [], Settings(), everything=True).texts.get(source)
            if result is None:
                continue
            assert not mend.clean([Source(source.name, result)], [], Settings(), everything=True).texts, result
            assert _notes(source.name, result) >= _notes(source.name, text), result
            assert is_hcl or _converted(text) in (None, _converted(result)), result


def _notes(name: str, text: str) -> int:
    """The comments that mutation added; the same words inside a value are not comments."""
    [reading] = read_any([Source(name, text)])
    return text.count("note") - repr([document.value for document, _ in reading.documents]).count("note")


def _converted(text: str) -> list | None:
    try:
        items = json.loads(api.convert(text, to="json", namespace="default").text)["items"]
    except api.ConversionError:
        return None
    # Whether a literal uid is stale can no longer be told once its owner is cleaned.
    return [item | {"metadata": item["metadata"] | {"ownerReferences": None}} for item in items]


@contextlib.contextmanager
def _showing(text: str):
    try:
        yield
    except Exception as error:
        error.add_note(f"input: {text!r}")
        raise


TARGETS = {target.__name__: target for target in (reader, writer, terraform, follower, shown, editor)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()
    deadline, rounds, failures = time.monotonic() + 60 * options.minutes, 0, 0
    while not rounds or time.monotonic() < deadline:
        faulthandler.dump_traceback_later(60, exit=True)  # A round takes about a second, so this is a hang.
        try:
            TARGETS[options.target](Random(options.seed + rounds))
        except Exception:
            failures += 1
            print(f"seed {options.seed + rounds}: {traceback.format_exc(limit=-2)}", flush=True)
        rounds += 1
    print(f"{options.target}: {rounds} rounds, {failures} failures")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
