"""Which lines of a file may hold a Secret's values, and so are never shown."""

import re
from collections.abc import Iterator

from manifest2hcl.findings import Finding, Level
from manifest2hcl.hcl import scan
from manifest2hcl.model import Node, Source
from manifest2hcl.passes.server_fields import LAST_APPLIED
from manifest2hcl.read.documents import read_documents
from manifest2hcl.read.objects import Objects

_SECRET_KIND = r"""kind["']?\s*[:=]\s*["']?Secret\b|kubernetes_secret"""
_HOLDERS = (("data",), ("stringData",), ("metadata", "annotations", LAST_APPLIED))


def may_quote(finding: Finding, line: str) -> bool:
    if finding.manifest:
        # A list on one line may hold a Secret beside the object in question.
        return finding.manifest.kind != "Secret" and not re.search(_SECRET_KIND, line)
    return finding.source is not None and not re.search("Secret|_secret|stringData", finding.source.text)


def secret_lines(source: Source) -> set[int]:
    """Line numbers, counted from 1."""
    spans = _hcl_spans(source) if source.is_terraform else _yaml_spans(source)
    return {
        number
        for start, end in spans
        for number in range(source.line_and_column(start)[0], source.line_and_column(end)[0] + 1)
    }


def _hcl_spans(source: Source) -> Iterator[tuple[int, int]]:
    for block in scan.top_blocks(source.text):
        if re.search(_SECRET_KIND, block.text) and not re.search("CustomResourceDefinition", block.text[:400]):
            values = re.search(r"\b(?:data|binary_data|stringData|annotations|yaml_body)\b", block.text)
            yield block.start + (values.start() if values else 0), block.start + len(block.text.rstrip())


def _yaml_spans(source: Source) -> Iterator[tuple[int, int]]:
    """Of a file that is not understood, such as HCL under another name, everything is hidden."""
    if "secret" not in source.text.lower():
        return
    objects = Objects(read_documents([source]))
    if not objects.manifests or any(finding.rule.in_yaml is Level.ERROR for finding in objects.findings):
        yield 0, len(source.text)
    for secret in objects.manifests:
        for path in _HOLDERS if secret.kind == "Secret" else ():
            if secret.get(*path) is not None:
                yield from _with_aliases(secret.node(path))


def _with_aliases(node: Node) -> Iterator[tuple[int, int]]:
    yield node.start, node.end
    for child in [node.alias_of] if node.alias_of else node.children():
        yield from _with_aliases(child)
