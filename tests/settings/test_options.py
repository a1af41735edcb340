"""The table of options, as flags and as keys of the settings file."""

import re

import pytest

from manifest2hcl.core.findings import Failure
from manifest2hcl.settings.model import settings_from
from tests.support import doc, run, write


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (None, ()),
        ("typed", ("typed",)),
        ("typed, manifest,kubectl", ("typed", "manifest", "kubectl")),
        (["kubectl", "manifest"], ("kubectl", "manifest")),
    ],
)
def test_resource_types_are_an_order_of_preference(given, expected):
    assert settings_from({"resource": given}).resource == expected
    assert settings_from({"rules": [{"select": "Pod", "resource": given}]}).per_object[-1].resource == expected


@pytest.mark.parametrize("given", ["", "typed,", "helm", ["typed", 1], {"typed": 1}])
def test_an_unknown_resource_type_is_refused(given):
    with pytest.raises(Failure, match="no resource type"):
        settings_from({"resource": given})


def test_help_shows_the_options_in_groups():
    shown = run("convert", "--help").stdout
    assert re.search(r"\nInput:\n.*--crds.*\nOutput:\n.*--force.*\nTerraform:\n.*--resource", shown, re.S)


def test_force_is_a_key_and_a_flag_of_sync(tmp_path):
    settings = "conversions: {a: {inputs: [a.yaml], output: a.tf, force: true, resource: [manifest]}}"
    write(tmp_path, {"a.yaml": doc("ConfigMap"), "manifest2hcl.yaml": settings})
    assert run("sync", "--force", cwd=tmp_path).stderr.endswith("wrote a.tf\n")
