"""A system that has run out of something gives a message."""

import subprocess
import sys

import pytest

PROGRAM = """
import errno, sys
from manifest2hcl import cli
from manifest2hcl.cli import lint

def fail(*_):
    raise %s

lint.lint_files = fail
sys.argv = ["manifest2hcl", "lint", "--isolated", "-"]
cli.run()
"""


@pytest.mark.parametrize(
    ("error", "message"),
    [("MemoryError", "there is not enough memory for this input"), ("OSError(errno.EMFILE, 'Too many')", "Too many")],
)
def test_it_is_told_in_one_line(error, message):
    result = subprocess.run([sys.executable, "-c", PROGRAM % error], capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stderr) == (2, f"error: {message}\n")
