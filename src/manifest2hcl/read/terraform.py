"""Read the blocks of a Terraform file. Whatever is not a literal is an Expression."""

from collections.abc import Iterator

from manifest2hcl.core import limits, rules
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Document, Node, Source
from manifest2hcl.hcl.json_syntax import json_blocks
from manifest2hcl.hcl.outline import outline_block
from manifest2hcl.hcl.reader import read_blocks
from manifest2hcl.hcl.syntax import HclError, ReadBlock
from manifest2hcl.read.json_values import outline_json, read_json
from manifest2hcl.read.parsed import Reading, Unreadable, remark_finding, too_deep

_ADVICE = "Run terraform validate on it."


def read_terraform(source: Source) -> Reading:
    """Each document is the attributes of one kubernetes_manifest, as they are written."""
    blocks, error = read_terraform_blocks(source)
    wanted = ("resource", "kubernetes_manifest")
    return Reading(source, [(document, []) for block, document in blocks if block.header[:-1] == wanted], error)


def read_terraform_blocks(source: Source) -> tuple[list[tuple[ReadBlock, Document]], Finding | None]:
    """Every top-level block with its positions, or else the error."""
    if len(source.text) > limits.MAX_TERRAFORM_BYTES:
        message = f"the file is larger than the limit of {limits.MAX_TERRAFORM_BYTES >> 20} MiB for Terraform files"
        return [], Finding(rules.OVER_LIMIT, message, at=Place(source))
    try:
        return list(_json_documents(source) if source.name.endswith(".json") else _documents(source)), None
    except HclError as error:
        if error.too_deep:
            return [], remark_finding(source, 0, too_deep(error.offset).remark)
        message = f"this cannot be parsed as HCL: {error}"
        return [], Finding(rules.INVALID_SYNTAX, message, at=Place(source, error.offset), advice=_ADVICE)
    except Unreadable as error:
        return [], remark_finding(source, 0, error.remark)


def _documents(source: Source) -> Iterator[tuple[ReadBlock, Document]]:
    def outline(document: Document) -> Node:
        return outline_block(source.text, document.span)

    for block in read_blocks(source.text):
        yield block, Document(source, "hcl", block.span, block.values(), outline)


def _json_documents(source: Source) -> Iterator[tuple[ReadBlock, Document]]:
    for start, end, root, _ in read_json(source.text):
        whole = Document(source, "json", range(start, end), root, lambda item: outline_json(source.text, item.span))
        for path, block in json_blocks(root):
            node = whole.node_at(path)
            span = range(node.start, node.end)
            yield (
                block,
                Document(source, "hcl", span, block.attributes, lambda item: outline_json(source.text, item.span)),
            )
