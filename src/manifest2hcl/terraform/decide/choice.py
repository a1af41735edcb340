"""Give each object the first resource type that carries it exactly. An edit never changes that."""

from collections.abc import Sequence
from typing import NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Level
from manifest2hcl.kube.kinds import RUNNING_KINDS
from manifest2hcl.settings.suppression import is_silenced
from manifest2hcl.terraform.subject import Subject
from manifest2hcl.terraform.types import BY_OPTION, KUBECTL, MANIFEST, TYPED, type_named
from manifest2hcl.terraform.types.base import Draft, ResourceType

_CRD_FIRST = "its CRD would have to be applied first"


class Choice(NamedTuple):
    type: ResourceType
    draft: Draft
    findings: Sequence[Finding] = ()
    # If it is not the preferred type: which that is, and why not.
    asked: str = ""
    note: str = ""


def choose_type(subject: Subject, asked_before: Sequence[str], guard_obstacle: str = "") -> Choice:
    """`asked_before` is what --resource was. `guard_obstacle` says why create_before_destroy cannot be had."""
    return _Chooser(subject, guard_obstacle).choice(asked_before)


class _Chooser:
    def __init__(self, subject: Subject, guard_obstacle: str) -> None:
        self.subject = subject
        self.guard_obstacle = guard_obstacle
        self.order = _order(subject)
        self.held = held_type(subject)
        self.drafts: dict[ResourceType, Draft] = {}
        self.obstacles: dict[ResourceType, list[Finding]] = {}

    def choice(self, asked_before: Sequence[str]) -> Choice:
        subject, held = self.subject, self.held
        has_same_settings = tuple(asked_before) == subject.settings.resource
        # A CRD that joins the module later is no reason to hand its instances over.
        if held and all(item.message == _CRD_FIRST and has_same_settings for item in self._obstacles(held)):
            return self._chosen(held, [])
        free = next((known for known in self.order if not self._obstacles(known)), None)
        # The last resort is a type that works with a warning.
        best = free or next(
            (known for known in self.order if all(item.harmless for item in self._obstacles(known))), None
        )
        if not best:
            return self._chosen(self.order[0], self._stops())
        if held and best is not held and has_same_settings and not subject.is_run:
            return self._chosen(best, [self._would_change(held, best)])
        return self._chosen(best, self._obstacles(best))

    def _obstacles(self, candidate: ResourceType) -> list[Finding]:
        if candidate in self.obstacles:
            return self.obstacles[candidate]
        subject = self.subject
        draft = self.drafts[candidate] = candidate.draft(subject)
        found = list(draft.obstacles)
        if candidate.plans_online and KUBECTL in self.order and subject.manifest in subject.peers.crd_of:
            found.append(Finding(rules.CANNOT_CARRY, _CRD_FIRST, subject.manifest))
        if draft.needs_guard and self.guard_obstacle:
            message = f"{draft.block_type} could not be kept from replacing it, as it follows {self.guard_obstacle}"
            found.append(Finding(rules.CANNOT_CARRY, message, subject.manifest))
        # A type that would get the edit wrong is no type to change to.
        if subject.old and subject.old.block_type != draft.block_type:
            found += draft.edit_problems
        found = [item for item in found if item.rule is rules.CANNOT_CARRY or not is_silenced(item, subject.settings)]
        return self.obstacles.setdefault(candidate, found)

    def _chosen(self, chosen: ResourceType, findings: list[Finding]) -> Choice:
        subject, draft, first = self.subject, self.drafts[chosen], self.order[0]
        address = f"{draft.block_type}.{subject.name}"
        findings = [*findings, *(item._replace(advice=_edit_advice(draft, address)) for item in draft.edit_problems)]
        if subject.is_kept and subject.is_retained:
            return Choice(chosen, draft, findings, _first_possible(subject, _preferred(subject)).option)
        if chosen is first:
            return Choice(chosen, draft, findings)
        reasons = self._obstacles(first)
        reason = reasons[0].message if reasons else "it had another type first, and an edit never changes that"
        findings += [
            item._replace(rule=rules.FALLBACK, message=f"{reason}, so it is {address}") for item in reasons[:1]
        ]
        asked = _first_possible(subject, self.order)
        return Choice(
            chosen, draft, findings, "" if asked is chosen else asked.option, f"Not {first.option}: {reason}."
        )

    def _would_change(self, held: ResourceType, other: ResourceType) -> Finding:
        obstacle = self._obstacles(held)[0]
        ways = [f"Undo the edit, or convert with --force to hand the object over to {self.drafts[other].block_type}."]
        advice = " ".join([*ways, *_accepting(obstacle)])
        return obstacle._replace(rule=rules.UNSAFE_REGENERATION, advice=advice, edit=None)

    def _stops(self) -> list[Finding]:
        order, is_secret = self.order, self.subject.manifest.is_secret
        ways = []
        if KUBECTL not in order:
            listed = "typed" if self.subject.asked_types[0] == "typed" and not is_secret else "manifest"
            ways.append(f"Convert with --resource {listed},kubectl.")
        if is_secret:
            ways.append("With --secrets manifest it works too, but plans print the values.")
        # Most kinds have no typed resource, which is not worth saying.
        obstacles = self.obstacles[order[0] if is_secret or MANIFEST not in order else MANIFEST]
        advices = [" ".join([*filter(None, [item.advice]), *ways, *_accepting(item)]) for item in obstacles]
        return [item.at_level(Level.ERROR)._replace(advice=text) for item, text in zip(obstacles, advices, strict=True)]


