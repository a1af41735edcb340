"""Run the user's own helm or kustomize. Nothing that a settings file says may make either start another program."""

import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

from manifest2hcl.core import limits, rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Failure, Finding, Place
from manifest2hcl.core.model import Source
from manifest2hcl.core.values import dig
from manifest2hcl.kube import table
from manifest2hcl.read.documents import read_documents
from manifest2hcl.settings.model import Settings
from manifest2hcl.settings.renders import Chart
from manifest2hcl.sources.fetch import without_credentials
from manifest2hcl.sources.find import is_url
from manifest2hcl.sources.load import decode, load

# By the path of each template in its chart.
Rendering = dict[str, Source]

_RESTRICTIONS = {
    # Helm hands an address of an unknown scheme to a plugin. This file is no folder of plugins.
    "HELM_PLUGINS": __file__,
    # kustomize fetches remote bases with git, whose other transports run local commands.
    "GIT_ALLOW_PROTOCOL": "https:http:ssh",
}
_TEMPLATE_HEADING = r"(?m)^---\r?\n# Source: [^/\n]*/([^\r\n]+)\r?$"


def build_kustomization(folder: str) -> Source:
    name = without_credentials(folder) if is_url(folder) else folder
    if not is_url(folder) and not os.path.isdir(folder):
        raise _failure(name, "there is no such folder", "Name the folder that holds kustomization.yaml.")
    if program := shutil.which("kustomize"):
        command = [program, "build"]
    elif program := shutil.which("kubectl"):
        command = [program, "kustomize"]
    else:
        raise _failure(name, "neither kustomize nor kubectl is on the PATH", "Install one of them.")
    # An absolute path is never taken for an option or a git address.
    text = _output(name, [*command, folder if is_url(folder) else os.path.abspath(folder)])
    return Source(os.path.join(name, "kustomization.yaml"), text, rendered=True)


def render_chart(chart: Chart, settings: Settings) -> tuple[str, Rendering, Rendering]:
    """Its name for messages, and two renderings, which differ if it makes random values."""
    name = without_credentials(chart.name) if "://" in chart.name else chart.name
    if not (program := shutil.which("helm")):
        raise _failure(name, "helm is not on the PATH", "Install Helm 3 or later.")
    if type(settings.namespace) is Expression:
        raise _failure(
            name, "helm needs a literal namespace", "Give one with -n, and the variable to --force-namespace."
        )
    command = [program, "template", "--include-crds", f"--namespace={settings.namespace or 'default'}"]
    command += [f"--kube-version={settings.kubernetes_version or table.NEWEST}.0"]
    command += [f"--{key}={value}" for key, value in (("repo", chart.repo), ("version", chart.version)) if value]
    # Helm reads this flag as a line of CSV, and an absolute path as no address.
    command += ['--values="{}"'.format(os.path.abspath(path).replace('"', '""')) for path in chart.values]
    command += ["--", chart.release or _release_name(chart), chart.name]
    # Two downloads of one chart would share a file in Helm's cache.
    with ThreadPoolExecutor(2 if os.path.exists(chart.name) else 1) as pool:
        outputs = list(pool.map(lambda _: _output(name, command), range(2)))
    return name, _by_template(name, outputs[0]), _by_template(name, outputs[1])


def _release_name(chart: Chart) -> str:
    """The chart's own name, which stays when its folder moves or its version changes."""
    description = os.path.join(chart.name, "Chart.yaml")
    if not chart.repo and os.path.isfile(description):
        [reading] = read_documents([load(description)])
        return next((str(dig(document.value, "name")) for document, _ in reading.documents), "chart")
    return re.sub(r"(-v?\d+\.\d.*)?\.tgz$|[:@].*", "", re.split(r"[/\\]", chart.name.rstrip("/"))[-1])


def _by_template(chart: str, output: str) -> Rendering:
    _, *sections = re.split(_TEMPLATE_HEADING, output)
    texts: dict[str, list[str]] = {}
    for template, text in zip(sections[::2], sections[1::2], strict=True):
        if re.search(r"(?m)^(?!---)[ \t]*[^#\s]", text):
            texts.setdefault(template, []).append(f"---{text}")
    return {path: Source(f"{chart.rstrip('/')}/{path}", "".join(texts[path]), rendered=True) for path in sorted(texts)}


def _output(name: str, command: list[str]) -> str:
    program = os.path.basename(command[0])
    try:
        result = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=os.environ | _RESTRICTIONS,
            timeout=limits.RENDER_SECONDS,
        )
    except subprocess.TimeoutExpired:
        problem = f"{program} takes longer than the limit of {limits.RENDER_SECONDS} s"
        raise _failure(name, problem, "Run it by hand to see what it waits for.") from None
    except (OSError, ValueError) as error:
        raise _failure(name, f"cannot run {program}: {error}", "Check its installation.") from None
    if result.returncode:
        said = re.sub(r"(?<=://)[^\s/]*@", "", result.stderr.decode(errors="replace").strip())
        raise _failure(name, f"{program} failed with exit code {result.returncode}", f"It says: {said}")
    return decode(name, result.stdout).text


def _failure(name: str, message: str, advice: str) -> Failure:
    return Failure(Finding(rules.RENDER_FAILED, message, at=Place(Source(name, "")), advice=advice))
