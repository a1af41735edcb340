"""A chart's hooks: which release they belong to, when they run, and in which order."""

import re
from collections.abc import Iterator, Sequence

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.text import unused_name
from manifest2hcl.core.values import dig, grouped, list_at, without
from manifest2hcl.kube.helm import HOOK, Hook, hook_of, is_from_crds_folder
from manifest2hcl.kube.kinds import CRD, pod_spec_path, traits_of
from manifest2hcl.terraform.decide.graph import Graph
from manifest2hcl.terraform.decide.resource_names import snake
from manifest2hcl.terraform.digests import digest_of
from manifest2hcl.terraform.memory import Memory
from manifest2hcl.terraform.resources import HookedRelease
from manifest2hcl.terraform.subject import Subject


def find_releases(subjects: Sequence[Subject], memory: Memory, taken: set[str]) -> list[HookedRelease]:
    """Each chart is one. So is all else together, which may be a chart that was rendered elsewhere."""
    releases = []
    for members in grouped(subjects, lambda subject: subject.manifest.document.source.release).values():
        if not any(item.hook or item.ends_at_upgrade for item in members):
            continue
        name = unused_name(_name(members), taken)
        release = HookedRelease(name, members, _digest(members))
        if (event := _event_if_live(release, memory)) and (witnesses := _witnesses(members)):
            release = release._replace(witnesses=witnesses, event_if_live=event)
        releases.append(release)
    return releases


def run_condition(subject: Subject, release: HookedRelease) -> str:
    """The code that says whether a hook is due. Empty if it is at every install and upgrade."""
    if subject.ends_at_upgrade:
        return f'local.release_{release.name} != "upgrade"'
    occasions = sorted(subject.hook.occasions) if subject.hook else []
    if len(occasions) == 1:
        return f'local.release_{release.name} == "{occasions[0]}"'
    return f'local.release_{release.name} != "takeover"' if release.event_if_live == "takeover" else ""


def order_hooks(graph: Graph, release: HookedRelease) -> None:
    """Helm's order: crds/, the hooks before, the other objects, and the hooks after."""
    twins = release.subjects[0].bundle.hook_twins
    hooks = {item: item.hook or (item.manifest in twins and hook_of(twins[item.manifest])) for item in release.subjects}
    steps = sorted(((hook, item) for item, hook in hooks.items() if hook), key=_turn)
    before, after = ([item for hook, item in steps if hook.is_before is is_before] for is_before in (True, False))
    others = [item for item, hook in hooks.items() if not hook]
    first = [item for item in others if item.identity.kind == "Namespace" or is_from_crds_folder(item.manifest)]
    last = _chain(graph, before, first) if before else []
    for subject in others:
        graph.follow_all(subject, last)
    _chain(graph, after, [*last, *others])


def check_takeover(release: HookedRelease, memory: Memory) -> Iterator[Finding]:
    """The first apply of these blocks runs no hook in a state that has the objects, so it must be no upgrade."""
    if release.name in memory.releases or release.event_if_live != "takeover" or release.subjects[0].is_adopted:
        return
    for subject in release.witnesses:
        if subject.old and _images(subject.old.body, subject) != _images(subject.manifest.body, subject):
            message = "its images change, but the old output cannot yet run the hooks of an upgrade"
            advice = "Convert the chart as it was and apply that in each environment, and then upgrade it."
            yield Finding(rules.UNSAFE_REGENERATION, message, subject.manifest, advice=advice)


def _turn(step: tuple[Hook, Subject]) -> tuple[int, str, bool]:
    """Of two with the same weight and name, Helm's order of kinds has a Job after what it needs."""
    hook, subject = step
    return hook.weight, str(subject.identity.name), subject.is_run


def _chain(graph: Graph, steps: Sequence[Subject], earlier: list[Subject]) -> list[Subject]:
    """Gives the last of them. What needs no waiting for goes side by side, between the hooks that run."""
    pending: list[Subject] = []
    for subject in steps:
        graph.follow_all(subject, [*earlier, *pending] if subject.is_run else earlier)
        if subject.is_run:
            earlier, pending = [subject], []
        else:
            pending.append(subject)
    return pending or earlier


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


def _event_if_live(release: HookedRelease, memory: Memory) -> str:
    """What it means if the objects exist when a state first sees these blocks. Empty if that cannot be."""
    olds = [subject.old for subject in release.subjects if subject.old and subject.old.address]
    if release.subjects[0].is_adopted:
        return "takeover"
    if release.name in memory.releases:
        return str(memory.releases[release.name].get("event", ""))
    if any(dig(old.body, *HOOK) for old in olds) and not memory.releases:
        return "takeover"
    return "upgrade" if olds else ""


def _witnesses(members: Sequence[Subject]) -> list[Subject]:
    """Objects that exist only if the release does."""
    ordinary = [
        item for item in members if not (item.hook or item.is_kept or item.ends_at_upgrade) and item.facts.built_in
    ]
    ordinary = [item for item in ordinary if item.manifest.group_kind not in (CRD, "Namespace")]
    return [item for item in ordinary if traits_of(item.manifest.group_kind).rolls_out] or ordinary


def _images(body: dict[str, object], workload: Subject) -> list[object]:
    containers = list_at(body, *pod_spec_path(workload.manifest.group_kind), "containers")
    return [dig(container, "image") for container in containers]
