"""Seeded property tests against the real Terraform and kubectl. They need no cluster."""

import json
from random import Random

import pytest

from devtools import fuzz, generators, oracles, probe
from manifest2hcl.core.model import Source
from manifest2hcl.core.values import same
from manifest2hcl.emit.json import write_json
from manifest2hcl.emit.yaml import write_yaml
from manifest2hcl.hcl.writer import write_value
from manifest2hcl.kube.quantity import canonical
from manifest2hcl.lint import mend
from manifest2hcl.read.yaml_values import read_yaml
from manifest2hcl.settings.model import Settings
from tests.support import ROOT, doc, hcl, only

pytestmark = pytest.mark.stack
SEEDS = range(4)


def assert_same(expected, actual):
    assert [pair for pair in zip(expected, actual, strict=True) if not same(*pair)] == []


def yamldecode(text):
    return oracles.terraform_evaluates('yamldecode(file("a.yaml"))', {"a.yaml": text})


def plain_scalars(seed):
    random = Random(seed)
    return doc("Widget", "spec:\n" + "".join(f"- {generators.plain_scalar(random)}\n" for _ in range(2000)))


@pytest.mark.parametrize("target", fuzz.TARGETS)
@pytest.mark.parametrize("seed", SEEDS)
def test_fuzz_targets(target, seed):
    fuzz.TARGETS[target](Random(seed))


def test_opentofu_evaluates_our_hcl_alike():
    values = [generators.value(Random(seed)) for seed in range(500)]
    assert_same(values, oracles.terraform_evaluates(write_value(values), program="tofu"))


@pytest.mark.parametrize("seed", SEEDS)
def test_text_around_a_variable_stays_text(seed):
    random = Random(seed)
    pairs = [[generators.text(random).rstrip("$") for _ in range(2)] for _ in range(300)]
    body = {"apiVersion": "a/v1", "kind": "A", "metadata": {"name": "a"}, "spec": ["${name}".join(p) for p in pairs]}
    written = hcl(json.dumps(body), vars=["name"], map_only=True)
    evaluated = oracles.terraform_evaluates(written, {"name.tf": 'variable "name" { default = "|" }'})
    assert_same(["|".join(pair) for pair in pairs], evaluated["spec"])


@pytest.mark.parametrize("code", ["a+1", "-a", "!(a>1)?a:- 2", '{b=a,"c"=[a,1]}', "max([a,2][0],a%2)", "a- -1"])
def test_live_expressions_are_formatted(code):
    written = hcl(doc("Widget", f"spec:\n  b: ${{{code}}}\n  c: |\n    ${{ {code} }}\n    x"), vars=["a"])
    assert oracles.terraform_formats(written) == written


@pytest.mark.parametrize("seed", SEEDS)
def test_plain_scalars_read_as_kubectl_reads_them(seed):
    text = plain_scalars(seed)
    assert_same(oracles.kubectl_reads(text)[0]["spec"], read_yaml(text)[0][2]["spec"])


@pytest.mark.parametrize("seed", SEEDS)
def test_plain_keys_read_as_kubectl_reads_them(seed):
    random = Random(seed)
    keys = [key for _ in range(1000) if (key := generators.plain_scalar(random)) not in ("~", "null", "Null", "<<")]
    keys = [key for key in keys if sum(map(str.isdigit, key)) < 16]  # kubectl refuses a key beyond int64.
    text = doc("Widget", "spec:\n" + "".join(f"- {key}: a\n" for key in keys))
    assert_same(oracles.kubectl_reads(text)[0]["spec"], only(text)["spec"])


@pytest.mark.parametrize("seed", SEEDS)
def test_our_yaml_and_json_read_the_same_everywhere(seed):
    random = Random(seed)
    values = [generators.value(random) for _ in range(400)] + [generators.plain_scalar(random) for _ in range(200)]
    body = {"apiVersion": "a/v1", "kind": "A", "metadata": {"name": "a"}, "spec": [*values, {"k" * 2000: "long"}]}
    text = write_yaml(body)
    for read in (oracles.kubectl_reads(text)[0], yamldecode(text), read_yaml(text)[0][2], json.loads(write_json(body))):
        assert_same(body["spec"], read["spec"])


@pytest.mark.parametrize("seed", SEEDS)
def test_after_clean_all_yamldecode_agrees_with_kubectl(seed):
    source = Source("a.yaml", plain_scalars(seed))
    text = mend.clean([source], [], Settings(), everything=True).texts[source]
    assert_same(only(source.text)["spec"], yamldecode(text)["spec"])


@pytest.mark.parametrize("seed", SEEDS)
def test_quantities_are_spelled_as_the_real_types_spell_them(seed):
    random = Random(seed)
    written = [generators.quantity(random) for _ in range(1000)]
    volumes = [{"emptyDir": {"sizeLimit": text}} for text in written]
    spec = {"overhead": {f"a{index}": text for index, text in enumerate(written)}, "volumes": volumes}
    [pod] = probe.through_go_types([{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec}])
    echoed = [
        (volume["emptyDir"]["sizeLimit"], pod["spec"]["overhead"][f"a{index}"])
        for index, volume in enumerate(pod["spec"]["volumes"])
    ]
    ours = [(canonical(text), canonical(text, milli=True)) for text in written]
    assert [row for row in zip(written, ours, echoed, strict=True) if row[1] != row[2]] == []


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("examples/*/*.tf")), ids=lambda path: f"{path.parent.name}/{path.name}"
)
def test_the_examples_are_formatted(path):
    assert oracles.terraform_formats(path.read_text()) == path.read_text()
