"""Which lines of a file may hold a Secret's values, and so are never shown."""

import re
from collections.abc import Iterator
from itertools import pairwise

from manifest2hcl.core.findings import Finding, Level
from manifest2hcl.core.model import Node, Source
from manifest2hcl.read.documents import read_documents
from manifest2hcl.read.objects import Objects

_SECRET_KIND = r"""kind["']?\s*[:=]\s*["']?Secret\b|kubernetes_secret"""
# All else in a Secret is hidden: values also turn up under misspelt keys, in annotations and in comments.
_HARMLESS = [(key,) for key in ("apiVersion", "kind", "type", "immutable", "status")]
_HARMLESS_METADATA = ("name", "namespace", "labels", "uid", "resourceVersion", "creationTimestamp", "generation")


def may_quote(finding: Finding, line: str) -> bool:
    if finding.manifest:
        # A list on one line may hold a Secret beside the object in question.
        return finding.manifest.kind != "Secret" and not re.search(_SECRET_KIND, line)
    return finding.source is not None and not re.search("Secret|_secret|stringData", finding.source.text)


def secret_lines(source: Source) -> set[int]:
    """Line numbers, counted from 1."""
    if "secret" not in source.text.lower():
        return set()
    return _hcl_lines(source) if source.is_terraform else _yaml_lines(source)


def _lines(source: Source, start: int, end: int) -> set[int]:
    return set(range(source.line_and_column(start)[0], source.line_and_column(end)[0] + 1))


def _hcl_lines(source: Source) -> set[int]:
    """The text is cut only where a resource or bare map surely starts, so a doubt hides more and never less."""
    boundary = r"(?m)^\{$" if source.text.startswith("{") else r'(?m)^resource "\w+" "[\w-]+" \{'
    cuts = [0, *(found.start() for found in re.finditer(boundary, source.text)), len(source.text)]
    hidden: set[int] = set()
    for start, end in pairwise(cuts):
        text = source.text[start:end]
        is_lone_crd = re.search(r'kind"? += "CustomResourceDefinition"', text[:400]) and text.count('resource "') <= 1
        if not is_lone_crd and re.search(_SECRET_KIND, text):
            hidden |= _lines(source, start + text.find("\n") + 1, start + len(text.rstrip()))
    return hidden


def _yaml_lines(source: Source) -> set[int]:
    objects = Objects(read_documents([source]))
    if not objects.manifests or any(finding.rule.in_yaml is Level.ERROR for finding in objects.findings):
        return _lines(source, 0, len(source.text))  # Not understood: it may be HCL under another name.
    hidden: set[int] = set()
    for secret in (manifest for manifest in objects.manifests if manifest.kind == "Secret"):
        paths = [*_HARMLESS, *(("metadata", key) for key in _HARMLESS_METADATA)]
        harmless = [secret.node(path) for path in paths if secret.has_written(path)]
        root = secret.node(())
        whole = _lines(source, root.start, root.end if secret.prefix else max(root.end, secret.document.span.stop - 1))
        hidden |= whole.difference(*(_lines(source, node.lead, node.end) for node in harmless))
        hidden.update(*(_lines(source, node.start, node.end) for node in _scalars(root, harmless)))
    return hidden


def _scalars(node: Node, skipped: list[Node]) -> Iterator[Node]:
    """These may share a line with something harmless, or stand elsewhere under an anchor."""
    if node in skipped:
        return
    if not (inner := [node.alias_of] if node.alias_of else node.children()):
        yield node
    for child in inner:
        yield from _scalars(child, skipped)
