"""Render a chart with the user's own helm."""

import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Failure, Finding, file_finding
from manifest2hcl.core.model import Release, Source
from manifest2hcl.core.values import dig
from manifest2hcl.kube import table
from manifest2hcl.kube.helm import hook_of
from manifest2hcl.read.documents import read_documents
from manifest2hcl.read.objects import manifests_in
from manifest2hcl.settings.model import Settings
from manifest2hcl.settings.renders import Chart
from manifest2hcl.sources import chart_files
from manifest2hcl.sources.capabilities import built_in_apis, is_built_in_group
from manifest2hcl.sources.fetch import without_credentials
from manifest2hcl.sources.load import ReadStdin, load
from manifest2hcl.sources.render import output_of, render_failure

# By the path of each template in its chart.
Rendering = dict[str, Source]

_TEMPLATE_HEADING = r"(?m)^---\r?\n# Source: [^/\n]*/([^\r\n]+)\r?$"


class LocalChart:
    """A chart on this disk, with its values. What has to be fetched or copied goes below `scratch`."""

    def __init__(self, chart: Chart, settings: Settings, read_stdin: ReadStdin, scratch: str) -> None:
        self.name = without_credentials(chart.name) if "://" in chart.name else chart.name
        if not (program := shutil.which("helm")):
            raise render_failure(self.name, "helm is not on the PATH", "Install Helm 3 or later.")
        namespace = chart.namespace or settings.namespace or "default"
        if type(namespace) is Expression:
            advice = "Give one with -n, and the variable to --force-namespace."
            raise render_failure(self.name, "helm needs a literal namespace", advice)
        self._program, self._folder = program, tempfile.mkdtemp(dir=scratch)
        self._version = settings.kubernetes_version or f"{table.NEWEST}.0"
        values = [self._values_file(index, item, read_stdin) for index, item in enumerate(chart.values)]
        self._values = [path for path, _ in values]
        self._path = chart.name if not chart.repo and os.path.exists(chart.name) else self._pulled(chart)
        self.files = chart_files.ChartFiles(self._path)
        self.release = Release(
            chart.release or _release_name(chart, self.files), namespace, " ".join(self.files.description)
        )
        self.code = "\n".join([self.files.code, *(text for _, text in values)])
        self.can_be_random = chart_files.can_be_random(self.code)
        self.asks_about_apis = "APIVersions" in self.code
        self.known_apis = {*built_in_apis(self._version), *settings.api_versions} if self.asks_about_apis else set()
        self.known_apis |= {api.rpartition("/")[0] for api in settings.api_versions if api.count("/") == 2}
        # `helm template` claims every version that a built-in group has ever had.
        asked = [api for api in self.files.asked_apis() if api.count("/") == 1 and is_built_in_group(api)]
        if removed := set(asked) - self.known_apis:
            self.files.deny(removed)
            self._path = self.files.write(self._folder, {})
        changed = self.files.as_upgrade()
        self._upgrade_path = self.files.write(self._folder, changed) if changed else None

    def render(self, custom_apis: Collection[str], *, is_second: bool = False) -> Rendering:
        if is_second and chart_files.calls_now(self.code):
            time.sleep(1)  # Or a timestamp would not show as random.
        command = [self._program, "template", "--include-crds", f"--namespace={self.release.namespace}"]
        command += [f"--kube-version={self._version}"]
        command += [f"--api-versions={api}" for api in sorted({*self.known_apis, *custom_apis})]
        # Helm reads this flag as a line of CSV.
        command += ['--values="{}"'.format(path.replace('"', '""')) for path in self._values]
        command += ["--", self.release.name]
        # An absolute path is never taken for a name in a repository.
        rendering = self._by_template(output_of(self.name, [*command, os.path.abspath(self._path)]))
        if self._upgrade_path:
            # Such a template may still refuse to go on without something that it would look up.
            with suppress(Failure):
                return _with_upgrade(rendering, self._by_template(output_of(self.name, [*command, self._upgrade_path])))
        return rendering

    def differences(self, custom_apis: Collection[str]) -> Iterator[Finding]:
        """Where Helm, which sees the cluster, could get another result."""
        given = {*self.known_apis, *custom_apis}
        if unknown := [api for api in self.files.asked_apis() if api not in given and not is_built_in_group(api)]:
            message = f"the chart asks whether the cluster has {', '.join(unknown)}, and was told no"
            advice = "If it has one, give its CRD with --crds, or name it with --api-versions."
            yield file_finding(rules.HELM_DIFFERENCE, self.name, message, advice)
        uses = ["lookup, which finds nothing here"] * chart_files.calls_lookup(self.code)
        uses += [".Release.IsUpgrade, which is false here"] * chart_files.asks_for_occasion(self.code)
        if uses:
            message = f"Helm's result could differ: the chart uses {', and '.join(uses)}"
            yield file_finding(rules.HELM_DIFFERENCE, self.name, message)

    def _pulled(self, chart: Chart) -> str:
        if chart.name.startswith((".", os.sep)) and not chart.repo:
            raise render_failure(self.name, "there is no such chart", "Check its path.")
        folder = tempfile.mkdtemp(dir=self._folder)
        options = [f"--{key}={value}" for key, value in (("repo", chart.repo), ("version", chart.version)) if value]
        # In the empty folder, no local one of the same name can stand in for the chart.
        output_of(self.name, [self._program, "pull", *options, "--", chart.name], folder)
        return os.path.join(folder, next(iter(os.listdir(folder)), ""))

    def _values_file(self, index: int, values: str | Mapping[str, Any], read_stdin: ReadStdin) -> tuple[str, str]:
        """A path that helm can read any number of times, and the text."""
        if not isinstance(values, str):
            source = Source("", json.dumps(values))
        else:
            source = read_stdin() if values == "-" else load(values)
            _refuse_encrypted(source)
            if os.path.isfile(values) and not os.path.abspath(values).startswith(("/dev/", "/proc/")):
                return os.path.abspath(values), source.text
            if not source.text.strip():
                advice = "Check the command that feeds it."
                raise render_failure(
                    source.name, "this pipe gives no values, so the chart's defaults would count", advice
                )
        path = os.path.join(self._folder, f"values-{index}.yaml")
        with open(path, "w", encoding="utf-8") as file:
            file.write(source.text)
        return path, source.text

    def _by_template(self, output: str) -> Rendering:
        _, *sections = re.split(_TEMPLATE_HEADING, output)
        texts: dict[str, list[str]] = {}
        for template, text in zip(sections[::2], sections[1::2], strict=True):
            if re.search(r"(?m)^(?!---)[ \t]*[^#\s]", text):
                texts.setdefault(template, []).append(f"---{text}")
        rendering = {}
        for path in sorted(texts):
            source = rendering[path] = Source(f"{self.name.rstrip('/')}/{path}", "".join(texts[path]), rendered=True)
            source.release, source.is_crds_folder = self.release, chart_files.is_crd_file(path)
        return rendering


