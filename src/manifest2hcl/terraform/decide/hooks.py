"""When a chart's hooks run, and in which order."""

from collections.abc import Sequence

from manifest2hcl.kube.helm import Hook, hook_of, is_from_crds_folder
from manifest2hcl.terraform.decide.graph import Graph
from manifest2hcl.terraform.resources import HookedRelease
from manifest2hcl.terraform.subject import Subject


def run_condition(subject: Subject, release: HookedRelease) -> str:
    """The code that says whether a hook is due. Empty if it is at every install and upgrade."""
    if subject.ends_at_upgrade:
        return f'local.release_{release.name} != "upgrade"'
    occasions = sorted(subject.hook.occasions) if subject.hook else []
    if len(occasions) == 1:
        return f'local.release_{release.name} == "{occasions[0]}"'
    return f'local.release_{release.name} != "takeover"' if release.may_be_taken_over else ""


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
