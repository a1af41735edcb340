"""Turn `${...}` over declared names into live expressions. All other text stays literal."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Rename, Set
from manifest2hcl.core.model import Manifest, Path, show_path
from manifest2hcl.hcl.templates import read_template


def make_variables_live(bundle: Bundle) -> Iterator[Finding]:
    declared = bundle.settings.variables
    if not declared:
        return
    mentions = "|".join(map(re.escape, declared))
    # templatefile would act on these: an escape, a directive, or an expression that we could not take.
    leftover = re.compile(rf"\$\$\{{|[$%]\{{[^}}]{{0,200}}(?<![\w.-])(?:{mentions})\b")
    for manifest in [*bundle, *bundle.patches]:
        for key, value in manifest.body.items():
            if key not in ("apiVersion", "kind"):
                yield from _visit(manifest, (key,), value, declared, leftover)


def _visit(
    manifest: Manifest, path: Path, value: Any, declared: Collection[str], leftover: re.Pattern[str]
) -> Iterator[Finding]:
    if isinstance(value, str) and "{" in value:
        live, literals = read_template(value, declared)
        if any(map(leftover.search, literals)):
            yield Finding(rules.LITERAL_TEMPLATE, f"{show_path(path)} holds template syntax", manifest, path)
        if live != value:
            yield Finding(rules.REQUESTED_CHANGE, f"{show_path(path)} is a template", manifest, path, Set(live))
    elif isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else ():
            if "${" in key and (live := read_template(key, declared)[0]) != key:
                message = f"{show_path(path)} has a template as a key"
                yield Finding(rules.REQUESTED_CHANGE, message, manifest, (*path, key), Rename(live))
        for step, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _visit(manifest, (*path, step), member, declared, leftover)
