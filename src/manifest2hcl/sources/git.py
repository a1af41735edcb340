"""What the git repository around a file knows of it."""

import os
import re
from collections.abc import Iterator


def upwards(folder: str) -> Iterator[str]:
    """The folder and those above it, as far as the root of its repository."""
    while True:
        yield folder
        parent = os.path.dirname(folder)
        if parent == folder or os.path.exists(os.path.join(folder, ".git")):
            return
        folder = parent


def repository_of(folder: str) -> str | None:
    *_, top = upwards(os.path.realpath(folder))
    return top if os.path.exists(os.path.join(top, ".git")) else None


def git_pattern(name: str) -> str:
    """For a file beside the .gitignore or .gitattributes."""
    return "/" + re.sub(r"[^\w.-]", "?", name)


def tracked_copy(path: str) -> bytes | None:
    """The file as it was last added or committed. None if git does not track it."""
    folder, name = os.path.split(os.path.abspath(path))
    if not repository_of(folder):
        return None
    import subprocess

    # While a merge has conflicts, the index has no one copy.
    for revision in ("", "HEAD"):
        command = ["git", "-c", "core.fsmonitor=false", "cat-file", "blob", f"{revision}:./{name}"]
        try:
            result = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
        except OSError:
            return None
        if result.returncode == 0:
            return result.stdout
    return None
