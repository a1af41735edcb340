"""What --crds may name besides manifests."""

import json
import os
from collections.abc import Sequence

from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Source
from manifest2hcl.core.values import dig
from manifest2hcl.settings.model import Settings
from manifest2hcl.settings.renders import Chart
from manifest2hcl.sources.find import MANIFEST_SUFFIXES, find_files
from manifest2hcl.sources.load import ReadStdin, load_all
from manifest2hcl.terraform.folder import blocks_of
from manifest2hcl.terraform.types import type_named


def is_chart(path: str) -> bool:
    return path.endswith(".tgz") or os.path.isfile(os.path.join(path, "Chart.yaml"))


def load_crds(paths: Sequence[str], read_stdin: ReadStdin, problems: list[Finding]) -> list[Source]:
    """For `lint` and `clean`. A chart is rendered with its own defaults."""
    files = find_files([path for path in paths if not is_chart(path)], MANIFEST_SUFFIXES, problems)
    loaded = load_all([found.path for found in files], read_stdin, problems).values()
    sources = [crds_in(source) if source.is_terraform else source for source in loaded]
    if charts := [(Chart(path), Settings()) for path in paths if is_chart(path)]:
        from manifest2hcl.commands.charts import ChartModule, render_charts

        [rendered] = render_charts([ChartModule(charts, [])], read_stdin)
        sources += [source for chart in rendered for source in chart.first.values()]
    return sources


def crds_in(terraform: Source) -> Source:
    """Those that are written out in a Terraform file, as JSON."""
    blocks = [block for block in blocks_of(terraform) if block.type == "resource" and block.labels]
    bodies = [known.read_block(block) for block in blocks if (known := type_named(block.labels[0]))]
    crds = [body for body in bodies if dig(body, "kind") == "CustomResourceDefinition"]
    return Source(f"{terraform.name}, its CRDs", json.dumps(crds), rendered=True)
