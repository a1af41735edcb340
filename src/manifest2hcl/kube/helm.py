"""What Helm reads from the annotations and the place of an object."""

import re
from typing import NamedTuple

from manifest2hcl.core.model import Manifest
from manifest2hcl.kube.kinds import CRD

HOOK = ("metadata", "annotations", "helm.sh/hook")
KEEP_POLICY = ("metadata", "annotations", "helm.sh/resource-policy")
_EVENTS = frozenset({"pre-install", "post-install", "pre-upgrade", "post-upgrade"})
_FROM_CRDS_FOLDER = re.compile(r"(?:---\s*)?# Source: (?:\S+/)?crds/")


class Hook(NamedTuple):
    # Only those of an install or an upgrade.
    events: frozenset[str]
    weight: int

    @property
    def occasions(self) -> frozenset[str]:
        """install, upgrade or both."""
        return frozenset(event.partition("-")[2] for event in self.events)

    @property
    def is_before(self) -> bool:
        return any(event.startswith("pre-") for event in self.events)


def hook_events(manifest: Manifest) -> set[str]:
    listed = manifest.get(*HOOK)
    return {event.strip().lower() for event in listed.split(",")} if type(listed) is str else set()


def hook_of(manifest: Manifest) -> Hook | None:
    """None unless an install or an upgrade runs it."""
    if "annotations" not in manifest.metadata or not (events := _EVENTS & hook_events(manifest)):
        return None
    weight = str(manifest.get("metadata", "annotations", "helm.sh/hook-weight"))
    return Hook(events, int(weight) if re.fullmatch(r"[-+]?[0-9]{1,18}", weight) else 0)


def has_keep_policy(policy: object) -> bool:
    return type(policy) is str and policy.strip().lower() == "keep"


def is_from_crds_folder(manifest: Manifest) -> bool:
    """Helm creates these before all else. The heading of a document tells, also in a rendering that was saved."""
    source, span = manifest.document.source, manifest.document.span
    if source.release:
        return source.is_crds_folder
    return manifest.group_kind == CRD and _FROM_CRDS_FOLDER.match(source.text, span.start) is not None


def is_kept(manifest: Manifest) -> bool:
    """Whether Helm never deletes it."""
    is_marked = "annotations" in manifest.metadata and has_keep_policy(manifest.get(*KEEP_POLICY))
    return (is_marked and not hook_of(manifest)) or is_from_crds_folder(manifest)
