"""Findings for programs: JSON, GitHub annotations and SARIF."""

import json
import os
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from manifest2hcl import __version__
from manifest2hcl.core.findings import Finding
from manifest2hcl.report.text import position, printable, subject


def as_json(findings: Sequence[Finding]) -> str:
    return json.dumps([record(finding) for finding in findings], indent=2)


def record(finding: Finding) -> dict[str, Any]:
    file, line, column = position(finding)
    return {
        "rule": finding.rule.id,
        "severity": finding.lint_level.name.lower(),
        "file": file,
        "line": line or 1,
        "column": column or 1,
        "object": str(finding.manifest) if finding.manifest else None,
        "message": finding.message,
        "remedy": finding.remedy,
        "fixable": finding.is_fixable,
    }


def as_github(findings: Sequence[Finding]) -> str:
    lines = []
    for finding in findings:
        fields = record(finding)
        file = _escaped(fields["file"]).replace(":", "%3A").replace(",", "%2C")
        properties = f"file={file},line={fields['line']},col={fields['column']},title={fields['rule']}"
        lines.append(f"::{fields['severity']} {properties}::{_escaped(subject(finding))}%0A{_escaped(finding.remedy)}")
    return "\n".join(lines)


def _escaped(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def as_sarif(findings: Sequence[Finding]) -> str:
    rules = [
        {"id": rule.id, "shortDescription": {"text": rule.explanation}, "help": {"text": rule.remedy}}
        for rule in sorted({finding.rule for finding in findings})
    ]
    run = {
        "tool": {"driver": {"name": "manifest2hcl", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding) for finding in findings],
    }
    schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _sarif_result(finding: Finding) -> dict[str, Any]:
    fields = record(finding)
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(fields["file"].replace(os.sep, "/")))},
        "region": {"startLine": fields["line"], "startColumn": fields["column"]},
    }
    # In a SARIF message, `[text](target)` is a link.
    text = f"{subject(finding)}. {finding.remedy}".replace("](", "\\](")
    return {
        "ruleId": fields["rule"],
        "level": fields["severity"],
        "message": {"text": text},
        "locations": [{"physicalLocation": location}],
    }
