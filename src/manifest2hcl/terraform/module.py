"""Decide every block of the output, and which input it stands beside."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Manifest, Source
from manifest2hcl.hcl import scan
from manifest2hcl.hcl.writer import Block
from manifest2hcl.kube.catalog import CRD
from manifest2hcl.terraform.blocks import resource_blocks
from manifest2hcl.terraform.checks import check_token_volume
from manifest2hcl.terraform.ordering import add_dependencies, first_step
from manifest2hcl.terraform.owner_lookups import look_up_owners
from manifest2hcl.terraform.patches import patch_blocks
from manifest2hcl.terraform.regenerating.moves import add_moves
from manifest2hcl.terraform.resources import KUBECTL, MANIFEST, Resources
from manifest2hcl.terraform.secrets import check_typed_secrets
from manifest2hcl.terraform.variables import variable_blocks
from manifest2hcl.terraform.workarounds.computed import add_computed_fields


class Folder(NamedTuple):
    """The Terraform files where the output goes, by name."""

    # The files that the output replaces.
    previous: Mapping[str, str] = {}
    # What other conversions of the same `sync` wrote last time.
    siblings: Mapping[str, str] = {}
    # All other files, as they will be.
    neighbours: Mapping[str, str] = {}


class Module(NamedTuple):
    # In output order, each with the object that it is there for.
    blocks: list[tuple[Manifest, Block]]
    # The command to run before the first full apply, if one is needed.
    first_step: str | None
    findings: list[Finding]


def build_module(bundle: Bundle, folder: Folder) -> Module:
    declared = {block.header: file for file, text in folder.neighbours.items() for block in scan.top_blocks(text)}
    resources = Resources(bundle)
    findings = list(check_typed_secrets(resources, bundle.settings.adopt))
    findings += [found for item in resources if item.type == MANIFEST for found in check_token_volume(item.manifest)]
    add_computed_fields(resources)
    # Dependencies that cannot be given up come first: later ones yield if they would close a cycle.
    lookups = look_up_owners(bundle, resources, declared)
    add_dependencies(bundle, resources)
    targets = " ".join(f"-target={resource.address}" for resource in first_step(bundle, resources))
    command = f"terraform apply {targets}" if targets else None
    if command:
        message = "CRDs must exist before Terraform can plan their instances"
        findings.append(Finding(rules.CRD_WITH_INSTANCE, message, advice=f"On a new cluster, first run: {command}"))
    findings += [*add_moves(bundle, resources, folder.previous, folder.siblings), *_check_kubectl(bundle, resources)]

    variables = variable_blocks(bundle)
    for name in bundle.settings.variables:
        if name not in variables:
            findings.append(Finding(rules.UNUSED_SETTING, f'the variable "{name}" is not used'))
    blocks = [entry for name, entry in variables.items() if ("variable", name) not in declared]
    blocks += lookups
    blocks += [(item.manifest, block) for item in resources for block in resource_blocks(item, bundle.settings)]
    blocks += patch_blocks(bundle)
    for _, block in blocks if declared else ():
        if block.type == "resource" and (file := declared.get((block.type, *block.labels))):
            message = f"{'.'.join(block.labels)} is declared here too"
            findings.append(Finding(rules.DECLARED_TWICE, message, at=Place(Source(file, ""))))
    return Module(blocks, command, findings)


def _check_kubectl(bundle: Bundle, resources: Resources) -> Iterator[Finding]:
    provider, kubectl_provider = bundle.settings.provider, bundle.settings.kubectl_provider
    types = {resource.type for resource in resources}
    if KUBECTL in types and provider and not kubectl_provider:
        message = f"with -p {provider}, {KUBECTL} needs an alias too, or its objects land in the default cluster"
        yield Finding(rules.INVALID_SETTING, message, advice="Add --kubectl-provider kubectl.ALIAS.")
    for resource in resources:
        if not resource.retained:
            continue
        holders = [other for other in resource.depends_on if other.manifest.group_kind in ("Namespace", CRD)]
        for holder in [*holders, *resource.refers_to]:
            if not holder.retained:
                message = f"it is retained, but destroying {holder.manifest} deletes it"
                yield Finding(rules.RETAINED_AT_RISK, message, resource.manifest)
