"""`convert > FILE`. The shell has emptied the file, and to Terraform an empty file means: destroy everything."""

import os
import stat
import sys
from contextlib import suppress

from manifest2hcl.core.model import TERRAFORM_SUFFIXES
from manifest2hcl.sources.find import relative_path

# This is no HCL, and Terraform quotes the line as it refuses it.
_FAILURE = b"manifest2hcl failed: mend the input and convert again, or restore this file, before you run Terraform\n"


def redirected_terraform_file() -> str | None:
    """The Terraform file that standard output goes to, if nothing is in it yet."""
    path = _path() if is_regular_file() and not os.fstat(sys.stdout.fileno()).st_size else ""
    return relative_path(path) if path.endswith(TERRAFORM_SUFFIXES) and os.path.isfile(path) else None


def is_regular_file() -> bool:
    with suppress(OSError, ValueError):
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    return False


def mark_as_failed() -> None:
    with suppress(OSError):
        os.write(sys.stdout.fileno(), _FAILURE)


def _path() -> str:
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(sys.stdout.fileno(), fcntl.F_GETPATH, bytes(1024)).rstrip(b"\0"))
    return os.path.realpath(f"/dev/fd/{sys.stdout.fileno()}")
