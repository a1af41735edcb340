"""Load the inputs of a conversion."""

import os
from collections.abc import Collection, Sequence
from itertools import islice
from typing import NamedTuple

from manifest2hcl.commands.crd_inputs import crds_in, is_chart
from manifest2hcl.commands.job import Job
from manifest2hcl.convert import pipeline
from manifest2hcl.core.findings import Finding, all_or_none
from manifest2hcl.core.model import TERRAFORM_SUFFIXES, Source
from manifest2hcl.emit import headers
from manifest2hcl.settings.renders import Chart
from manifest2hcl.sources.find import MANIFEST_SUFFIXES, Found, find_at
from manifest2hcl.sources.kustomizations import listed_files
from manifest2hcl.sources.load import ReadStdin, existing_text, load, load_all
from manifest2hcl.sources.module_files import ModuleFiles

# Each source, with its path below the folder that was named, if one was.
Loaded = dict[Source, str | None]


class JobInputs(NamedTuple):
    job: Job
    inputs: pipeline.Inputs
    # The manifests and patches.
    paths: Loaded


def load_inputs(modules: Sequence[Sequence[Job]], read_stdin: ReadStdin) -> list[list[JobInputs]]:
    """For the conversions of each module."""
    loaders = [all_or_none(lambda job: _Loader(job, read_stdin), jobs) for jobs in modules]
    if any(loader.charts for group in loaders for loader in group):
        from manifest2hcl.commands.charts import ChartModule, render_charts

        wanted = [
            ChartModule(
                [(chart, loader.job.settings) for loader in group for chart in loader.charts],
                [source for loader in group for source in (*loader.manifests, *loader.crds)],
            )
            for group in loaders
        ]
        for group, results in zip(loaders, map(iter, render_charts(wanted, read_stdin)), strict=True):
            for loader in group:
                for index, (name, first, second, findings) in enumerate(islice(results, len(loader.charts))):
                    loader.add_chart(name, first, second, findings, is_input=index < len(loader.job.renders.charts))
    return [[loader.result() for loader in group] for group in loaders]


class _Loader:
    def __init__(self, job: Job, read_stdin: ReadStdin) -> None:
        self.job = job
        self.read_stdin = read_stdin
        self.findings: list[Finding] = []
        self.named: list[tuple[str, Sequence[Source]]] = []
        self.patches = self.load(job.patches)
        self.manifests = self.load(job.inputs, {os.path.realpath(patch.name) for patch in self.patches})
        outputs = [path for path in job.crds if path.endswith(TERRAFORM_SUFFIXES)]
        self.crds = list(self.load([path for path in job.crds if not is_chart(path) and path not in outputs]))
        for source in load_all(outputs, read_stdin, self.findings).values():
            self.crds.append(crds_in(source))
            self.named.append((source.name, self.crds[-1:]))
        self.charts = [*job.renders.charts, *job.crd_charts, *map(Chart, filter(is_chart, job.crds))]
        for folder in job.renders.kustomizations:
            from manifest2hcl.sources.render import build_kustomization

            source = build_kustomization(folder)
            self.manifests[source] = "kustomization.yaml"
            self.named.append((source.name, [source]))
        self.again = list(self.manifests)

    def add_chart(
        self, name: str, first: dict[str, Source], second: dict[str, Source], findings: list[Finding], *, is_input: bool
    ) -> None:
        self.named.append((name, list(first.values())))
        if is_input:
            self.manifests |= {source: template for template, source in first.items()}
            self.again += second.values()
            self.findings += findings
        else:
            self.crds += first.values()

    def result(self) -> JobInputs:
        job, manifests = self.job, list(self.manifests)
        is_random = [source.text for source in self.again] != [source.text for source in manifests]
        inputs = pipeline.Inputs(
            manifests, list(self.patches), self.crds, self.findings, self.named, self.again if is_random else ()
        )
        if any(source.is_terraform for source in manifests):
            inputs = inputs._replace(files=ModuleFiles(manifests))
        if job.state:
            inputs = inputs._replace(state=self.read_stdin() if job.state == "-" else load(job.state))
        return JobInputs(job, inputs, self.manifests | self.patches)

    def load(self, paths: Sequence[str], patch_paths: Collection[str] = ()) -> Loaded:
        loaded: Loaded = {}
        by_real_path: dict[str, Source] = {}
        for path in paths:
            files = self._module_files(path) or find_at(path, MANIFEST_SUFFIXES, self.findings, self._kustomized_files)
            for real, found in files.items():
                if real not in by_real_path and self._is_input(real, found, patch_paths):
                    for source in load_all([found.path], self.read_stdin, self.findings).values():
                        by_real_path[real] = source
                        loaded[source] = found.relative
            sources = [by_real_path[real] for real in files if real in by_real_path]
            self.named.append((path if os.path.isdir(path) or not sources else sources[0].name, sources))
        return loaded

    def _module_files(self, folder: str) -> dict[str, Found]:
        """On the way back to YAML, a folder is a module if its Terraform is more than our output of its YAML."""
        if self.job.settings.to == "hcl" or folder not in self.job.inputs or not os.path.isdir(folder):
            return {}
        names = [name for name in sorted(os.listdir(folder)) if name.endswith(TERRAFORM_SUFFIXES)]
        paths = [os.path.normpath(os.path.join(folder, name)) for name in names]
        texts = [text for text in map(existing_text, paths) if '"kubernetes_' in text or '"kubectl_manifest"' in text]
        if not texts or (all(map(headers.is_generated, texts)) and find_at(folder, (".yaml", ".yml"), [])):
            return {}
        return {os.path.realpath(path): Found(path, name) for path, name in zip(paths, names, strict=True)}

    def _kustomized_files(self, kustomization: str) -> list[str]:
        return listed_files(kustomization, self.findings)

    def _is_input(self, real: str, found: Found, patch_paths: Collection[str]) -> bool:
        """A folder may also hold the patches, or the output of the last run."""
        if found.relative is None or not (patch_paths or self.job.settings.to != "hcl"):
            return True
        target = os.path.realpath(self.job.output or self.job.out_dir or os.devnull)
        is_output = f"{real}{os.sep}".startswith(target + os.sep) and headers.is_generated(existing_text(real))
        return real not in patch_paths and not is_output
