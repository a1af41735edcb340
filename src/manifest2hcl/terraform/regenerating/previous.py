"""What an existing Terraform file declares."""

from collections.abc import Iterator
from typing import NamedTuple

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.model import Identity, group_of
from manifest2hcl.hcl import scan
from manifest2hcl.hcl.strings import quoted
from manifest2hcl.terraform.resources import KUBECTL, MANIFEST, SECRET

_HOLDERS = {MANIFEST: ("manifest",), KUBECTL: ("yaml_body",), SECRET: (), "kubernetes_secret": ()}


class OldResource(NamedTuple):
    file: str
    address: str
    api_version: str
    # Each part is literal text, or an Expression of the HCL that makes it. It is empty where the scan found none.
    identity: Identity
    provider: str | None

    @property
    def is_identified(self) -> bool:
        """False if its object depends on anything but literals and variables, which is all that we write."""
        codes = [part for part in (self.api_version, *self.identity) if type(part) is Expression]
        return bool(self.identity.kind and self.identity.name) and all("var." in code for code in codes)


def old_resources(file: str, text: str) -> Iterator[OldResource]:
    for block in scan.top_blocks(text):
        if len(block.header) == 3 and block.header[0] == "resource" and block.header[1] in _HOLDERS:
            yield _old_resource(file, block)


def old_moves(text: str) -> Iterator[tuple[str, str]]:
    for block in scan.top_blocks(text) if "moved" in text else ():
        found = dict(scan.attributes(block.text)) if block.header == ("moved",) else {}
        if ("from",) in found and ("to",) in found:
            yield quoted(found["from",]), quoted(found["to",])


def _old_resource(file: str, block: scan.TopBlock) -> OldResource:
    holder, provider = _HOLDERS[block.header[1]], None
    found: dict[tuple[str, ...], str] = {} if holder else {("apiVersion",): "v1", ("kind",): "Secret"}
    for full_path, value in scan.attributes(block.text):
        path = full_path[len(holder) :]
        if full_path == ("provider",):
            provider = quoted(value)
        elif {("apiVersion",), ("kind",), ("metadata",)} <= found.keys() and path[:1] != ("metadata",):
            break  # The rest may be megabytes.
        elif full_path[: len(holder)] == holder:
            found[path] = value
    api_version, kind = found.get(("apiVersion",), ""), found.get(("kind",), "")
    namespace, name = found.get(("metadata", "namespace"), ""), found.get(("metadata", "name"), "")
    identity = Identity(group_of(api_version), kind, namespace, name)
    return OldResource(file, ".".join(block.header[1:]), api_version, identity, provider)
