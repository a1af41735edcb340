"""The blocks through which each state tells an install of a chart from an upgrade."""

from collections.abc import Iterator
from typing import Any

from manifest2hcl.core.expressions import Expression
from manifest2hcl.hcl.writer import Block
from manifest2hcl.terraform.blocks import TRIGGER_TYPE, Placed, lifecycle, live_objects
from manifest2hcl.terraform.remembered import as_comments
from manifest2hcl.terraform.resources import HookedRelease

_MECHANISM = (
    "The chart's hooks run as under Helm. The first block is replaced whenever the release changes, and the second",
    "keeps the time of the first apply. Once the two differ, an apply is an upgrade and no longer an install.",
)


def release_blocks(release: HookedRelease, watcher: str = "") -> Iterator[Placed]:
    """`watcher` is the address of a resource whose change is one of the release too."""
    name, manifest = f"release_{release.name}", release.subjects[0].manifest
    ignoring = {"ignore_changes": [Expression.of("input")]}
    watching = {"replace_triggered_by": [Expression.of(watcher)]} if watcher else {}
    frozen, renewed = lifecycle(ignoring), lifecycle(ignoring | watching)
    is_past_takeover = release.may_be_taken_over and release.event_if_live != "takeover"
    facts = {"release": release.name, "event": release.event_if_live, "taken_over": is_past_takeover}
    remembered = {key: value for key, value in facts.items() if value}
    changing = {"triggers_replace": release.digest, "input": Expression.of("plantimestamp()")}
    first = {"input": {"time": Expression.of(f"{release.address}.input"), "event": _first_event(release)}}
    seen = f"{release.address}_first.input"
    event = Expression.of(f'{release.address}.input == {seen}.time ? {seen}.event : "upgrade"')
    comments = [*_MECHANISM, *as_comments(remembered)]
    yield Placed(manifest, Block("resource", (TRIGGER_TYPE, name), [changing, renewed], comments), terraform=5)
    yield Placed(manifest, Block("resource", (TRIGGER_TYPE, f"{name}_first"), [first, frozen]))
    yield Placed(manifest, Block("locals", (), [{name: event}]))


def _first_event(release: HookedRelease) -> Any:
    if not release.witnesses:
        return "install"
    found = " + ".join(f"length({live_objects(subject.name)})" for subject in release.witnesses)
    return Expression.of(f'{found} > 0 ? "{release.event_if_live}" : "install"')