def _edit_advice(draft: Draft, address: str) -> str:
    # A guarded resource creates before it destroys, so -replace would fail.
    way = (
        "delete it with kubectl before you apply." if draft.needs_guard else f"run: terraform apply -replace={address}"
    )
    return (
        "Undo the edit. Or make it with kubectl first, and convert with --force.\n"
        f"Or convert with --force and {way}\nThat deletes the object and creates it anew."
    )


def held_type(subject: Subject) -> ResourceType | None:
    """The type that it has, for as long as the same one is preferred."""
    held = type_named(subject.old.block_type) if subject.old and subject.old.address else None
    if not held or held not in (order := _order(subject)):
        return None
    # Before it had hooks that run, a chart's Jobs had the type of its other objects.
    asked = subject.remembered.get("asked", held.option)
    is_preferred = asked in (order[0].option, _first_possible(subject, order).option)
    # A hook's Job is typed whatever is asked for, and stays so once it is no hook.
    was_run = subject.old and subject.old.hook_events and subject.manifest.group_kind in RUNNING_KINDS and held is TYPED
    return held if is_preferred or subject.is_run or was_run else None


def _first_possible(subject: Subject, order: Sequence[ResourceType]) -> ResourceType:
    return next(known for known in order if known.has_kind(subject.manifest))


def _accepting(obstacle: Finding) -> list[str]:
    return [] if obstacle.rule is rules.CANNOT_CARRY else [f"Or accept it with --ignore {obstacle.rule.id}."]


def _order(subject: Subject) -> list[ResourceType]:
    if subject.is_retained:
        return [KUBECTL]
    order = _preferred(subject)
    # Only a typed resource fails as soon as its hook does, and runs it again at the next apply.
    return list(dict.fromkeys([TYPED, *order])) if subject.is_run else order


def _preferred(subject: Subject) -> list[ResourceType]:
    order = [BY_OPTION[option] for option in subject.asked_types]
    if order == [KUBECTL]:
        return order
    order += [known for known in (MANIFEST, TYPED) if known not in order]
    if subject.manifest.is_secret:
        # --secrets decides between the provider's two types. kubectl keeps values out of plans, so it comes next.
        first, last = (TYPED, MANIFEST) if subject.settings.secrets == "typed" else (MANIFEST, TYPED)
        leading = [KUBECTL] if order[0] is KUBECTL else []
        return list(dict.fromkeys([*leading, first, *(known for known in order if known is KUBECTL), last]))
    return order
