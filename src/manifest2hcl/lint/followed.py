"""What `lint` and `clean` learn from the way that a value takes to its resource."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Set
from manifest2hcl.core.model import Files, Manifest, Source
from manifest2hcl.core.values import Path, dig, is_inside, show_path
from manifest2hcl.existing.decoding import DecodedDocument
from manifest2hcl.existing.follower import TooMuch
from manifest2hcl.existing.modules import SourceModule, SourceResource
from manifest2hcl.existing.traced import FollowedDocument, Scope, Traced, is_text
from manifest2hcl.kube.secrecy import enclosing_secret, is_secret
from manifest2hcl.read.terraform_module import modules_of


def misread_values(manifest: Manifest) -> Iterator[Finding]:
    for path, piece in _pieces(manifest):
        if not isinstance(piece.document, DecodedDocument):
            continue
        for inner in piece.document.misread:
            if is_inside(inner, piece.path):
                found = (*path, *inner[len(piece.path) :])
                message = f"yamldecode reads {show_path(found)} differently from kubectl"
                edit = Set(manifest.get(*found))
                yield Finding(rules.AMBIGUOUS_SCALAR, message, manifest, found, edit, on_request=True)


def hide_secret_inputs(module: SourceModule) -> None:
    """Mark all that a resource draws on, if it holds a Secret or there is no telling what it holds."""
    inputs: set[str] = set()
    for resource in module.resources:
        if any(not manifest or _holds_secret(manifest) for _, manifest in resource.instances):
            # A file of whole objects shows by itself which of them are Secrets.
            inputs |= resource.inputs - _whole_files(resource)
            for _, document in resource.entries:
                _hide(document.source, document.span.start, document.span.stop)
    for name in inputs:
        if declaration := module.blocks.declaration_of(name):
            document, key = declaration
            node = document.node_at((key,))
            _hide(document.source, node.start, node.end)
        elif os.path.isabs(name) and module.follower.files and (source := module.follower.files.read(name)):
            _hide(source, 0, len(source.text))


def files_read(sources: Sequence[Source], files: Files) -> Iterator[tuple[str, bool, bool]]:
    """For each reading of a file: its path or a pattern, whether it is an object as it stands, and whether decoded."""
    for blocks in modules_of(sources, files):
        module = SourceModule(blocks, files, guesses=True)
        for resource in module.resources:
            whole = _whole_files(resource)
            is_excused = any("computed_fields" in document.value for _, document in resource.entries)
            for path in filter(os.path.isabs, resource.inputs):
                yield path, path in whole, resource.type.takes_value and not is_excused
        known = {document for resource in module.resources for _, document in resource.entries}
        module.follower.met = set()
        for block, document in blocks.all:
            if block.type != "locals" and document not in known:
                _follow_other(module, Traced(document.value, document), block.header)
        yield from ((item, False, False) for item in module.follower.met if type(item) is str and os.path.isabs(item))


def _follow_other(module: SourceModule, block: Traced, header: tuple[str, ...]) -> None:
    with suppress(TooMuch, RecursionError):
        for scope in module.scopes(block):
            values = module.follower.follow(block, scope or {}).value
            if header[:2] == ("data", "kubectl_path_documents"):
                module.follower.meet_file(dig(values, "pattern"))


def _whole_files(resource: SourceResource) -> set[str]:
    """The paths of the files whose documents are its objects just as they stand."""
    sources = [_whole_file(scope, manifest) for scope, manifest in resource.instances]
    return {os.path.abspath(source.name) for source in sources if source} if all(sources) else set()


def _whole_file(scope: Scope | None, manifest: Manifest | None) -> Source | None:
    if not manifest or not isinstance(document := manifest.document, FollowedDocument):
        return None
    # If a document's text is in the address of its instance, any edit replaces the object.
    key = scope["each"].value["key"] if scope and "each" in scope else ""
    if not is_text(key) or "\n" in key or "override_namespace" in document.value:
        return None
    origin = document.written.document
    is_whole = isinstance(origin, DecodedDocument) and origin.is_plain_file and not document.written.path
    return origin.source if is_whole else None


def _holds_secret(manifest: Manifest) -> bool:
    return is_secret(manifest.body) or any(enclosing_secret(manifest.body, path) for path, _ in _pieces(manifest))


def _pieces(manifest: Manifest) -> Iterator[tuple[Path, Traced]]:
    """The parts that were each written in one place, with their paths in the object."""
    document = manifest.document
    pending: list[tuple[Path, Traced]] = [((), document.written)] if isinstance(document, FollowedDocument) else []
    while pending:
        path, piece = pending.pop()
        pending += [((*path, step), member) for step, member in piece.members.items()]
        if not piece.members:
            yield path, piece


def _hide(source: Source, start: int, end: int) -> None:
    source.secret_inputs.update(range(source.line_and_column(start)[0], source.line_and_column(end)[0] + 1))
