"""The releases that have hooks: their names, and what each state's first apply of them counts as."""

import re
from collections.abc import Iterator, Sequence

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.text import unused_name
from manifest2hcl.core.values import dig, grouped, list_at, without
from manifest2hcl.kube.kinds import CRD, pod_spec_path, traits_of
from manifest2hcl.terraform.decide.resource_names import snake
from manifest2hcl.terraform.digests import digest_of
from manifest2hcl.terraform.memory import Memory
from manifest2hcl.terraform.remembered import Remembered
from manifest2hcl.terraform.resources import HookedRelease
from manifest2hcl.terraform.subject import Subject


def find_releases(conversions: Sequence[tuple[Sequence[Subject], Memory]]) -> list[list[HookedRelease]]:
    """Each chart is one. So is all else of a conversion together, which may be a chart that was rendered elsewhere."""
    groups = [(index, members) for index, (subjects, _) in enumerate(conversions) for members in _with_hooks(subjects)]
    # A name stays with the release that has it, since each state's record of that release stands under it.
    names: dict[Subject, str] = {}
    for index, members in sorted(groups, key=lambda group: not _had_hooks(group[1])):
        own = (name for name in conversions[index][1].releases if re.fullmatch(rf"{_name(members)}(_again)*", name))
        if name := next((name for name in own if name not in names.values()), None):
            names[members[0]] = name
    taken = set(names.values())
    remembered = {name: entry for _, memory in conversions for name, entry in memory.releases.items()}
    releases: list[list[HookedRelease]] = [[] for _ in conversions]
    for index, members in groups:
        name = names.get(members[0]) or unused_name(_name(members), taken)
        releases[index].append(_release(name, members, remembered.get(name), conversions[index][1]))
    return releases


def check_takeover(release: HookedRelease, memory: Memory) -> Iterator[Finding]:
    """The first apply of these blocks runs no hook in a state that has the objects, so it must be no upgrade."""
    if release.name in memory.releases or release.event_if_live != "takeover" or release.subjects[0].is_adopted:
        return
    for subject in release.witnesses:
        if subject.old and _images(subject.old.body, subject) != _images(subject.manifest.body, subject):
            message = "its images change, but the old output cannot yet run the hooks of an upgrade"
            advice = "Convert the chart as it was and apply that in each environment, and then upgrade it."
            yield Finding(rules.UNSAFE_REGENERATION, message, subject.manifest, advice=advice)


def _with_hooks(subjects: Sequence[Subject]) -> list[list[Subject]]:
    groups = grouped(subjects, lambda subject: subject.manifest.document.source.release).values()
    return [members for members in groups if any(item.hook or item.ends_at_upgrade for item in members)]


def _had_hooks(members: Sequence[Subject]) -> bool:
    return any(subject.old and subject.old.hook_events for subject in members)


def _release(name: str, members: list[Subject], remembered: Remembered | None, memory: Memory) -> HookedRelease:
    event = _event_if_live(members, remembered, memory)
    witnesses = _witnesses(members, event) if event else []
    event = event if witnesses else ""
    earlier = remembered or {}
    may_be_taken_over = "takeover" in (event, earlier.get("event")) or bool(earlier.get("taken_over"))
    return HookedRelease(name, members, _digest(members), witnesses, event, may_be_taken_over)


def _event_if_live(members: Sequence[Subject], remembered: Remembered | None, memory: Memory) -> str:
    """What it means if the objects exist when a state first sees these blocks. Empty if that cannot be."""
    if remembered is not None:
        return str(remembered.get("event") or "takeover" * members[0].is_adopted)
    olds = [subject.old for subject in members if subject.old and subject.old.address]
    is_newly_adopted = members[0].is_adopted and not any(old.was_adopted for old in olds)
    # Before format 3, hooks were objects like any other.
    if is_newly_adopted or (_had_hooks(members) and not memory.releases):
        return "takeover"
    return "upgrade" if olds else ""


def _witnesses(members: Sequence[Subject], event: str) -> list[Subject]:
    """Objects that exist only if the release does."""
    ordinary = [item for item in members if not (item.hook or item.is_kept or item.ends_at_upgrade)]
    ordinary = [item for item in ordinary if item.facts.built_in and item.manifest.group_kind not in (CRD, "Namespace")]
    if event == "upgrade":
        # A state that is behind has only those from before the hooks came.
        earlier = [item for item in ordinary if item.old and item.old.address]
        ordinary = [item for item in earlier if item.remembered.get("witness")] or earlier or ordinary
    return [item for item in ordinary if traits_of(item.manifest.group_kind).rolls_out] or ordinary


def _name(members: Sequence[Subject]) -> str:
    if rendered := members[0].manifest.document.source.release:
        return snake(rendered.name)
    labels = (subject.manifest.get("metadata", "labels", "app.kubernetes.io/instance") for subject in members)
    name = next((label for label in labels if type(label) is str and label), "chart")
    return re.sub(r"\W", "_", name, flags=re.ASCII).lower()


def _digest(members: Sequence[Subject]) -> str:
    bodies = []
    for subject in sorted(members, key=lambda item: (item.identity, item.manifest.run)):
        # An owner's uid is not looked up yet.
        bodies.append(subject.manifest.body | {"metadata": without(subject.manifest.metadata, "ownerReferences")})
    return digest_of(bodies)


def _images(body: dict[str, object], workload: Subject) -> list[object]:
    containers = list_at(body, *pod_spec_path(workload.manifest.group_kind), "containers")
    return [dig(container, "image") for container in containers]
