"""Run the user's own helm or kustomize. Nothing that a settings file says may make either start another program."""

import os
import re
import shutil
import subprocess

from manifest2hcl.core import limits, rules
from manifest2hcl.core.findings import Failure, file_finding
from manifest2hcl.core.model import Source
from manifest2hcl.sources.fetch import without_credentials
from manifest2hcl.sources.find import is_url
from manifest2hcl.sources.kustomizations import origin_finder
from manifest2hcl.sources.load import decode

_RESTRICTIONS = {
    # Helm hands an address of an unknown scheme to a plugin. This file is no folder of plugins.
    "HELM_PLUGINS": __file__,
    # kustomize fetches remote bases with git, whose other transports run local commands.
    "GIT_ALLOW_PROTOCOL": "https:http:ssh",
}


def build_kustomization(folder: str) -> Source:
    name = without_credentials(folder) if is_url(folder) else folder
    if not is_url(folder) and not os.path.isdir(folder):
        raise render_failure(name, "there is no such folder", "Name the folder that holds kustomization.yaml.")
    if program := shutil.which("kustomize"):
        command = [program, "build"]
    elif program := shutil.which("kubectl"):
        command = [program, "kustomize"]
    else:
        raise render_failure(name, "neither kustomize nor kubectl is on the PATH", "Install one of them.")
    # An absolute path is never taken for an option or a git address.
    text = output_of(name, [*command, folder if is_url(folder) else os.path.abspath(folder)])
    source = Source(os.path.join(name, "kustomization.yaml"), text, rendered=True)
    if not is_url(folder):
        source.origin_of = origin_finder(folder, lambda wrapper: output_of(name, [*command, wrapper]))
    return source


def output_of(name: str, command: list[str], folder: str | None = None) -> str:
    program = os.path.basename(command[0])
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=os.environ | _RESTRICTIONS,
            timeout=limits.RENDER_SECONDS,
        )
    except subprocess.TimeoutExpired:
        problem = f"{program} takes longer than the limit of {limits.RENDER_SECONDS} s"
        raise render_failure(name, problem, "Run it by hand to see what it waits for.") from None
    except (OSError, ValueError) as error:
        raise render_failure(name, f"cannot run {program}: {error}", "Check its installation.") from None
    if result.returncode:
        said = re.sub(r"(?<=://)[^\s/]*@", "", result.stderr.decode(errors="replace").strip())
        raise render_failure(name, f"{program} failed with exit code {result.returncode}", f"It says: {said}")
    return decode(name, result.stdout).text


def render_failure(name: str, message: str, advice: str) -> Failure:
    return Failure(file_finding(rules.RENDER_FAILED, name, message, advice))
