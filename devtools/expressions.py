"""Compare our values of random expressions with those of terraform console: python -m devtools.expressions [COUNT]

The expressions use all that `existing/` follows, and some of what it does not. Each must be equal, or unknown to us.
"""

import json
import sys
import tempfile
from collections import Counter
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import Any

from devtools import oracles
from manifest2hcl.core.expressions import expressions_in
from manifest2hcl.core.model import Source
from manifest2hcl.core.values import same
from manifest2hcl.existing.held_objects import TerraformObjects
from manifest2hcl.sources.module_files import ModuleFiles

_BATCH = 1000
_FILES = {
    "module.tf": b"""terraform {
  required_providers {
    kubernetes = { source = "hashicorp/kubernetes" }
  }
}
variable "text" { default = "a,b" }
locals {
  text  = "base"
  line  = "x\\n"
  names = toset(["b", "a", "b", "10", "9"])
  mixed = { a = 1, b = "x", c = [true] }
}
""",
    "a_override.tf": b'locals {\n  text = "overridden"\n}\n',
    "a.yaml": b"a: 1\nb: [x, 0644]\n",
    "marked.yaml": b"\xef\xbb\xbfa: 1\r\n",
    "wide.txt": b"\xff\xfeh\x00i\x00",
    "accent.txt": "e\u0301".encode(),
    "t.tftpl": b"a: ${a}\nb: $${a}\n",
    "if.tftpl": b"%{ if true ~}\n${a}%{ endif }",
    "k/.hidden.yaml": b"{}",
    "k/b1.yml": b"[]",
    "k/sub/c.yaml": b"c: |\n  x",
}
_SCALARS = "a b 1 -1 +1 -0 0644 08 0x1F 0o17 0b11 1_000 1.10 1. .5 1e3 1e-7 1e21 1:30 y NO on ~ null true = 512Mi"
_SCALARS += " 9007199254740993 12345678901234567890123 0.12345678901234567890123 2001-01-01 2001-1-1 2001-02-30 <<"
_YAML = [*_SCALARS.split(), "2001-01-01 01:02:03", "!!str 1", "!!int '1'", "!!binary aGk=", "!x a", "'1'", '"<<"', ""]
_YAML += ['"e\\u0301"', "&x {a: 1}", "*x", "{a: 2}", "[{a: 3}]", "|\n  x", "|+\n  x\n", ">-\n  x\n  y", "a # b"]
_HEADER = "apiVersion: v1\nkind: A\nmetadata: {name: a}\n"
_NUMBERS = "0 1 2 -1 -0 10 1.0 1.50 0.1 0.00001 1e3 1e21 9007199254740993 1.0000000000000000001 12345678901234567890123"
_PATTERNS = ["*.yaml", "**/*.yaml", "**.yaml", "k/**", "k/*/*", "k/*.{yml,yaml}", "k/b?.y*", "k/[a-z]*", "./k/../a.*"]
_PATHS = [name for name in _FILES if not name.endswith(".tf")]

# For each type, its forms. A word in angle brackets stands for another expression.
_FORMS = {
    "text": (
        ['"a"', '"b"', '""', '"10"', '"9"', '" a\\n"', '"a,b"', '"e\\u0301"', '"\\u0301"', '"<\\u001f"', '"$${a}"'],
        ["local.text", "local.line", "var.text", "path.module", "file(<path>)", "filebase64(<path>)"],
        ['"x${<scalar>}"', '"${<text>}${<scalar>}"', '"${""}${<scalar>}"', "trimspace(<text>)", "chomp(<text>)"],
        ["base64encode(<text>)", "jsonencode(<any>)", "templatefile(<path>, { a = <scalar> })", "<texts>[<number>]"],
        ["(<<-E\n    a\n      ${<scalar>}\n  E\n)", "chomp(<<E\n${<scalar>}\nE\n)", "(<bool> ? <text> : <any>)"],
    ),
    "number": ([*_NUMBERS.split()], ["length(<collection>)", "(<bool> ? <number> : <scalar>)", "local.mixed.a"]),
    "bool": (
        ["true", "false"],
        ["(<scalar> == <scalar>)", "(<any> != <any>)", "(<number> > <number>)", "(<bool> == <bool> ? <bool> : false)"],
    ),
    "texts": (
        ['["b", "a", "b"]', "[]", "local.names"],
        ["[<text>, <text>]", "toset(<texts>)", "split(<text>, <text>)", "compact(<texts>)", "concat(<texts>, <list>)"],
        ["fileset(path.module, <pattern>)", "(<bool> ? <texts> : <list>)", "[for k, v in <collection> : k]"],
    ),
    "list": (
        ["[]", '[1, "a", null]'],
        ["<texts>", "[<any>, <any>]", "flatten(<list>)", "toset(<list>)", "(<bool> ? <list> : <list>)"],
        ["[for k, v in <collection> : [k, v] if v != <scalar>]", "[for v in <collection> : <any> if <bool>]"],
        ["provider::kubernetes::manifest_decode_multi(<manifests>)", "concat(<list>, <list>)"],
    ),
    "map": (
        ["{}", "local.mixed", '{ b = "x", a = "y" }'],
        ["{ a = <any>, (<scalar>) = <any> }", "merge(<map>, <map>)", "merge(<map>, <any>)", "(<bool> ? <map> : <map>)"],
        ["{ for k, v in <collection> : k => v }", '{ for v in <texts> : "${v}" => <any> }', "yamldecode(<yaml>)"],
        ["yamldecode(<yaml>)", "yamldecode(file(<path>))", "provider::kubernetes::manifest_decode(<manifests>)"],
    ),
    "scalar": (['"a"', "1", "true", "null"], ["<text>", "<text>", "<number>", "<bool>"]),
    "collection": (["local.names", "local.mixed"], ["<texts>", "<list>", "<map>"]),
    "any": (
        ['"a"', "1", "null", "[]"],
        ["<scalar>", "<text>", "<collection>", "<collection>", "<map>.a", "<collection>[<scalar>]", "sensitive(<any>)"],
        ["jsondecode(jsonencode(<any>))", "jsondecode(<json>)", "yamldecode(yamlencode(<any>))"],
    ),
}


