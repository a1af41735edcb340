"""Replace files so that each is always whole: old or new."""

import contextlib
import os
import stat
from collections.abc import Sequence
from typing import NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Failure, Finding, Place
from manifest2hcl.core.model import Source


class Change(NamedTuple):
    path: str
    # None where there is no file, before or after.
    old: bytes | None
    new: bytes | None


def unsafe(path: str, message: str, advice: str | None = None) -> Failure:
    return Failure(Finding(rules.UNSAFE_OUTPUT, message, at=Place(Source(path, "")), advice=advice))


def existing_bytes(path: str) -> bytes | None:
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise unsafe(path, f"cannot read the file: {error.strerror}", "Check its permissions.") from None


def write_all(changes: Sequence[Change]) -> None:
    """Nothing is replaced until everything is written, so a full disk changes no file."""
    staged: dict[str, str] = {}
    path = ""
    try:
        for path, _, new in changes:
            if new is not None:
                _stage(path, new, staged)
        for temporary, path in staged.items():
            os.replace(temporary, path)
        for path, _, new in changes:
            if new is None:
                os.remove(path)
    except OSError as error:
        raise unsafe(path, f"cannot write the file: {error.strerror}", "Check the folder and the free space.") from None
    finally:
        for temporary in staged:
            with contextlib.suppress(OSError):
                os.remove(temporary)


def _stage(path: str, data: bytes, staged: dict[str, str]) -> None:
    if os.path.exists(path) and not os.path.isfile(path):
        with open(path, "wb") as device:  # Such as /dev/stdout, which must not be replaced.
            device.write(data)
        return
    target = os.path.realpath(path)
    old = os.stat(target) if os.path.exists(target) else None
    os.makedirs(os.path.dirname(target), exist_ok=True)
    # Terraform and our folder walk both pass over this name, should a kill leave it behind.
    temporary = os.path.join(os.path.dirname(target), f".manifest2hcl-{os.urandom(6).hex()}.tmp")
    with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if old else 0o666)) as file:
        staged[temporary] = target
        file.write(data)
        file.flush()
        if old:
            os.fsync(file.fileno())  # Only a file that replaces another can lose anything in a power cut.
    if old:
        if hasattr(os, "chown"):
            with contextlib.suppress(PermissionError):
                os.chown(temporary, old.st_uid, old.st_gid)
        os.chmod(temporary, stat.S_IMODE(old.st_mode))
