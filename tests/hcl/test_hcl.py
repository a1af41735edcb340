"""HCL syntax, written and read. tests/stack/test_languages.py checks the same against Terraform."""

import json

import pytest

from manifest2hcl.core.expressions import Expression, joined
from manifest2hcl.hcl import exact_text, grammar
from manifest2hcl.hcl.align import align
from manifest2hcl.hcl.json_syntax import json_blocks
from manifest2hcl.hcl.outline import outline_block
from manifest2hcl.hcl.reader import read_blocks
from manifest2hcl.hcl.syntax import HclError
from manifest2hcl.hcl.writer import Block, write_block, write_value

VAR = Expression.of("var.a")


def read(source):
    [block] = read_blocks(f"locals {{\n  it = {source}\n}}\n")
    return block.attributes["it"]


@pytest.mark.parametrize(
    ("value", "written"),
    [
        ("a\nb\n", "<<-EOT\n  a\n  b\nEOT"),
        ("a\nb", "chomp(<<-EOT\n  a\n  b\nEOT\n)"),
        (" a\n b\n", "<<EOT\n a\n b\nEOT"),
        ("EOT\n", "<<-EOT1\n  EOT\nEOT1"),
        ("a\r\nb", r'"a\r\nb"'),
        ("${a} %{b}", '"$${a} %%{b}"'),
        ("\U0001fae9\u200d", '"\U0001fae9\\u200d"'),
        ({"for": 1, "a.b": True}, '{\n  "for" = 1\n  "a.b" = true\n}'),
        ({"a": 1, "long": {"b": None}}, "{\n  a = 1\n  long = {\n    b = null\n  }\n}"),
        (joined("$", VAR), '"${"$"}${var.a}"'),
        ([1.5, "a", {}], '[1.5, "a", {}]'),
    ],
)
def test_values_are_written_so_and_read_back(value, written):
    assert write_value(value) == written
    assert read(written) == value


def test_a_comment_stays_on_its_line():
    assert write_block(Block("a", (), [], ["b\nc {"])) == b"# b\\nc {\na {}\n"


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("/* c */ 1", 1),
        ("0644 # c", 644),
        ("-1e3", -1000),
        ("<<_E\n  a\n_E", "  a\n"),
        ('"${\n var.a\n }"', VAR),
        ('"a${"b"}\\u00e9#"', "ab\u00e9#"),
        ('{ a : 1, "b" = [\n 2, // c\n ], (var.a) = null }', {"a": 1, "b": [2], VAR: None}),
        ("{ true = false }", {"true": False}),
        ("(\n 1\n )", 1),
    ],
)
def test_literals_as_people_write_them(source, value):
    assert read(source) == value


@pytest.mark.parametrize(
    ("source", "references"),
    [
        ("-var.n", {"var.n"}),
        ('"var.a ${local.b.c[data.d.e.f]}"', {"local.b", "data.d.e"}),
        ("(var.a\n  .b)", {"var.a"}),
        ("var.a ? var.b ? 1 : 2 : aws_x.y[*].id", {"var.a", "var.b", "aws_x.y"}),
        ("{ for k, v in var.a : 1 => 2... if !var.b }", {"var.a", "var.b"}),
        ("provider::p::f(var.a...)", {"var.a"}),
        ('"%{ if var.a ~} b %{~ endif }"', {"var.a"}),
    ],
)
def test_an_expression_knows_what_it_refers_to(source, references):
    expression = read(source)
    assert expression.references == references
    assert all(grammar.tree_of(code.skeleton) for code in expression.codes if code.skeleton)


def test_grammar_is_checked():
    assert grammar.tree_of(read("[for a in var.b : a : a]").code.skeleton) is None


@pytest.mark.parametrize(
    "text", ["a {", 'a "b {}', "a { b = }", "a { b = 1 c = 2 }", "a {\nb = <<E\n}", "a = 1", 'a { b = "\\q" }', "/* a"]
)
def test_what_is_not_understood_is_an_error(text):
    with pytest.raises(HclError):
        list(read_blocks(text))


def test_blocks_are_found_in_any_layout_but_not_in_comments_or_text():
    text = '/*\nvariable "a" {}\n*/\n  b c "d" { e = <<E\nf {}\nE\n}\n# why\ng {\n h {}\n h { i = 1 }\n}'
    first, second = read_blocks(text)
    assert (first.header, second.comments, second.values()) == (("b", "c", "d"), ("why",), {"h": [{}, {"i": 1}]})


def test_an_outline_knows_where_each_value_is():
    text = 'a {\n  b = f({ c = [1, "d"] })\n}\n'
    [block] = read_blocks(text)
    node = outline_block(text, block.span).child("b").arguments[0].child("c").child(1)
    assert text[node.start : node.end] == '"d"'


def test_neighbours_are_aligned_until_a_bracket_stays_open():
    before = "a {\n  b = 1\n  long = 2\n  c = {\n    d   = 3\n  }\n}\n"
    assert align(before) == "a {\n  b    = 1\n  long = 2\n  c = {\n    d = 3\n  }\n}\n"


def test_json_syntax_gives_the_same_blocks():
    root = json.loads('{"//": "c", "variable": {"a": {}}, "resource": [{"t": {"n": {"x": "${var.a}"}}}]}')
    blocks = [(block.header, block.attributes) for _, block in json_blocks(root)]
    assert blocks == [(("variable", "a"), {}), (("resource", "t", "n"), {"x": VAR})]


def test_text_outside_nfc_is_written_with_escapes():
    value = {"a": "e\u0301 @U+", "b": "\u00e9"}
    written = write_value(exact_text.encoded(value))
    assert written == 'replace(jsonencode({\n  a = "e@U++00000301 @U+"\n  b = "\u00e9"\n}), "@U++", "\\\\U")'
    assert exact_text.read(read(written)) == value
