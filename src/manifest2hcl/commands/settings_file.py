"""Find and read manifest2hcl.yaml."""

import os
import re
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Failure, Finding, Level, Place
from manifest2hcl.core.values import Path, dig, list_at
from manifest2hcl.read.documents import read_source
from manifest2hcl.settings.conformity import problems
from manifest2hcl.settings.model import Settings, settings_from
from manifest2hcl.settings.options import FILE_NAME
from manifest2hcl.settings.renders import Renders, renders_from
from manifest2hcl.settings.schema import RENDERED_INPUT, SCHEMA
from manifest2hcl.sources.find import is_url
from manifest2hcl.sources.load import load

_ADVICE = "docs/settings.md and manifest2hcl.schema.json describe each key."


class Config:
    def __init__(self, path: str) -> None:
        self.path = path
        self.folder = os.path.dirname(path)
        reading = read_source(load(path))
        if reading.error:
            raise Failure(reading.error)
        documents = [entry for entry in reading.documents if entry[0].value is not None]
        if len(documents) != 1 or not isinstance(documents[0][0].value, dict):
            message = "the settings must be one mapping, with conversions or lint in it"
            raise Failure(Finding(rules.INVALID_SETTING, message, at=Place(reading.source), advice=_ADVICE))
        [(self._document, remarks)] = documents
        self.values: dict[str, Any] = self._document.value
        faults = [self.fault(*problem) for problem in problems(self.values, SCHEMA)]
        warnings = [remark for remark in remarks if remark.rule.in_convert > Level.NOTE]
        faults += [remark._replace(rule=rules.INVALID_SETTING, advice=remark.remedy) for remark in warnings]
        if faults:
            raise Failure(*faults)
        self._apply_defaults()

    def resolve(self, path: str) -> str:
        return path if is_url(path) else os.path.normpath(os.path.join(self.folder, path))

    def paths(self, *key: str) -> list[str]:
        return [self.resolve(path) for path in dig(self.values, *key) or () if isinstance(path, str)]

    def renders(self, *key: str, field: str = "inputs") -> Renders:
        """The charts and kustomizations of a conversion, or the charts among its `crds`."""
        entries = [dig(self.values, *key) | {"namespace": None}] if field == "inputs" else []
        for index, entry in enumerate(dig(self.values, *key, field) or ()):
            if isinstance(entry, str):
                continue
            place: Path = (*key, field, index)
            if not isinstance(entry, dict) or bool(entry.get("helm")) == bool(entry.get("kustomize")):
                raise Failure(self.fault(place, "an input is a path, or a mapping with either helm or kustomize"))
            if faults := [self.fault(place + item[0], *item[1:]) for item in problems(entry, RENDERED_INPUT)]:
                raise Failure(*faults)
            entries.append(entry)
        try:
            renders = renders_from(entries, self.resolve)
        except ValueError as error:
            raise Failure(self.fault(key, str(error))) from None
        if not all(chart.is_pinned for chart in renders.charts):
            advice = "Add a version such as 1.2.3. If the chart is meant to be a local one, check its path."
            raise Failure(self.fault(key, "a chart that is not a local one needs an exact version", advice))
        return renders

    def settings(self, *key: str) -> Settings:
        try:
            return settings_from(dig(self.values, *key))
        except Failure as failure:
            raise Failure(*(self._located(finding, key) for finding in failure.findings)) from None

    def fault(self, path: Path, message: str, advice: str | None = None) -> Finding:
        place = Place(self._document.source, self._document.node_at(path).lead)
        return Finding(rules.INVALID_SETTING, message, at=place, advice=advice or _ADVICE)

    def _apply_defaults(self) -> None:
        """A conversion's own key replaces the default. But rules add up, and so do labels and annotations."""
        conversions = self.values.get("conversions") or {}
        for holder in [("defaults",), *(("conversions", name) for name in conversions)]:
            self._spell_out(holder)
            for index in range(len(list_at(self.values, *holder, "rules"))):
                self._spell_out((*holder, "rules", index))
        defaults = self.values.get("defaults") or {}
        shared_rules = [rule | {"is_default": True} for rule in defaults.get("rules", ())]
        for name, own in conversions.items():
            merged = {
                section: defaults.get(section, {}) | own.get(section, {}) for section in ("labels", "annotations")
            }
            conversions[name] = defaults | own | merged | {"rules": [*shared_rules, *own.get("rules", ())]}

    def _spell_out(self, holder: Path) -> None:
        """`version: 1.10` is the label "1.10"."""
        for section in ("labels", "annotations"):
            entries = dig(self.values, *holder, section) or {}
            for key, value in entries.items():
                if isinstance(value, dict | list):
                    raise Failure(self.fault((*holder, section, key), f'"{key}" should be text, or null to remove it'))
                if not isinstance(value, str | None):
                    entries[key] = self._document.node_at((*holder, section, key)).target.spelling

    def _located(self, finding: Finding, key: Path) -> Finding:
        """Messages about settings quote the text at fault, which tells its place."""
        node, source = self._document.node_at(key), self._document.source
        quoted = re.search(r'"([^"]+)"', finding.message)
        offset = source.text.find(quoted[1], node.start, node.end) if quoted else -1
        return finding._replace(at=Place(source, node.lead if offset < 0 else offset), advice=_ADVICE)


def find_config(named: str | None) -> Config | None:
    """The named file, or else the nearest one at or above the working folder."""
    if named:
        return Config(named)
    folder = ""
    while not os.path.isfile(path := os.path.join(folder, FILE_NAME)):
        if os.path.samefile(folder or ".", os.path.join(folder, "..")):
            return None
        folder = os.path.join(folder, "..")
    return Config(path)
