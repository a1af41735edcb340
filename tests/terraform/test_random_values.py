"""Regenerating keeps what a chart makes anew each time. Here, two renderings are made up."""

import base64
import json
from itertools import count
from random import Random

import pytest

from manifest2hcl.convert import pipeline
from manifest2hcl.core.model import Source
from manifest2hcl.settings.model import settings_from
from manifest2hcl.terraform.recall.old_files import OldFile
from manifest2hcl.terraform.types import type_named
from tests.support import blocks, deployment, doc
from tests.terraform.test_hooks import hook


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


@pytest.mark.parametrize("url", ["db://me:ONE@db:2/a", "other://you:ONE@db:1/a"])
def test_a_password_lasts_when_one_side_of_its_line_is_edited(url):
    chart = Chart()
    chart.convert(secret(url="db://me:ONE@db:1/a"))
    chart.convert(secret(url=url))
    assert chart.values() == {"url": url.replace("ONE", "Xy1Zz1Qq1")}


@pytest.mark.parametrize("options", [{}, {"resource": "kubectl"}, {"import": True}, {"roll_on_change": True}])
def test_a_password_lasts_beside_a_variable(options):
    text = secret(url="db://me:ONE@${host}/a")
    text += deployment(container="env: [{name: A, value: '${host}:TWO'}], envFrom: [{secretRef: {name: a}}]")
    chart = Chart()
    first = chart.convert(text, vars=["host"], **options)
    assert first == chart.convert(text, vars=["host"], **options) and "Xy1Zz1Qq1@${var.host}/a" in first


def test_a_variable_is_not_kept_as_a_password():
    chart = Chart()
    chart.convert(secret(password="${old}"), vars=["old"])
    chart.convert(secret(password="ONE"))
    assert chart.values() == {"password": "Xy3Zz3Qq3"}


def test_a_later_user_of_a_live_password_looks_it_up():
    chart = Chart()
    chart.convert(secret(password="ONE"), **{"import": True})
    chart.convert(secret(password="ONE") + doc("ConfigMap", "data: {url: 'db://me:ONE@a'}"))
    assert "data.kubernetes_resources.secret_a.objects[0].data.password" in chart.objects()[1]["data"]["url"]


def test_a_kept_secret_that_returns_looks_its_password_up():
    kept = doc("Secret", "stringData: {password: ONE}", metadata="annotations: {helm.sh/resource-policy: keep}")
    chart = Chart()
    for text in (kept, "", kept, kept):
        chart.convert(text + doc("ConfigMap", "data: {a: TWO}"))
    assert "secret_a.objects[0].data.password" in chart.objects()[0]["data"]["password"]


def test_a_changed_checksum_stays_changed_while_import_is_on():
    chart = Chart()
    for level in ("a", "b", "b"):
        chart.convert(
            secret(password="ONE", level=level) + deployment(template="annotations: {sum: TWO}"), **{"import": True}
        )
    assert chart.objects()[1]["spec"]["template"]["metadata"]["annotations"]["sum"] == "Ab3Cd3Ef3"


def test_a_random_name_lasts_when_the_namespace_becomes_a_variable():
    chart, text = Chart(), doc("ConfigMap", name="a-ONE")
    chart.convert(text, ignore=["invalid-name"])
    chart.convert(text, force_namespace="${var.ns}")
    assert chart.objects()[0]["metadata"]["name"] == "a-Xy1Zz1Qq1"


def test_no_text_of_a_live_secret_stays_in_an_ejected_file():
    assert "hidden" not in Chart().convert(secret(url="db://hidden:ONE@a/b"), eject=True, **{"import": True})


@pytest.mark.parametrize("options", [{}, {"vars": ["user"]}])
@pytest.mark.parametrize("text", ["key=ONE${user}", "guest:guest\n${user}:ONE", "db://${user:-app}:ONE@db/${user}"])
def test_a_password_beside_a_placeholder_stays_whole(text, options):
    chart = Chart()
    first = chart.convert(secret(file=text), **options)
    assert chart.convert(secret(file=text), **options) == first and "Xy1Zz1Qq1" in first


def test_a_new_password_is_not_taken_from_a_line_that_looks_alike():
    guest, admin = 'user "guest" has the password "guestpass" here\n', 'user "admin" has the password "ONE" too\n'
    chart = Chart()
    chart.convert(secret(file=guest, other="TWO"))
    chart.convert(secret(file=guest + admin, other="TWO"))
    assert chart.values()["file"] == guest + admin.replace("ONE", "Xy3Zz3Qq3")


def test_a_hook_s_own_random_text_lasts_beside_a_live_password():
    text = secret(password="ONE") + hook("a", "pre-upgrade").replace("press", "press, args: ['TWO:ONE']")
    chart = Chart()
    assert chart.convert(text, **{"import": True}) == chart.convert(text, **{"import": True})


@pytest.mark.parametrize("seed", range(4))
def test_any_text_is_the_same_when_it_is_regenerated(seed):
    words = [
        "user",
        "key=",
        "db://me:",
        "@host",
        " ",
        '"',
        "${a}",
        "${SHELL}",
        ": ",
        "\n",
        "guest:guest\n",
        "ONE",
        "TWO",
    ]
    random = Random(seed)
    for _ in range(25):
        text = secret(file="".join(random.choices(words, k=random.randint(2, 12))))
        options = random.choice([{}, {"vars": ["a"]}, {"import": True}, {"import": True, "vars": ["a"]}])
        chart = Chart()
        assert chart.convert(text, **options) == chart.convert(text, **options), text
