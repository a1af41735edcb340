"""What `lint` and `clean` must not judge. Most files of a repository are not ours, or are not finished yet."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Level, Place
from manifest2hcl.core.model import Manifest, Source
from manifest2hcl.core.values import Path, walk


class Role(IntEnum):
    """How much a kustomization or another program will still do to the objects of a file."""

    ALONE = 0
    # It may give them a namespace.
    LISTED = 1
    # It may patch them, in which case even an empty list may be needed.
    RESHAPED = 2


class Usage(NamedTuple):
    """What the repository around the files does with them."""

    roles: Mapping[Source, Role] = {}
    # The paths that its JSON patches name, such as `/status`. Finding them takes reading the patches.
    pointers: Callable[[], Collection[str]] = tuple


# ${A}, $A, $(A), {{ a }}, {% a %}, %{ a }, <a>, __A__, @A@, %A%, and an ellipsis.
_PLACEHOLDER = r"\$[{(A-Za-z_]|\{\{|\{%|%\{|<[^<>\n]+>|__[A-Za-z]\w*__|([@%])[A-Z][A-Z_0-9]+\1|^\.\.\."
# YAML takes [A] and {A} for a list and a mapping. With text behind them it cannot read them, nor @A@ or %A%.
_WORD_IN_BRACKETS = r"[\[{][A-Z][A-Z_0-9 -]+[]}]"
_UNREADABLE_PLACEHOLDER = rf"{_WORD_IN_BRACKETS}[^\s,\]}}]|: +([@%])[A-Z][A-Z_0-9]+\1"
# Where a tool puts a secret in: SOPS, the Vault webhook, vals and 1Password.
_SECRET_REFERENCE = r"^(?:ENC\[|vault:|ref\+\w+://|op://)"
_FOR_AN_OVERLAY = r"^[A-Z][A-Z_-]{4,}$|(?i:patch|overlay|replace)"
_TEMPLATE_LINE = r"(?m)^[ \t]*(?:\{\{|\{%|%\{|<%|\$[{(A-Z]|#@)"
_OBJECT_HEADER = r"""(?m)(?:^(?:- )?|[{,]\s*)["']?apiVersion["']?\s*:\s*["']?(?:[\w.-]+/)?v\d"""

_ABOUT_PLACEMENT = (rules.MISSING_NAMESPACE, rules.UNKNOWN_SCOPE, rules.CRD_WITH_INSTANCE, rules.EXISTING_OBJECT)
_ABOUT_COPIES = (rules.DUPLICATE_OBJECT, rules.REPEATED_OBJECT)
_ABOUT_COMPLETENESS = (rules.INCOMPLETE_OBJECT, rules.GENERATE_NAME, rules.INVALID_NAME, rules.SCHEMA_VIOLATION)
_ABOUT_PARTS = (rules.MISSING_FIELD, rules.CONFLICTING_FIELDS)
_ABOUT_COMBINATIONS = (rules.DUPLICATE_MERGE_KEY, rules.CONFLICTING_FIELDS, *_ABOUT_COPIES)
_ABOUT_TEXT = (rules.INVALID_SYNTAX, rules.OVER_LIMIT, rules.UNRENDERED_TEMPLATE)


class Certainty:
    def __init__(self, manifests: Sequence[Manifest], usage: Usage) -> None:
        self.usage = usage
        self.marks = _marks_of_exports(manifests)

    def weigh(self, finding: Finding) -> Finding | None:
        """The finding as far as it is sure, or None. It must be weighed before its edit is made."""
        source, manifest = finding.source, finding.manifest
        if manifest and manifest.document.is_guessed and finding.rule in _ABOUT_COMBINATIONS:
            return None
        if manifest and manifest.document.may_be_off and finding.rule in _ABOUT_COPIES:
            return None
        if manifest and manifest.document.syntax == "hcl" and not manifest.in_manifest_resource:
            # kubectl_manifest and the typed resources mind only what the server refuses.
            is_refused = finding.rule.in_yaml is Level.ERROR and finding.rule not in (
                *_ABOUT_COPIES,
                rules.GENERATE_NAME,
            )
            return finding if is_refused else None
        if not source or source.is_terraform or (manifest and manifest.address):
            return finding
        if finding.rule in _ABOUT_TEXT:
            return _about_text(finding, source)
        role = self.usage.roles.get(source, Role.ALONE)
        if role >= Role.LISTED and finding.rule in (*_ABOUT_PLACEMENT, *_ABOUT_COPIES):
            return None
        if (
            role >= Role.LISTED
            and finding.rule is rules.MISSING_FIELD
            and finding.path[::2] == ("subjects", "namespace")
        ):
            return None
        if role is Role.RESHAPED and finding.rule in (*_ABOUT_COMPLETENESS, *_ABOUT_PARTS):
            return None
        if not manifest:
            return finding
        if finding.rule is rules.SERVER_FIELD and finding.path == ("metadata", self.marks.get(manifest)):
            advice = "It stays, as the sign that the uid in an ownerReference is stale. Remove that reference first."
            return finding._replace(edit=None, advice=advice)
        if rules.is_mended_by_default(finding) and finding.is_fixable:
            if role is Role.RESHAPED and self._is_patched(finding.path):
                return finding._replace(edit=None, advice="It stays, since a JSON patch would fail without it.")
            return finding
        if _is_about_placeholder(finding, manifest):
            return None
        value = manifest.get(*finding.path)
        text = value if isinstance(value, str) else ""
        if role is Role.RESHAPED and finding.path:
            return None if re.search(_FOR_AN_OVERLAY, text) else finding._replace(edit=None)
        # An object with generateName is fine for `kubectl create`, and as a hook of Argo CD.
        if finding.rule is rules.GENERATE_NAME or _may_be_placeholder(finding, text):
            return finding._replace(harmless=True)
        return finding

    def _is_patched(self, path: Path) -> bool:
        # Taking an element out shifts the others.
        path = path[:-1] if path and isinstance(path[-1], int) else path
        own = "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in path)
        return any(f"{pointer}/".startswith(f"{own}/") for pointer in self.usage.pointers())


def _may_be_placeholder(finding: Finding, text: str) -> bool:
    """Tutorials have their readers replace words such as PROJECT_ID and PORT."""
    if text == "PORT" or (finding.rule is rules.WRONG_TYPE and re.fullmatch("[A-Z]{3,}", text)):
        return True
    return bool(re.search(r"(?<![a-z])[A-Z]{2,}(?:_[A-Z]+)+(?![a-z])", text))


def is_ours(text: str) -> bool:
    """Whether a file that cannot be read in full was meant as a manifest."""
    return "kind" in text and bool(re.search(_OBJECT_HEADER, text))


def _about_text(finding: Finding, source: Source) -> Finding | None:
    if not is_ours(source.text):
        return None
    offset = (finding.at and finding.at.offset) or 0
    number, _ = source.line_and_column(offset)
    nearby = f"{source.line(number - 1)}\n{source.line(number)}"
    is_template = re.search(r"\{\{|\{%|%\{|\$\{|<%", nearby) or re.search(_TEMPLATE_LINE, source.text)
    is_template = is_template or re.search(_UNREADABLE_PLACEHOLDER, source.line(number))
    if finding.rule is rules.INVALID_SYNTAX and is_template:
        return Finding(rules.UNRENDERED_TEMPLATE, "this is an unrendered template", at=Place(source, offset))
    return finding


def _is_about_placeholder(finding: Finding, manifest: Manifest) -> bool:
    if finding.rule in _ABOUT_COPIES:
        return has_placeholder([manifest.name, manifest.namespace])
    if not finding.path:
        return False
    value = manifest.get(*finding.path)
    if finding.rule is rules.STRING_DATA:
        return has_placeholder(value)
    if value is None and _is_word_in_braces(manifest, finding.path[:-1]):
        return True
    return has_placeholder(finding.path[-1]) or (isinstance(value, str) and has_placeholder(value))


def _is_word_in_braces(manifest: Manifest, path: Path) -> bool:
    if len(manifest.mapping(*path)) != 1:
        return False
    node = manifest.node(path)
    return bool(re.fullmatch(_WORD_IN_BRACKETS, manifest.document.source.text[node.start : node.end]))


def has_placeholder(value: Any) -> bool:
    """In any key or text of the value."""
    texts = [text for path, inner in walk(value) for text in (*path[-1:], inner) if type(text) is str]
    return any(re.search(_PLACEHOLDER, text) or re.match(_SECRET_REFERENCE, text) for text in texts)


def _marks_of_exports(manifests: Sequence[Manifest]) -> dict[Manifest, str]:
    """`convert` knows an owner's uid for stale by the child or the owner being an export, so that must still show."""
    references = [(child, owner) for child in manifests for _, owner in child.elements("metadata", "ownerReferences")]
    owner_uids = {str(owner["uid"]) for _, owner in references if owner.get("uid")}
    involved = {child for child, owner in references if owner.get("uid")}
    involved.update(manifest for manifest in manifests if owner_uids and str(manifest.uid) in owner_uids)
    keys = ("uid", "resourceVersion", "managedFields")
    return {item: next(key for key in keys if item.metadata.get(key)) for item in involved if item.is_export}
