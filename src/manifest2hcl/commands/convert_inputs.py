"""Load the inputs of a conversion."""

import os
from collections.abc import Collection, Sequence

from manifest2hcl.commands.job import Job
from manifest2hcl.convert import pipeline
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import TERRAFORM_SUFFIXES, Source
from manifest2hcl.emit import headers
from manifest2hcl.sources.find import MANIFEST_SUFFIXES, Found, find_at
from manifest2hcl.sources.kustomizations import listed_files
from manifest2hcl.sources.load import ReadStdin, existing_text, load, load_all
from manifest2hcl.sources.module_files import ModuleFiles

# Each source, with its path below the folder that was named, if one was.
Loaded = dict[Source, str | None]


def load_inputs(job: Job, read_stdin: ReadStdin) -> tuple[pipeline.Inputs, Loaded]:
    """Also gives the manifests and patches by their paths."""
    loader = _Loader(job, read_stdin)
    patches = loader.load(job.patches)
    manifests = loader.load(job.inputs, {os.path.realpath(patch.name) for patch in patches})
    crds = loader.load(job.crds)
    rendered, again = loader.render()
    inputs = pipeline.Inputs(
        [*manifests, *rendered],
        list(patches),
        list(crds),
        loader.findings,
        loader.named,
        again and [*manifests, *again],
    )
    if any(source.is_terraform for source in manifests):
        inputs = inputs._replace(files=ModuleFiles(list(manifests)))
    if job.state:
        inputs = inputs._replace(state=read_stdin() if job.state == "-" else load(job.state))
    return inputs, manifests | rendered | patches


class _Loader:
    def __init__(self, job: Job, read_stdin: ReadStdin) -> None:
        self.job = job
        self.read_stdin = read_stdin
        self.findings: list[Finding] = []
        self.named: list[tuple[str, Sequence[Source]]] = []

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

    def render(self) -> tuple[Loaded, list[Source]]:
        """Also gives all the sources as a second run made them, if a chart's differ."""
        if not any(self.job.renders):
            return {}, []
        from manifest2hcl.sources import render

        loaded: Loaded = {}
        for folder in self.job.renders.kustomizations:
            source = render.build_kustomization(folder)
            loaded[source] = "kustomization.yaml"
            self.named.append((source.name, [source]))
        again = list(loaded)
        for chart in self.job.renders.charts:
            name, first, second = render.render_chart(chart, self.job.settings)
            loaded |= {source: template for template, source in first.items()}
            again += second.values()
            self.named.append((name, list(first.values())))
        return loaded, again if [source.text for source in again] != [source.text for source in loaded] else []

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