def expression(random: Random, kind: str = "any", depth: int = 4) -> str:
    if kind not in _FORMS:
        return _text_of(random, kind)
    literals, *others = _FORMS[kind]
    is_literal = depth <= 0 or (depth < 4 and random.random() < 0.3)
    pieces = random.choice(literals if is_literal else [form for forms in others for form in forms])
    for name in (*_FORMS, "path", "pattern", "yaml", "manifests", "json"):
        pieces = pieces.replace(f"<{name}>", f"\0{name}\0")
    parts = pieces.split("\0")
    is_alias = len(parts) == 3 and not parts[0] and not parts[2]
    parts[1::2] = [expression(random, name, depth if is_alias else depth - 1) for name in parts[1::2]]
    return "".join(parts)


def _text_of(random: Random, kind: str) -> str:
    def lines() -> str:
        keys = [random.choice(["a", "b", "c", random.choice(_YAML[:-10])]) for _ in range(random.randint(1, 3))]
        return "\n".join(f"{key}: {random.choice(_YAML)}" for key in keys) + random.choice(["", "\n", "\n"])

    if kind == "path":
        return f'"{random.choice(["", "${path.module}/"])}{random.choice(_PATHS)}"'
    if kind == "pattern":
        return json.dumps(random.choice(_PATTERNS))
    if kind == "json":
        return json.dumps(f'{{"a": {random.choice(_NUMBERS.split())}, "{random.choice("ab")}": "e\\u0301"}}')
    if kind == "yaml":
        return json.dumps(random.choice(["", "", "---\n", "# a\n"]) + lines() + random.choice(["", "", "", "\n---\n"]))
    return json.dumps("\n---\n".join(_HEADER + lines() for _ in range(random.randint(1, 2))))


def compare(seed: int, count: int) -> tuple[Counter[str], list[str]]:
    """How many had each outcome, and a line for each that differs."""
    random = Random(seed)
    expressions = [expression(random) for _ in range(count)]
    outcomes: Counter[str] = Counter()
    differences = []
    with tempfile.TemporaryDirectory() as folder:
        write_module(Path(folder))
        ours = [our_value(code, Path(folder)) for code in expressions]
        theirs = oracles.console_evaluates(expressions, Path(folder))
    for code, mine, real in zip(expressions, ours, theirs, strict=True):
        if real is None:
            # An error in a part that is not used fails the whole plan, and leaves no value to compare.
            outcomes["an error to Terraform, and " + ("unknown" if mine is None else "known")] += 1
        elif mine is None or same(mine, real):
            outcomes["unknown" if mine is None else "equal"] += 1
        else:
            outcomes["different"] += 1
            differences.append(f"{code}: Terraform gives {real[0]!r}, and we give {mine[0]!r}")
    return outcomes, differences


def write_module(folder: Path) -> None:
    """The locals and files that the expressions refer to."""
    for name, content in _FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)


def our_value(code: str, folder: Path) -> list[Any] | None:
    """In the form that `oracles.console_evaluates` gives. None if it is unknown."""
    text = f'resource "kubernetes_manifest" "a" {{\n  manifest = {{ apiVersion = "v1", kind = "A", v = {code} }}\n}}\n'
    sources = [Source(f"{folder}/main.tf", text)]
    found = TerraformObjects(sources, [], ModuleFiles(sources), guesses=False)
    if not found.held or any(expressions_in(value := [found.held[0].manifest.body["v"]])):
        return None
    return json.loads(json.dumps(value), parse_int=Decimal, parse_float=Decimal)


def main() -> int:
    outcomes: Counter[str] = Counter()
    for seed in range(int(sys.argv[1] if sys.argv[1:] else 20_000) // _BATCH):
        counted, differences = compare(seed, _BATCH)
        outcomes += counted
        sys.stdout.writelines(f"seed {seed}: {line}\n" for line in differences)
    print(dict(outcomes))
    return 1 if outcomes["different"] else 0


if __name__ == "__main__":
    sys.exit(main())
