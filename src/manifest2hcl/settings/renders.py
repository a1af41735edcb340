"""Inputs that another program renders: Helm charts and kustomizations."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from manifest2hcl.kube.names import name_problem

_CHART_KEYS = ("release", "values", "repo", "version")


class Chart(NamedTuple):
    # A folder or archive, an address, or a name in a repository.
    name: str
    release: str | None = None
    # Each is a path, or the values themselves.
    values: Sequence[str | Mapping[str, Any]] = ()
    repo: str | None = None
    version: str | None = None
    namespace: str | None = None

    @property
    def is_pinned(self) -> bool:
        """Whether it gives the same tomorrow."""
        if self.name.endswith(".tgz") or (not self.repo and os.path.exists(self.name)):
            return True
        return bool(re.fullmatch(r"v?\d+\.\d+\.\d+\S*", self.version or "") or "@sha256:" in self.name)


class Renders(NamedTuple):
    charts: Sequence[Chart] = ()
    kustomizations: Sequence[str] = ()


def renders_from(entries: Sequence[Mapping[str, Any]], resolve: Callable[[str], str] = str) -> Renders:
    """Each entry has the keys of the flags. `resolve` makes its paths usable from here. Raises ValueError."""
    charts = [_chart(entry, resolve) for entry in entries if entry.get("helm") or any(map(entry.get, _CHART_KEYS))]
    return Renders(charts, [resolve(entry["kustomize"]) for entry in entries if entry.get("kustomize")])


def _chart(entry: Mapping[str, Any], resolve: Callable[[str], str]) -> Chart:
    name, repo = entry.get("helm"), entry.get("repo")
    if not name:
        raise ValueError("--release, --values, --repo and --chart-version need --helm")
    if ("://" in name and not re.match("(?:https?|oci)://", name)) or (repo and not re.match("https?://", repo)):
        raise ValueError("a chart's address starts with https://, http:// or oci://, and a repository's with http")
    if not repo and "://" not in name and (name.startswith(".") or os.path.exists(resolve(name))):
        name = resolve(name)
    if (namespace := entry.get("namespace")) and (problem := name_problem("", "Namespace", namespace)):
        raise ValueError(f'the namespace "{namespace}" {problem}')
    if not all(isinstance(item, str | dict) for item in entry.get("values") or ()):
        raise ValueError("each element of values is a file or a mapping")
    values = [resolve(item) if isinstance(item, str) and item != "-" else item for item in entry.get("values") or ()]
    return Chart(name, entry.get("release"), values, repo, entry.get("version"), namespace)
