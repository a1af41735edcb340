"""--caught-up: forget what only matters while some state is behind."""

from manifest2hcl.core.values import without
from manifest2hcl.terraform.memory import Memory, OldResource

_PENDING = ("cleared", "removal", "returned", "event", "witness")


def without_history(memory: Memory) -> Memory:
    # An object that was let go may return in this very run.
    resources = [_without_past(old) for old in memory.resources if old.address or old.is_released]
    releases = {
        name: without(entry, *_PENDING) | ({"taken_over": True} if entry.get("event") == "takeover" else {})
        for name, entry in memory.releases.items()
    }
    return memory._replace(resources=resources, releases=releases, helm_addresses=())


def _without_past(old: OldResource) -> OldResource:
    # The Job of Helm's last run is imported only at the next upgrade, which may be yet to come.
    awaits_import = old.remembered.get("returned") and "upgrade" in old.hook_events
    return old._replace(
        formers=(),
        trigger_addresses=old.trigger_addresses[-1:],
        # Without the addresses that it was handed over from, its import would look like an adoption.
        has_import=old.has_import and not old.formers,
        remembered=without(old.remembered, *_PENDING) | ({"returned": True} if awaits_import else {}),
    )
