"""Decide the resources of all the conversions that write to one module."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.edits import apply_edits
from manifest2hcl.core.expressions import Expression, expressions_in
from manifest2hcl.core.findings import REMOVE, Finding
from manifest2hcl.core.model import Identity
from manifest2hcl.core.values import grouped
from manifest2hcl.kube.kinds import JOB, JOB_TTL
from manifest2hcl.kube.references import references_in
from manifest2hcl.terraform.decide import hooks, renamed
from manifest2hcl.terraform.decide.field_managers import sharing_of
from manifest2hcl.terraform.decide.first_step import first_step
from manifest2hcl.terraform.decide.graph import Graph
from manifest2hcl.terraform.decide.hooked_releases import check_takeover, find_releases
from manifest2hcl.terraform.decide.live_values import look_up_live_values
from manifest2hcl.terraform.decide.module_pairing import ModulePairing
from manifest2hcl.terraform.decide.ordering import Ordering
from manifest2hcl.terraform.decide.owner_lookups import look_up_owners
from manifest2hcl.terraform.decide.patches import patch_blocks
from manifest2hcl.terraform.decide.placements import choose_types, place, spread_obstacle
from manifest2hcl.terraform.decide.random_values import RandomValues, keep_random_names
from manifest2hcl.terraform.decide.retaining import is_released
from manifest2hcl.terraform.decide.subjects import gather_subjects
from manifest2hcl.terraform.decide.triggers import trigger_of
from manifest2hcl.terraform.decide.variables import variable_blocks
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.memory import Memory
from manifest2hcl.terraform.resources import Conversion, HookedRelease, Module, Part, Placement, Resource
from manifest2hcl.terraform.subject import Subject

_TTL_NOTE = "ttlSecondsAfterFinished is left out, since each apply would run a deleted Job again."
_SHARED_NOTE = "It may have been taken over from another field manager, so edits need force_conflicts."
_KEPT_NOTE = "Its chart asks never to delete it."


def decide(conversions: Sequence[Conversion], orphans: Sequence[Memory], folder: Folder) -> Module:
    for conversion in conversions:
        keep_random_names(conversion, orphans)
    pairing = ModulePairing(conversions, orphans, folder)
    return _Decision(pairing.with_heritage(), pairing, folder).module


class _Decision:
    def __init__(self, conversions: Sequence[Conversion], pairing: ModulePairing, folder: Folder) -> None:
        paired = gather_subjects(conversions, pairing, folder)
        groups = list(zip(conversions, paired, strict=True))
        subjects = [subject for group in paired for subject in group.subjects]
        self._declared = set(folder.declared)
        bundles = [conversion.bundle for conversion in conversions]
        variables, findings = variable_blocks(bundles, self._declared, pairing.variable_values)
        self._without_ttl = set(filter(_drop_ttl, subjects))
        randoms = [RandomValues(group.subjects, conversion.again) for conversion, group in groups]
        releases = find_releases([(group.subjects, conversion.memory) for conversion, group in groups])
        self._release_of = {item: release for own in releases for release in own for item in release.subjects}
        upgraded = [release for own in releases for release in own if release.event_if_live == "upgrade"]
        self._witnesses = {subject for release in upgraded for subject in release.witnesses}
        self._live = {subject for random in randoms for subject in look_up_live_values(random)}

        self._graph = graph = Graph()
        orderings = self._order(subjects, [release for own in releases for release in own])
        asked_before = {item: conversion.memory.asked_types for conversion, group in groups for item in group.subjects}
        self._choices = choose_types(asked_before, graph)
        released = {old for item, group in groups for old in group.leaving if is_released(old, item.bundle)}
        self._placements = place(subjects, self._choices, folder.declared, released)
        first = [self._placements[subject].address for subject in first_step(graph, self._placements)]
        self._renamed = renamed.find_renamed(
            {workload: used for ordering in orderings for workload, used in ordering.uses.items()},
            self._placements,
            [old for group in paired for old in group.leaving if old not in released],
            lambda subject: not spread_obstacle(subject, graph, self._choices),
        )
        self._references = self._refer(subjects) if conversions[0].bundle.settings.eject else {}
        self._edges = graph.reduced()

        succeeded = set(self._renamed.values())
        findings[0] += [finding for ordering in orderings for finding in ordering.findings]
        parts = []
        for index, (conversion, group) in enumerate(groups):
            opening = [*variables[index], *look_up_owners(group.subjects, self._placements, self._declared)]
            resources = [self._resource(self._placements[subject]) for subject in group.subjects]
            own = [*group.findings, *randoms[index].findings, *findings[index]]
            own += [finding for release in releases[index] for finding in check_takeover(release, conversion.memory)]
            own += [finding for resource in resources for finding in self._findings(resource)]
            leaving = [old for old in group.leaving if old not in succeeded]
            closing = patch_blocks(conversion.bundle)
            parts.append(
                Part(conversion, resources, releases[index], opening, closing, leaving, group.helm_addresses, own)
            )
        self.module = Module(parts, first, released)

    def _order(self, subjects: Sequence[Subject], releases: Sequence[HookedRelease]) -> list[Ordering]:
        clusters = grouped(subjects, lambda subject: subject.peers)
        return [
            Ordering(self._graph, members, [release for release in releases if release.subjects[0].peers is peers])
            for peers, members in clusters.items()
        ]

    def _refer(self, subjects: Sequence[Subject]) -> dict[Subject, dict[Identity, Placement]]:
        """A name stays literal where a reference would close a cycle, or would spread create_before_destroy."""
        targets = {item.identity: item for item in subjects if not item.is_run}
        references: dict[Subject, dict[Identity, Placement]] = {}
        for subject in subjects:
            is_guarded = self._choices[subject].draft.needs_guard
            for _, identity in references_in(subject.manifest.body, subject.identity.namespace):
                target = targets.get(identity)
                is_possible = target and (not is_guarded or target in self._graph.direct(subject))
                if target and is_possible and self._graph.follow(subject, target):
                    references.setdefault(subject, {})[identity] = self._placements[target]
        return references

    def _resource(self, placement: Placement) -> Resource:
        subject, choice = placement.subject, self._choices[placement.subject]
        trigger = trigger_of(placement)
        sharing = sharing_of(placement)
        declaration = placement.draft.declare(sharing)
        lifecycle = self._lifecycle(placement, declaration.lifecycle, has_trigger=trigger is not None)
        flags = {
            "shared": sharing.is_shared,
            "renamed": subject in self._renamed,
            "kept": subject.is_kept,
            "live": subject in self._live,
            "witness": subject in self._witnesses,
        }
        remembered = {"asked": choice.asked, "run": subject.manifest.run, **flags, **declaration.remembered}
        notes = [
            choice.note,
            _SHARED_NOTE * sharing.is_shared,
            _KEPT_NOTE * subject.is_kept,
            _TTL_NOTE * (subject in self._without_ttl),
            *declaration.notes,
            renamed.NOTE * flags["renamed"],
        ]
        is_conditional = subject.is_run or subject.ends_at_upgrade
        return Resource(
            placement,
            declaration,
            sharing.field_manager or placement.type.field_manager,
            list(filter(None, notes)),
            {key: value for key, value in remembered.items() if value},
            lifecycle,
            self._depends_on(subject),
            trigger,
            hooks.run_condition(subject, self._release_of[subject]) if is_conditional else "",
            self._renamed.get(subject),
            self._references.get(subject, {}),
        )

    def _lifecycle(self, placement: Placement, own: Mapping[str, Any], *, has_trigger: bool) -> dict[str, Any]:
        subject, lifecycle = placement.subject, dict(own)
        if subject in self._renamed:
            lifecycle["create_before_destroy"] = True
        if any(entry.prevent_destroy for entry in subject.rules) or (subject.is_kept and not subject.is_retained):
            lifecycle["prevent_destroy"] = True
        if subject.is_created_once and not subject.is_imported_as(placement.draft.block_type):
            lifecycle["ignore_changes"] = Expression.of("all")
        triggers = [placement.trigger_address] if has_trigger else []
        triggers += [self._release_of[subject].address] if subject.is_run else []
        if triggers:
            lifecycle["replace_triggered_by"] = list(map(Expression.of, triggers))
        return lifecycle

    def _depends_on(self, subject: Subject) -> list[str]:
        others = self._edges.get(subject, ())
        if not others:
            return sorted(set(subject.given_dependencies))
        # A reference, or the uid of an owner, says so already.
        references = subject.manifest.elements("metadata", "ownerReferences")
        owners = [subject.bundle.owner_identity(subject.manifest, item) for _, item in references if _is_live(item)]
        said = {*owners, *self._references.get(subject, ())}
        addresses = {self._placements[other].last_address for other in others if other.identity not in said}
        implied = {address for other in others for address in other.given_dependencies}
        return sorted(addresses.union(subject.given_dependencies) - implied)

    def _findings(self, resource: Resource) -> Iterator[Finding]:
        subject, address = resource.placement.subject, resource.placement.address
        yield from (*self._choices[subject].findings, *resource.declaration.findings)
        if subject.bundle.replaced and any(
            address in item.references for item in expressions_in(subject.manifest.body)
        ):
            advice = "Give the name itself, or a variable. Its objects wait for a Namespace of the input anyway."
            yield Finding(rules.INVALID_SETTING, f"{address} would refer to itself", subject.manifest, advice=advice)


def _is_live(owner_reference: Mapping[str, Any]) -> bool:
    return type(owner_reference.get("uid")) is Expression


def _drop_ttl(subject: Subject) -> bool:
    manifest = subject.manifest
    if manifest.group_kind != JOB or manifest.get(*JOB_TTL) is None or (manifest, JOB_TTL) in subject.bundle.replaced:
        return False
    if any(pattern.overlaps(JOB_TTL) for entry in subject.rules for pattern in entry.keep):
        return False
    apply_edits(manifest, [(JOB_TTL, REMOVE)])
    return True
