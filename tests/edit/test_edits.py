"""An edit leaves every other value its spelling and its place, and is made whole or not at all."""

from tests.support import doc, hcl, notices, only, resources

TWO_CONTAINERS = doc(
    "Pod",
    "spec:\n  containers:\n"
    "  - {name: side, image: s, env: [{name: MODE, value: debug}]}\n"
    "  - {name: app, image: a, env: [{name: PORT, value: 08080}], colour: red}",
)


def test_a_value_keeps_its_own_spelling_when_an_earlier_element_goes():
    [container] = only(TWO_CONTAINERS, strip=["spec.containers[0]"])["spec"]["containers"]
    assert container["env"] == [{"name": "PORT", "value": "08080"}]


def test_a_finding_keeps_its_line_when_an_earlier_element_goes():
    assert "<input>:8:" in notices(TWO_CONTAINERS, strip=["spec.containers[0]"], to="yaml")


def test_a_value_keeps_its_spelling_under_a_key_that_becomes_live():
    text = doc("ConfigMap", "data:\n  ${env}-version: 1.10\n  ${env}-country: no\n  plain: 1.10")
    assert list(resources(text, vars=["env"])[0]["manifest"]["data"].values()) == ["1.10", "no", "1.10"]


def test_keeping_one_half_of_a_change_vetoes_all_of_it():
    assert only(doc("Secret", "stringData: {a: b}"), keep=["data"])["stringData"] == {"a": "b"}


def test_a_stripped_namespace_is_filled_in_again():
    text = doc("ConfigMap", metadata="namespace: old")
    assert only(text, namespace="new", strip=["metadata.namespace"])["metadata"]["namespace"] == "new"


def test_expressions_that_look_alike_are_not_mixed_up():
    text = hcl(doc("ConfigMap", "data:\n  half: ${env}-${var.env}\n  live: ${env}-${env}"), vars=["env"])
    assert 'half = "${var.env}-$${var.env}"' in text and 'live = "${var.env}-${var.env}"' in text