def _with_upgrade(install: Rendering, upgrade: Rendering) -> Rendering:
    """Adds the hooks that only an upgrade has, and marks the templates that only an install has."""
    for path in install.keys() - upgrade.keys():
        install[path].is_install_only = True
    hooks = {path: source for path, source in upgrade.items() if path not in install and _are_upgrade_hooks(source)}
    return dict(sorted((install | hooks).items()))


def _are_upgrade_hooks(source: Source) -> bool:
    hooks = map(hook_of, manifests_in(source))
    return all(hook and hook.occasions == {"upgrade"} for hook in hooks)


def _release_name(chart: Chart, files: chart_files.ChartFiles) -> str:
    """The chart's own name, which stays when its folder moves or its version changes."""
    if not chart.repo and os.path.isdir(chart.name):
        return files.description[0]
    return re.sub(r"(-v?\d+\.\d.*)?\.tgz$|[:@].*", "", re.split(r"[/\\]", chart.name.rstrip("/"))[-1])


def _refuse_encrypted(values: Source) -> None:
    readings = read_documents([values]) if "sops" in values.text else []
    if any(dig(document.value, "sops", "mac") for reading in readings for document, _ in reading.documents):
        advice = "Decrypt it on the way: --values <(sops -d FILE)"
        raise Failure(file_finding(rules.ENCRYPTED_FILE, values.name, "these values are encrypted with SOPS", advice))
