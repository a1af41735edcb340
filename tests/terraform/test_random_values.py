"""Regenerating keeps what a chart makes anew each time. Here, two renderings are made up."""

import base64
import json
from itertools import count

import pytest

from manifest2hcl.convert import pipeline
from manifest2hcl.core.model import Source
from manifest2hcl.settings.model import settings_from
from manifest2hcl.terraform.recall.old_files import OldFile
from manifest2hcl.terraform.types import type_named
from tests.support import blocks, deployment, doc


def secret(name="a", **values):
    return doc("Secret", f"stringData: {json.dumps(values)}", name)


def pem(word):
    return f"-----BEGIN KEY-----\n{word}\n-----END KEY-----\n"


class Chart:
    """In its templates, ONE and TWO are new in each rendering."""

    def __init__(self):
        self.output, self.numbers = "", count(1)

    def convert(self, template, **options):
        texts = [
            template.replace("ONE", f"Xy{n}Zz{n}Qq{n}").replace("TWO", f"Ab{n}Cd{n}Ef{n}")
            for n in (next(self.numbers) for _ in "ab")
        ]
        inputs = pipeline.Inputs([Source("a", texts[0])], rendered_again=[Source("a", texts[1])])
        previous = [OldFile(Source("a.tf", self.output), True)] if self.output else []
        result = pipeline.convert(inputs, settings_from(options), pipeline.Destination(previous=previous))
        self.output = b"".join(result.files["-"]).decode()
        return self.output

    def objects(self):
        found = [(type_named(block.labels[0]), block) for block in blocks(self.output, "resource")]
        return [known.read_block(block) for known, block in found if known]

    def values(self, index=0):
        return {key: base64.b64decode(value).decode() for key, value in self.objects()[index]["data"].items()}


@pytest.mark.parametrize("options", [{}, {"resource": "kubectl"}, {"resource": "typed"}, {"import": True}])
def test_nothing_changes(options):
    text = secret(password="ONE", url="db://me:TWO@host/a", key=pem("ONE")) + doc("ConfigMap", "data: {a: ONE}")
    text += deployment(template="annotations: {checksum: TWO}", container="env: [{name: A, value: ONE}]")
    chart = Chart()
    assert chart.convert(text, **options) == chart.convert(text, **options) == chart.convert(text, **options)


def test_the_rest_of_a_text_follows_the_chart():
    chart = Chart()
    chart.convert(secret(password="ONE", file='size=1\nkey=TWO\nurl="db://ONE@old"\n'))
    chart.convert(secret(password="ONE", file='new\nsize=2\nkey=TWO\nurl="db://ONE@new"\n', again="ONE"))
    one, two = "Xy1Zz1Qq1", "Ab1Cd1Ef1"
    assert chart.values() == {"password": one, "file": f'new\nsize=2\nkey={two}\nurl="db://{one}@new"\n', "again": one}


def test_a_value_that_is_no_longer_random_is_the_chart_s():
    chart = Chart()
    chart.convert(secret(password="ONE"))
    chart.convert(secret(password="chosen"))
    assert chart.values() == {"password": "chosen"}


def test_a_checksum_changes_with_what_it_covers():
    def checksum(user):
        chart.convert(secret(password="ONE", user=user) + deployment(template="annotations: {checksum: TWO}"))
        return chart.objects()[1]["spec"]["template"]["metadata"]["annotations"]["checksum"]

    chart = Chart()
    assert checksum("a") == checksum("a") != checksum("b") == checksum("b")


def test_a_new_certificate_renews_those_of_the_same_authority_and_no_others():
    chart = Chart()
    old = secret(ca=pem("ONE"), leaf=pem("aONE")) + secret("other", key=pem("TWO"))
    chart.convert(old)
    chart.convert(old + secret("new", ca=pem("ONE"), leaf=pem("bONE")))
    assert chart.values(0) == {"ca": pem("Xy3Zz3Qq3"), "leaf": pem("aXy3Zz3Qq3")}
    assert chart.values(2)["ca"] == chart.values(0)["ca"] and chart.values(1) == {"key": pem("Ab1Cd1Ef1")}


def test_a_random_name_stays():
    chart = Chart()
    text = doc("ConfigMap", name="run-ONE")
    assert chart.convert(text) == chart.convert(text)


def test_a_live_value_is_still_looked_up_without_import():
    chart = Chart()
    chart.convert(secret(password="ONE"), **{"import": True})
    output = chart.convert(secret(password="ONE"))
    assert "secret_a.objects[0].data.password" in output and blocks(output, "data") and not blocks(output, "import")
