"""Render the charts of all conversions side by side. Each sees the CRDs of its module."""

import tempfile
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from manifest2hcl.core.findings import Finding, all_or_none
from manifest2hcl.core.model import Source
from manifest2hcl.core.parallel import available_processes
from manifest2hcl.settings.model import Settings
from manifest2hcl.settings.renders import Chart
from manifest2hcl.sources.capabilities import custom_apis
from manifest2hcl.sources.load import ReadStdin
from manifest2hcl.sources.local_chart import LocalChart, Rendering


class ChartModule(NamedTuple):
    charts: Sequence[tuple[Chart, Settings]]
    # Its other inputs, and what --crds names.
    sources: Sequence[Source]


class RenderedChart(NamedTuple):
    # For messages.
    name: str
    first: Rendering
    # It differs from the first if the chart makes random values.
    second: Rendering
    findings: list[Finding]


def render_charts(modules: Sequence[ChartModule], read_stdin: ReadStdin) -> list[list[RenderedChart]]:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(available_processes() + 1) as pool:
        opening = [
            [pool.submit(LocalChart, *item, read_stdin, scratch) for item in module.charts] for module in modules
        ]
        opened = all_or_none(lambda futures: all_or_none(Future.result, futures), opening)
        started = [_start(pool, charts, module.sources) for charts, module in zip(opened, modules, strict=True)]
        return all_or_none(lambda runs: _finish(pool, runs), started)


class _Run:
    def __init__(self, pool: ThreadPoolExecutor, chart: LocalChart, apis: set[str]) -> None:
        self.chart = chart
        self.apis = apis
        self.first = self.second = pool.submit(chart.render, apis)
        if chart.can_be_random:
            self.second = pool.submit(chart.render, apis, is_second=True)


def _start(pool: ThreadPoolExecutor, charts: Sequence[LocalChart], sources: Sequence[Source]) -> list[_Run]:
    is_asked = any(chart.asks_about_apis for chart in charts)
    apis = custom_apis([*sources, *(crd for chart in charts for crd in chart.files.crds)]) if is_asked else set()
    return [_Run(pool, chart, apis) for chart in charts]


def _finish(pool: ThreadPoolExecutor, runs: list[_Run]) -> list[RenderedChart]:
    """The CRDs among the templates of other charts are known only now, so a chart that minds is rendered again."""
    renderings = all_or_none(lambda run: run.first.result(), runs)
    is_asked = len(runs) > 1 and any(run.chart.asks_about_apis for run in runs)
    templates = [[source for source in own.values() if not source.is_crds_folder and is_asked] for own in renderings]
    offered = list(map(custom_apis, templates))
    for index, run in enumerate(runs):
        new = set[str]().union(*offered[:index], *offered[index + 1 :]) - run.apis
        if run.chart.asks_about_apis and any(
            group in run.chart.code for group in {api.partition("/")[0] for api in new}
        ):
            runs[index] = _Run(pool, run.chart, run.apis | new)
    return all_or_none(_result, runs)


def _result(run: _Run) -> RenderedChart:
    return RenderedChart(run.chart.name, run.first.result(), run.second.result(), list(run.chart.differences(run.apis)))
