"""Compare addresses with the output that is being replaced, so that regenerating destroys nothing."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from manifest2hcl import rules
from manifest2hcl.bundle import Bundle
from manifest2hcl.findings import Finding
from manifest2hcl.hcl import scan
from manifest2hcl.hcl.strings import quoted
from manifest2hcl.model import Identity, Manifest, group_of
from manifest2hcl.terraform.blocks import import_target
from manifest2hcl.terraform.resources import KUBECTL, MANIFEST, SECRET, Resource, Resources

_HOLDERS = {MANIFEST: ("manifest",), KUBECTL: ("yaml_body",), SECRET: (), "kubernetes_secret": ()}


class _Old(NamedTuple):
    file: str
    address: str
    identity: Identity


def add_moves(bundle: Bundle, resources: Resources, previous: Mapping[str, str]) -> Iterator[Finding]:
    blocks = [(file, block) for file, text in previous.items() for block in scan.top_blocks(text)]
    if not blocks:
        return
    by_address = {resource.address: resource for resource in resources}
    by_identity = {_as_written(resource.identity): resource for resource in resources}
    managed = {
        _as_written(bundle.identity_of(item)): item
        for item, why in bundle.left_out.items()
        if why.rule is rules.MANAGED_OBJECT
    }
    moves = {old: new for _, block in blocks if block.header == ("moved",) for old, new in _move(block)}
    for old in filter(None, (_old_resource(file, block) for file, block in blocks)):
        # tfk8s keeps a meaningless namespace, and drops `default`.
        guesses = [
            old.identity._replace(namespace=namespace) for namespace in (old.identity.namespace or "default", "")
        ]
        guesses += [] if old.identity.namespace else [old.identity._replace(namespace=bundle.settings.namespace or "")]
        resource = next((by_identity[guess] for guess in guesses if guess in by_identity), None)
        if resource is None:
            if dropped := next((managed[guess] for guess in guesses if guess in managed), None):
                yield _refusal(old, dropped, "is left out now, since the cluster manages it", None)
        elif old.address == resource.address:
            continue
        elif not old.address.startswith(f"{resource.type}."):
            yield _refusal(
                old, resource.manifest, f"becomes a {resource.type}, and no move can change a type", resource
            )
        elif old.address in by_address:
            message = f"its address {old.address} would pass to {by_address[old.address].manifest}"
            advice = "Change the names in two steps, through names that neither run uses, with an apply between."
            yield Finding(rules.UNSAFE_REGENERATION, message, resource.manifest, advice=advice)
        else:
            moves[old.address] = resource.address
    # Terraform refuses a move away from an address that is declared.
    moves = {old: new for old, new in moves.items() if old not in by_address}
    for old_address, new_address in sorted(moves.items()):
        end = new_address
        for _ in moves:
            if end not in moves:
                break
            end = moves[end]
        if end in by_address:
            by_address[end].moves += ((old_address, new_address),)


def _as_written(identity: Identity) -> Identity:
    """The identity as the scanner would find it: literal text, or else the HCL that makes it."""
    return Identity(*(part if type(part) is str else quoted(part) for part in identity))


def _move(block: scan.TopBlock) -> Iterator[tuple[str, str]]:
    found = dict(scan.attributes(block.text))
    if ("from",) in found and ("to",) in found:
        yield found["from",], found["to",]


def _old_resource(file: str, block: scan.TopBlock) -> _Old | None:
    if len(block.header) != 3 or block.header[0] != "resource" or block.header[1] not in _HOLDERS:
        return None
    holder = _HOLDERS[block.header[1]]
    found: dict[tuple[str, ...], str] = {} if holder else {("apiVersion",): "v1", ("kind",): "Secret"}
    for full_path, value in scan.attributes(block.text):
        if full_path[: len(holder)] != holder:
            continue
        path = full_path[len(holder) :]
        if {("apiVersion",), ("kind",), ("metadata",)} <= found.keys() and path[:1] != ("metadata",):
            break  # The rest may be megabytes.
        found[path] = value
    api_version, kind, namespace, name = (
        found.get(path, "") for path in (("apiVersion",), ("kind",), ("metadata", "namespace"), ("metadata", "name"))
    )
    return _Old(file, ".".join(block.header[1:]), Identity(group_of(api_version), kind, namespace, name))


def _refusal(old: _Old, manifest: Manifest, problem: str, new: Resource | None) -> Finding:
    import shlex

    steps = [f"terraform state rm {old.address}", f"delete that block from {old.file}", "convert again"]
    if new:
        steps.append(f"terraform import {new.address} {shlex.quote(str(import_target(new).get('id', 'ID')))}")
    advice = "To keep the object:" + "".join(f"\n{number}. {step}" for number, step in enumerate(steps, 1))
    if new and new.type == SECRET and old.address.startswith(MANIFEST):
        advice += "\nOr keep the old resource type with --secrets manifest."
    return Finding(rules.UNSAFE_REGENERATION, f"{old.address} {problem}", manifest, advice=advice)
