"""Findings for programs: JSON, GitHub annotations, GitLab Code Quality, JUnit and SARIF."""

import json
import os
import pathlib
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

from manifest2hcl import __version__
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.rules import RULES
from manifest2hcl.report.secret_lines import discreet_message
from manifest2hcl.report.terminal import position, printable, severity, subject
from manifest2hcl.sources.find import is_url, relative_path


def as_json(findings: Sequence[Finding]) -> str:
    return json.dumps([record(finding) for finding in findings], indent=2)


def record(finding: Finding) -> dict[str, Any]:
    file, line, column = position(finding)
    return {
        "rule": finding.rule.id,
        "severity": severity(finding).name.lower(),
        "file": file,
        "line": line or 1,
        "column": column or 1,
        "object": finding.manifest.address or str(finding.manifest) if finding.manifest else None,
        "message": discreet_message(finding),
        "remedy": finding.remedy,
        "fixable": finding.is_fixable,
    }


def as_github(findings: Sequence[Finding]) -> str:
    lines = []
    for finding in findings:
        fields = record(finding)
        fields["file"] = _from_workspace(fields["file"])
        file = _escaped(fields["file"]).replace(":", "%3A").replace(",", "%2C")
        properties = f"file={file},line={fields['line']},col={fields['column']},title={fields['rule']}"
        level = "notice" if fields["severity"] == "note" else fields["severity"]
        # GitHub annotates only ten findings of a level. The log shows them all, but only by their message.
        message = f"{_where(fields)}{subject(finding)}"
        lines.append(f"::{level} {properties}::{_escaped(message)}%0A{_escaped(finding.remedy)}")
    return "\n".join(lines)


def _from_workspace(file: str) -> str:
    """GitHub looks a file up from the root of the checkout, wherever the step runs."""
    workspace = os.environ.get("GITHUB_WORKSPACE")
    if not workspace or not os.path.exists(file):
        return file
    path = relative_path(os.path.join(os.getcwd(), file), os.path.realpath(workspace)).replace(os.sep, "/")
    return file if path.startswith("../") else path


def _where(fields: dict[str, Any]) -> str:
    return f"{fields['file']}:{fields['line']}:{fields['column']}: " if fields["file"] else ""


def _escaped(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def as_gitlab(findings: Sequence[Finding]) -> str:
    import hashlib

    seen: Counter[tuple[str, ...]] = Counter()
    issues = []
    for finding in findings:
        fields = record(finding)
        path = relative_path(fields["file"] or ".").replace(os.sep, "/")
        # GitLab compares branches by fingerprint, so it must not change when lines are added above.
        identity = (path, fields["rule"], re.sub(r":\d+$", "", subject(finding)))
        seen[identity] += 1
        issues.append(
            {
                "description": f"{subject(finding)}. {finding.remedy}",
                "check_name": fields["rule"],
                "fingerprint": hashlib.sha256(json.dumps([identity, seen[identity]]).encode()).hexdigest(),
                "severity": {"error": "major", "warning": "minor"}.get(fields["severity"], "info"),
                "location": {"path": path, "lines": {"begin": fields["line"]}},
            }
        )
    return json.dumps(issues, indent=2)


def as_junit(findings: Sequence[Finding]) -> str:
    """One failed case for each error or warning. A clean run has one that passes, since CI takes none for a fault."""
    cases = [ElementTree.Element("testcase", name="lint", classname="manifest2hcl")] if not findings else []
    seen: Counter[str] = Counter()
    for finding in findings:
        fields = record(finding)
        file, line = printable(fields["file"]), str(fields["line"])
        name = printable(f"{_where(fields)}{fields['rule']}")
        # GitLab keeps only one of the cases that share a name.
        seen[name] += 1
        name += f" ({seen[name]})" if seen[name] > 1 else ""
        cases.append(ElementTree.Element("testcase", name=name, classname=file, file=file, line=line))
        outcome = ElementTree.SubElement(cases[-1], "skipped" if fields["severity"] == "note" else "failure")
        outcome.attrib = {"message": printable(subject(finding)), "type": fields["severity"]}
        outcome.text = "\n".join(map(printable, [subject(finding), *finding.remedy.split("\n")]))
    outcomes = Counter(outcome.tag for case in cases for outcome in case)
    totals = {"name": "manifest2hcl", "tests": str(len(cases)), "failures": str(outcomes["failure"]), "errors": "0"}
    root = ElementTree.Element("testsuites", totals)
    ElementTree.SubElement(root, "testsuite", totals, skipped=str(outcomes["skipped"])).extend(cases)
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, encoding="unicode")


def as_sarif(findings: Sequence[Finding]) -> str:
    rules = [
        {"id": rule.id, "shortDescription": _sarif_text(rule.explanation), "help": _sarif_text(rule.remedy)}
        for _, rule in sorted({finding.rule.id: RULES[finding.rule.id] for finding in findings}.items())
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
    message = _sarif_text(f"{subject(finding)}. {finding.remedy}")
    result = {"ruleId": fields["rule"], "level": fields["severity"], "message": message}
    if fields["file"]:
        region = {"startLine": fields["line"], "startColumn": fields["column"]}
        location = {"artifactLocation": {"uri": _uri(fields["file"])}, "region": region}
        result["locations"] = [{"physicalLocation": location}]
    return result


def _sarif_text(text: str) -> dict[str, str]:
    """There, `[text](target)` is a link, and `{0}` is a placeholder."""
    return {"text": text.replace("](", "\\](").replace("{", "{{").replace("}", "}}")}


def _uri(name: str) -> str:
    if is_url(name):
        return quote(name, safe=":/%")
    if os.path.isabs(name):
        return pathlib.Path(name).as_uri()
    return quote(os.fsencode(name.replace(os.sep, "/")))


WRITERS: dict[str, Callable[[Sequence[Finding]], str]] = {
    "json": as_json,
    "github": as_github,
    "gitlab": as_gitlab,
    "junit": as_junit,
    "sarif": as_sarif,
}
