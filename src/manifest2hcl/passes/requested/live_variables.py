"""Turn `${...}` over declared names into live expressions. All other text stays literal."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression, joined, strings_in
from manifest2hcl.core.findings import Finding, Rename, Set
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.text import text_in_base64
from manifest2hcl.core.values import Path, members_of, show_path
from manifest2hcl.hcl.calls import call
from manifest2hcl.hcl.interpolations import read_template

_TERRAFORM = r"\$\{\s*(?:\w+\()*(?:var|local)\.\w"
_BASE64_SECTIONS = {"Secret": "data", "ConfigMap": "binaryData"}
# In a pull secret, USER:PASSWORD is encoded once more.
_REGISTRY_LOGIN = r'(?:(?<="auth":")|(?<="auth": "))([\w+/=]+)'


def make_variables_live(bundle: Bundle) -> Iterator[Finding]:
    declared = bundle.settings.variables
    if not declared:
        return
    mentions = "|".join(map(re.escape, declared))
    # templatefile would act on these: an escape, a directive, or an expression that we could not take.
    template_syntax = re.compile(rf"\$\$\{{|[$%]\{{[^}}]{{0,200}}(?<![\w.-])(?:{mentions})\b")
    for manifest in [*bundle, *bundle.patches]:
        yield from _look_into_base64(manifest, declared)
        for key, value in manifest.body.items():
            if key not in ("apiVersion", "kind"):
                yield from _visit(manifest, (key,), value, declared, template_syntax)


def warn_of_literal_terraform(bundle: Bundle) -> Iterator[Finding]:
    sources = {manifest.document.source for manifest in bundle if not manifest.in_manifest_resource}
    telling = {source for source in sources if re.search(_TERRAFORM, source.text)}
    for manifest in bundle:
        if manifest.document.source not in telling:
            continue
        for path, text in strings_in(manifest.body):
            if re.search(_TERRAFORM, text):
                message = f"{show_path(path)} looks like Terraform, but reaches the cluster as it is written"
                advice = "To make it live, give the value with --set, or write ${NAME} and add --var NAME."
                yield Finding(rules.LITERAL_TEMPLATE, message, manifest, path, advice=advice)


def _look_into_base64(manifest: Manifest, declared: Collection[str]) -> Iterator[Finding]:
    """Helm's b64enc encodes a placeholder like any other value."""
    if not (section := _BASE64_SECTIONS.get(manifest.group_kind)):
        return
    for key, value in manifest.mapping(section).items():
        if type(value) is str and (live := _live_base64(value, declared)):
            path = (section, key)
            yield Finding(rules.REQUESTED_CHANGE, f"{show_path(path)} is a template", manifest, path, Set(live))


def _live_base64(encoded: str, declared: Collection[str]) -> Expression | None:
    text = text_in_base64("".join(encoded.split())) or ""
    pieces = re.split(_REGISTRY_LOGIN, text)
    pieces[::2] = (read_template(piece, declared)[0] for piece in pieces[::2])
    pieces[1::2] = (_live_base64(piece, declared) or piece for piece in pieces[1::2])
    live = joined(*pieces)
    return call("base64encode", live) if type(live) is Expression else None


def _visit(
    manifest: Manifest, path: Path, value: Any, declared: Collection[str], template_syntax: re.Pattern[str]
) -> Iterator[Finding]:
    if isinstance(value, str) and "{" in value:
        live, literals = read_template(value, declared)
        if any(map(template_syntax.search, literals)):
            yield Finding(rules.LITERAL_TEMPLATE, f"{show_path(path)} holds template syntax", manifest, path)
        if live != value:
            yield Finding(rules.REQUESTED_CHANGE, f"{show_path(path)} is a template", manifest, path, Set(live))
    for step, member in members_of(value):
        if isinstance(step, str) and "${" in step and (live := read_template(step, declared)[0]) != step:
            message = f"{show_path(path)} has a template as a key"
            yield Finding(rules.REQUESTED_CHANGE, message, manifest, (*path, step), Rename(live))
        yield from _visit(manifest, (*path, step), member, declared, template_syntax)
