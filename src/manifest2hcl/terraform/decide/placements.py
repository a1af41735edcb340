"""Give every object of a module its type and its address."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from manifest2hcl.kube.kinds import CLAIM, VOLUME, is_disposable
from manifest2hcl.terraform.decide.choice import Choice, choose_type, held_type
from manifest2hcl.terraform.decide.graph import Graph
from manifest2hcl.terraform.decide.resource_names import digest, usual_name
from manifest2hcl.terraform.memory import OldResource
from manifest2hcl.terraform.resources import Placement
from manifest2hcl.terraform.subject import Subject

# Their choice depends on the types of what they follow, so they come last, in this order.
_LATE = {VOLUME: 1, CLAIM: 2, "Service": 2}


def choose_types(asked_before: Mapping[Subject, Sequence[str]], graph: Graph) -> dict[Subject, Choice]:
    choices: dict[Subject, Choice] = {}
    for subject in sorted(asked_before, key=lambda item: _LATE.get(item.manifest.group_kind, 0)):
        choice = choose_type(subject, asked_before[subject])
        if choice.draft.needs_guard and held_type(subject) is choice.type and spread_obstacle(subject, graph, choices):
            # It keeps its type, at the price of not waiting for a hook.
            for other in graph.direct(subject):
                if other.hook:
                    graph.release(subject, other)
        # One that has fallen back for want of the guard says so again.
        wants_guard = choice.draft.needs_guard or (choice.note and subject.manifest.group_kind in _LATE)
        if wants_guard and (obstacle := spread_obstacle(subject, graph, choices)):
            choice = choose_type(subject, asked_before[subject], obstacle)
        choices[subject] = choice
    return choices


def spread_obstacle(subject: Subject, graph: Graph, choices: Mapping[Subject, Choice]) -> str:
    """What create_before_destroy must not spread to. Terraform gives it to all that a resource depends on."""
    for other in (subject, *graph.prerequisites(subject)):
        if other.given_dependencies:
            return other.given_dependencies[0]
        # Such a create takes the live object over, which the destroy then deletes.
        takes_over = other in choices and choices[other].draft.adopts_on_create and not other.is_retained
        if other is not subject and (takes_over or is_disposable(other.manifest)):
            return str(other.manifest)
    return ""


def place(
    subjects: Sequence[Subject],
    choices: Mapping[Subject, Choice],
    declared: Collection[tuple[str, ...]],
    released: Collection[OldResource],
) -> dict[Subject, Placement]:
    """`declared` are the headers of the blocks in the module's other files."""
    placements = {item: Placement(item, choices[item].type, choices[item].draft, item.name) for item in subjects}
    if subjects and subjects[0].settings.eject and subjects[0].settings.name_template is None:
        _shorten(placements, declared)
    # Terraform can let go only of an address that is not declared.
    reserved = {former.address for old in released for former in old.lineage}
    for subject, placement in placements.items():
        if reserved and placement.address in reserved:
            placements[subject] = placement._replace(name=f"{placement.name}_{digest(*subject.identity)}")
    suffixed = [subject for subject in subjects if subject.old and _needs_suffix(placements[subject])]
    taken = {subject.name for subject in subjects} if suffixed else set()
    for subject in suffixed:
        placement = placements[subject]._replace(name=f"{placements[subject].name}_{_version(subject)}")
        while placement.name in taken or _has_held_other_version(placement):
            placement = placement._replace(name=f"{placement.name}_again")
        taken.add(placement.name)
        placements[subject] = placement
    return placements


def _shorten(placements: dict[Subject, Placement], declared: Collection[tuple[str, ...]]) -> None:
    """A name says only what its block's type does not, and the namespace only where that tells two apart."""
    taken = {".".join(header[1:]) for header in declared} | {item.address for item in placements.values()}
    waiting = list(placements)
    for with_namespace in (False, True):
        proposed = {}
        for subject in waiting:
            _, kind, namespace, name = subject.manifest.as_given.identity
            is_said = placements[subject].type.object_attribute is None
            short = usual_name("" if is_said else kind, namespace if with_namespace else "", name, subject.manifest.run)
            proposed[subject] = placements[subject]._replace(name=short)
        counts = Counter(item.address for item in proposed.values())
        for subject, item in proposed.items():
            is_free = item.address not in taken or item.address == placements[subject].address
            if counts[item.address] == 1 and is_free and not _has_held_other_version(item):
                placements[subject] = item
                taken.add(item.address)
        waiting = [subject for subject in waiting if placements[subject] is not proposed[subject]]


def _version(subject: Subject) -> str:
    return subject.manifest.api_version.rpartition("/")[2]


def _needs_suffix(placement: Placement) -> bool:
    """A new API version takes a `removed` block, and so a new address, which then stays."""
    subject = placement.subject
    old_address = subject.old.address if subject.old else ""
    has_one = old_address != placement.address and re.fullmatch(
        rf"{re.escape(placement.address)}_{re.escape(_version(subject))}(_again)*", old_address
    )
    return bool(has_one) or _has_held_other_version(placement)


def _has_held_other_version(placement: Placement) -> bool:
    old, api_version = placement.subject.old, placement.subject.manifest.api_version
    lineage = old.lineage if old else ()
    return any(former.address == placement.address and former.api_version != api_version for former in lineage)
