"""Run one `kubectl proxy`, on a socket in a folder that only the user can enter.

kubectl's other commands would take a process for each object. Given a list, `replace` rewrites the last-applied
annotation, and `apply` does not say which object an error is about.
"""

import contextlib
import os
import re
import select
import shutil
import subprocess
import tempfile
from collections.abc import Iterator

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Failure, Finding

_START_SECONDS = 15
# The path of a socket may have only about a hundred bytes.
_LONGEST_FOLDER = 70
# Standard input ends when we do, even by SIGKILL, so that no proxy is ever left running with the user's rights.
_KEEPER = '"$@" 2>"$0/errors" & exec >&-; read -r _; command -p rm -rf "$0"; kill -9 0'


def unusable(context: str, problem: str, advice: str | None = None) -> Failure:
    problem = re.sub(r"(?<=://)[^\s/]*@", "", " ".join(problem.split()))
    return Failure(Finding(rules.UNUSABLE_CLUSTER, f'context "{context}": {problem}', advice=advice))


@contextlib.contextmanager
def running_proxy(context: str) -> Iterator[str]:
    """Gives the path of its socket."""
    if not context:
        raise unusable(context, "the name is empty, which kubectl would take for the current context")
    if os.name != "posix":
        raise unusable(context, "asking a cluster needs Unix sockets", "On Windows, run the command in WSL.")
    if not (program := shutil.which("kubectl")):
        raise unusable(context, "kubectl is not on the PATH", "Install kubectl 1.23 or later.")
    parent = tempfile.gettempdir()
    folder = tempfile.mkdtemp(prefix="manifest2hcl-", dir=parent if len(parent) <= _LONGEST_FOLDER else "/tmp")
    path = os.path.join(folder, "socket")
    command = [program, "proxy", f"--context={context}", f"--unix-socket={path}", "--append-server-path"]
    with subprocess.Popen(
        ["/bin/sh", "-c", _KEEPER, folder, *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as keeper:
        assert keeper.stdout
        if not select.select([keeper.stdout], [], [], _START_SECONDS)[0]:
            raise unusable(context, f"kubectl does not start within {_START_SECONDS} s")
        # It prints one line, once it listens.
        if not keeper.stdout.readline():
            raise unusable(context, f"kubectl failed: {last_complaint(path)}")
        yield path


def last_complaint(socket_path: str) -> str:
    with open(os.path.join(os.path.dirname(socket_path), "errors"), errors="replace") as file:
        lines = file.read().strip().splitlines() or ["it gives no reason"]
    return re.sub(r"^E\d{4} [^]]*\] ", "", lines[-1])
