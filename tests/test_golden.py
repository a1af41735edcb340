"""Every fixture's whole output is pinned, so that no change to it goes unread."""

import pytest

from devtools import golden

OUTPUTS = golden.outputs()


@pytest.mark.parametrize("path", OUTPUTS, ids=lambda path: path.name)
def test_the_output_is_as_pinned(path):
    assert OUTPUTS[path] == path.read_text(), "if this is meant, run: python -m devtools.golden"


def test_no_golden_file_has_lost_its_fixture():
    assert {path for path in golden.GOLDEN.rglob("*") if path.is_file()} == set(OUTPUTS)
