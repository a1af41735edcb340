"""The library interface: text in, text out. docs/python.md describes it."""

from typing import Any, NamedTuple

from manifest2hcl.convert import pipeline
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Failure, Finding
from manifest2hcl.core.model import Source
from manifest2hcl.lint import check
from manifest2hcl.report.machine import record
from manifest2hcl.report.terminal import notices, painter
from manifest2hcl.settings import conformity, schema
from manifest2hcl.settings.model import Settings, settings_from

__all__ = ["ConversionError", "Result", "convert", "lint"]


class ConversionError(Exception):
    """The job could not be done. The text is what the command would print."""


class Result(NamedTuple):
    text: str
    # The lines that the command would print on standard error.
    notices: list[str]


def convert(text: str, *, name: str = "<input>", patches: str = "", crds: str = "", **options: Any) -> Result:
    """`options` are the keys of a conversion in manifest2hcl.yaml; write `import_` for `import`."""
    manifests = _sources(name, text) if text or patches else [Source(name, "")]
    inputs = pipeline.Inputs(manifests, _sources("<patches>", patches), _sources("<crds>", crds))
    try:
        settings = _settings(options)
        output = pipeline.convert(inputs, settings, pipeline.Destination())
    except Failure as failure:
        raise ConversionError("\n".join(_lines(failure.findings))) from None
    return Result(b"".join(output.files["-"]).decode(), _lines(output.findings))


def lint(text: str, *, name: str = "<input>", crds: str = "", **options: Any) -> list[dict[str, Any]]:
    """Findings as `--output-format json` gives them. A `name` that ends in .tf or .tofu is read as Terraform."""
    try:
        findings = check.lint(_sources(name, text), _sources("<crds>", crds), _settings(options)).findings
    except Failure as failure:
        raise ConversionError("\n".join(_lines(failure.findings))) from None
    return [record(finding) for finding in findings]


def _sources(name: str, text: str) -> list[Source]:
    return [Source(name, text.removeprefix("\ufeff"))] if text else []


def _settings(options: dict[str, Any]) -> Settings:
    options = {key.removesuffix("_"): value for key, value in options.items() if value is not None}
    problems = conformity.problems(options, schema.LIBRARY_OPTIONS)
    if faults := [Finding(rules.INVALID_SETTING, message, advice=advice) for _, message, advice in problems]:
        raise Failure(*faults)
    return settings_from(options)


def _lines(findings: list[Finding]) -> list[str]:
    return list(notices(findings, verbose=False, paint=painter(False)))
