"""An expression has Terraform's value, or none. The stack checks each row against terraform console."""

import json
from decimal import Decimal

import pytest

from devtools import expressions, oracles
from manifest2hcl.core.values import same

KNOWN = [
    ("merge({ a = 1, b = 1 }, { a = 2 })", {"a": 2, "b": 1}),
    ('{ for k, v in toset(["b", "a"]) : k => v }', {"a": "a", "b": "b"}),
    ("[for k, v in { b = 1, a = 2 } : [k, v] if v != 3]", [["a", 2], ["b", 1]]),
    ('[for k, v in ["b", "a"] : k if v == "a"]', [1]),
    ("local.names", ["10", "9", "a", "b"]),
    ("[1 == true, 1 != 1, null == null]", [False, False, True]),
    ('[false ? 1 : "a", true ? 1 : 0, false ? ["a"] : []]', ["a", 1, []]),
    ('"${1}"', 1),
    ('"a${0.5}${true}"', "a0.5true"),
    ('"e${"\\u0301"}"', "\xe9"),
    ('{ "e\\u0301" = yamldecode("\\"e\\\\u0301\\"") }', {"\xe9": "\xe9"}),
    ("local.text", "overridden"),
    (
        'provider::kubernetes::manifest_decode_multi("# a\\n---\\napiVersion: a\\nkind: A\\nmetadata: {}\\na: 0644")',
        [{"apiVersion": "a", "kind": "A", "metadata": {}, "a": 420}],
    ),
    ('trimspace(" \\u001fa\\u00a0")', "\x1fa"),
    ('compact(concat(split(",", "a,,b"), [null, "c"]))', ["a", "b", "c"]),
    ('flatten([[1, [2]], toset(["b", "a"])])', [1, 2, "a", "b"]),
    ("[length(local.names), length(local.mixed)]", [4, 3]),
    ('jsonencode({ b = "<", a = 0.5 })', '{"a":0.5,"b":"\\u003c"}'),
    ('base64encode(file("marked.yaml"))', "77u/YTogMQ0K"),
    ('[yamldecode(file("marked.yaml")), file("accent.txt")]', [{"a": 1}, "\xe9"]),
    ('templatefile("${path.module}/t.tftpl", { a = 1 })', "a: 1\nb: ${a}\n"),
    ('yamldecode("0644: [0644, 1_000, 2001-1-1, no]")', {"644": [644, "1_000", "2001-01-01T00:00:00Z", False]}),
    ('yamldecode("a: |\\n  x")', {"a": "x"}),
    ('fileset(path.module, "k/**")', ["k/.hidden.yaml", "k/b1.yml", "k/sub/c.yaml"]),
    ('fileset(path.module, "k/**.{yml,yaml}")', ["k/.hidden.yaml", "k/b1.yml"]),
]
# A naive reading gives each of these another value than Terraform's.
UNKNOWN = [
    'tomap({ a = 1, b = "x" })',
    'true ? 1 : "a"',
    "{ a = 1, (local.text) = 2, overridden = 3 }",
    'length({ "a,b" = 1, (var.text) = 2 })',
    'flatten([var.text == "" ? [] : ["a"], "b"])[0]',
    'compact([var.text == "" ? "a" : "", "b"])[0]',
    'toset([1, "1"])',
    'split("", "ab")',
    'true ? [1] : ["a"]',
    'true ? ["b", "a"] : toset(["c"])',
    '"10" > "9"',
    'split(",", "a") == ["a"]',
    '"x${0.00001}"',
    '"${""}${1}"',
    "jsonencode(1e21)",
    "1.0000000000000000001",
    '"${path.module}/x"',
    'length(split(",", "c,${var.text}"))',
    'length(toset(["a,b!", "${var.text}!"]))',
    '{ "a,b" = 1, (var.text) = 2 }["a,b"]',
    '[for v in ["a,b"] : v if v != var.text]',
    'yamldecode("a: !!binary aGk=")',
    'yamldecode("\\"<<\\": {a: 1}")',
    "chomp(<<E\n${local.line}\nE\n)",
    'templatefile("if.tftpl", { a = 1 })',
]
REFUSED = [
    "local.names[0]",
    '["a"][-1]',
    'merge({}, ["a"])',
    'provider::kubernetes::manifest_decode("kind: A\\n---\\nkind: B")',
    "concat(local.names, [])",
    '{ for v in ["a", "a"] : v => 1 }',
    'jsondecode("a: 1")',
    'file("wide.txt")',
    'yamldecode("a: 1\\n---\\n")',
]


@pytest.fixture
def module(tmp_path):
    expressions.write_module(tmp_path)
    return tmp_path


def exact(value):
    return json.loads(json.dumps([value]), parse_int=Decimal, parse_float=Decimal)


@pytest.mark.parametrize(("code", "value"), KNOWN)
def test_what_is_followed_has_terraform_s_value(module, code, value):
    assert same(expressions.our_value(code, module), exact(value))


@pytest.mark.parametrize("code", UNKNOWN + REFUSED)
def test_what_is_not_sure_is_unknown(module, code):
    assert expressions.our_value(code, module) is None


@pytest.mark.stack
def test_terraform_agrees_with_the_tables(module):
    values = oracles.console_evaluates([*(code for code, _ in KNOWN), *REFUSED, *UNKNOWN], module)
    assert same(values[: -len(UNKNOWN)], [*(exact(value) for _, value in KNOWN), *[None] * len(REFUSED)])
    assert all(values[-len(UNKNOWN) :])


@pytest.mark.stack
def test_random_expressions_are_equal_or_unknown():
    outcomes, differences = expressions.compare(seed=1000, count=1000)
    assert differences == []
    assert outcomes["equal"] > outcomes["unknown"]
