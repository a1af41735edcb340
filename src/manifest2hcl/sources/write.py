"""Replace files so that each is always whole: old or new."""

import contextlib
import os
import stat
from collections.abc import Sequence
from typing import NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Failure, Finding, file_finding

# Such a file holds the values of Secrets.
PRIVATE_SUFFIX = ".auto.tfvars"


class Change(NamedTuple):
    path: str
    # None where there is no file, before or after.
    old: bytes | None
    new: bytes | None


def unsafe(path: str, message: str, advice: str | None = None) -> Failure:
    return Failure(file_finding(rules.UNSAFE_OUTPUT, path, message, advice))


def existing_bytes(path: str) -> bytes | None:
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise unsafe(path, f"cannot read the file: {error.strerror}", "Check its permissions.") from None


def obstacle(change: Change) -> Finding | None:
    """Why the file must stay as it is."""
    if os.path.exists(change.path) and not os.path.isfile(change.path):
        return None
    if existing_bytes(change.path) != change.old:
        return changed_meanwhile(change.path)
    if change.old is not None and not os.stat(change.path).st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):
        return unsafe(change.path, "this file is read-only", "Make it writable, or leave it out.").findings[0]
    return None


def changed_meanwhile(path: str) -> Finding:
    return unsafe(path, "this file has changed since it was read", "Run the command again.").findings[0]


def write_all(changes: Sequence[Change]) -> None:
    """Nothing is replaced until everything is written, so a full disk changes no file."""
    staged: dict[str, str] = {}
    path = ""
    try:
        for path, _, new in changes:
            if new is not None:
                _stage(path, new, staged)
        if obstacles := [finding for change in changes if (finding := obstacle(change))]:
            raise Failure(*obstacles)
        for temporary, path in staged.items():
            _replace(temporary, path)
        written = {_file_id(path) for path in staged.values()}
        for path, _, new in changes:
            # On a disk that ignores case, the old name of a file may be its new one too.
            if new is None and _file_id(path) not in written:
                os.remove(path)
    except OSError as error:
        raise unsafe(path, f"cannot write the file: {error.strerror}", "Check the folder and the free space.") from None
    finally:
        for temporary in staged:
            with contextlib.suppress(OSError):
                os.remove(temporary)


def _file_id(path: str) -> tuple[int, int]:
    status = os.lstat(path)
    return status.st_dev, status.st_ino


def _replace(temporary: str, path: str) -> None:
    if not os.path.exists(path) or os.stat(path).st_nlink == 1:
        os.replace(temporary, path)
        return
    # Renaming would part the file from its other hard links. The staged copy stays until this one is whole.
    with open(temporary, "rb") as new, open(path, "r+b") as file:
        file.write(new.read())
        file.truncate()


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
    is_private = path.endswith(PRIVATE_SUFFIX)
    mode = 0o600 if old or is_private else 0o666
    with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        staged[temporary] = target
        file.write(data)
        file.flush()
        if old:
            os.fsync(file.fileno())  # Only a file that replaces another can lose anything in a power cut.
    if old and not is_private:
        if hasattr(os, "chown"):
            with contextlib.suppress(PermissionError):
                os.chown(temporary, old.st_uid, old.st_gid)
        os.chmod(temporary, stat.S_IMODE(old.st_mode))
