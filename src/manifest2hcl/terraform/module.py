"""Decide every block that the conversions of one module write."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.terraform.blocks import TRIGGER_TYPE, Placed, resource_blocks
from manifest2hcl.terraform.choice import choose_type
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.ordering import add_dependencies, first_step
from manifest2hcl.terraform.providers import check_providers
from manifest2hcl.terraform.renamed import keep_until_unused
from manifest2hcl.terraform.replacement import replace_trigger
from manifest2hcl.terraform.resources import Resource, Resources

# Most runs have no earlier output, variable, owner or patch, so those parts are imported where they are used.
if TYPE_CHECKING:
    from manifest2hcl.terraform.regenerating.ledger import Ledger
    from manifest2hcl.terraform.regenerating.previous import OldFile
    from manifest2hcl.terraform.variables import Variable

_Conversions = Sequence[tuple[Resources, list["OldFile"]]]


class Part(NamedTuple):
    """What one conversion adds to the module."""

    blocks: list[Placed]
    # The command to run before the first full apply, if one is needed.
    first_step: str | None
    findings: list[Finding]


def build_module(
    conversions: _Conversions, folder: Folder, orphans: "list[OldFile]"
) -> tuple[list[Part], list[Finding]]:
    """Also gives the findings about the module as a whole."""
    ledger = _open_ledger(conversions, orphans, folder)
    declared = set(folder.declared)
    variables: dict[str, Variable] = {}
    used = [_used_variables(resources.bundle, variables) for resources, _ in conversions]
    settled = [_settle(resources, ledger, folder, declared) for resources, _ in conversions]
    others = [".".join(placed.block.labels) for part in settled for placed in part.blocks]
    findings = list(ledger.close(set(others))) if ledger else []

    parts = []
    for (resources, _), names, part in zip(conversions, used, settled, strict=True):
        for name in resources.bundle.settings.variables:
            if name not in names:
                part.findings.append(Finding(rules.UNUSED_SETTING, f'the variable "{name}" is not used'))
        blocks = [variables[name].block() for name in names if ("variable", name) not in declared]
        declared.update(("variable", name) for name in names)
        blocks += [placed for placed in part.blocks if placed.block.type == "data"]
        blocks += [placed for resource in resources for placed in resource_blocks(resource)]
        blocks += [placed for placed in part.blocks if placed.block.type != "data"]
        parts.append(part._replace(blocks=blocks))
    return parts, [*findings, *_declared_twice(parts, folder)]


def _open_ledger(conversions: _Conversions, orphans: "list[OldFile]", folder: Folder) -> "Ledger | None":
    """None if there is no old resource to account for."""
    if not orphans and not any(files or resources.state for resources, files in conversions):
        return None
    from manifest2hcl.terraform.regenerating.ledger import Ledger

    return Ledger(conversions, orphans, folder)


def _used_variables(bundle: Bundle, variables: "dict[str, Variable]") -> list[str]:
    if not bundle.settings.variables and not bundle.replaced:
        return []
    from manifest2hcl.terraform.variables import note_variables

    return note_variables(bundle, variables)


def _settle(resources: Resources, ledger: "Ledger | None", folder: Folder, declared: set[tuple[str, ...]]) -> Part:
    """Give each resource its type, address, workarounds and place in the order. Gives the other blocks."""
    findings: list[Finding] = []
    for resource in resources:
        findings += choose_type(resource)
        if resource.previous or resource.settings.adopt:
            from manifest2hcl.terraform.regenerating.handover import hand_over

            findings += hand_over(resource, folder)
    lookups = []
    if any("ownerReferences" in resource.manifest.metadata for resource in resources):
        from manifest2hcl.terraform.owner_lookups import look_up_owners

        lookups = look_up_owners(resources, declared)
    declared.update(("data", *placed.block.labels) for placed in lookups)
    findings += add_dependencies(resources)
    for resource in resources:
        findings += _prepare(resource, ledger.triggers if ledger else set())
    keep_until_unused(resources, ledger.leaving if ledger else {})
    if ledger:
        ledger.add_moves(resources)
    findings += check_providers(resources, folder)

    targets = " ".join(f"-target={resource.address}" for resource in first_step(resources))
    command = f"terraform apply {targets}" if targets else None
    if command:
        message = "CRDs must exist before Terraform can plan their instances"
        findings.append(Finding(rules.CRD_WITH_INSTANCE, message, advice=f"On a new cluster, first run: {command}"))
    patches = []
    if resources.bundle.outside_entries:
        from manifest2hcl.terraform.patches import patch_blocks

        patches = patch_blocks(resources.bundle)
    return Part([*lookups, *patches], command, findings)


def _prepare(resource: Resource, old_triggers: set[str]) -> Iterator[Finding]:
    manifest, old = resource.manifest, resource.previous
    had_trigger = bool(old and f"{TRIGGER_TYPE}.{old.block.labels[1]}" in old_triggers)
    # Terraform never deletes a retained object, so it cannot replace one.
    if not resource.is_retained and not resource.type.replaces_by_itself(resource):
        resource.replace_trigger = replace_trigger(manifest.group_kind, manifest.body, had_one=had_trigger)
    if old:
        from manifest2hcl.terraform.regenerating.frozen_edits import check_edit

        yield from check_edit(resource, old, had_trigger=had_trigger)
    yield from resource.type.prepare(resource)


def _declared_twice(parts: Sequence[Part], folder: Folder) -> Iterator[Finding]:
    if len(parts) == 1 and not folder.declared:
        return
    seen = dict(folder.declared)
    for manifest, block, *_ in (placed for part in parts for placed in part.blocks):
        if block.type == "resource":
            header = (block.type, *block.labels)
            if header in seen:
                message = f"{'.'.join(block.labels)} comes from here too"
                yield Finding(rules.DECLARED_TWICE, message, at=Place(seen[header]))
            seen[header] = manifest.document.source
