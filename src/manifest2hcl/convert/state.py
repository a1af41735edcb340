"""The resources of a state, as `--state` gives it."""

from collections.abc import Iterator
from typing import Any

from manifest2hcl.bundle import Bundle
from manifest2hcl.core.model import Source
from manifest2hcl.core.values import dig
from manifest2hcl.existing.plain import make_plain
from manifest2hcl.existing.show_json import ShowJson
from manifest2hcl.passes import run_passes
from manifest2hcl.read.objects import state_in
from manifest2hcl.read.plans import stored_resources
from manifest2hcl.settings.model import Settings
from manifest2hcl.terraform.memory import HelmRelease, OldResource, State


def read_state(source: Source, bundle: Bundle) -> State:
    """Its objects are normalised as the input's are, so that only a real edit tells the two apart."""
    state = state_in(source, "Make the file with: terraform show -json > state.json")
    instances = ShowJson(state).instances
    for instance in instances:
        make_plain(instance.held, bundle.catalog)
    instances = [instance for instance in instances if instance.held.manifest.metadata]
    held = Bundle([instance.held.manifest for instance in instances], Settings(adopt=True), bundle.catalog)
    run_passes(held, lambda finding: None if finding.is_loss else finding, is_quick=True)
    resources = [
        OldResource(held.identity_of(item), item.api_version, address, block.labels[0], item.body, block.attributes)
        for address, block, (item, _) in instances
    ]
    return State(resources, list(_helm_releases(state.value)))


def _helm_releases(state: dict[str, Any]) -> Iterator[HelmRelease]:
    for resource in stored_resources(state):
        if resource.get("mode") == "managed" and resource.get("type") == "helm_release":
            name, namespace = (dig(resource, "values", key) for key in ("name", "namespace"))
            yield HelmRelease(str(resource.get("address")), str(name), str(namespace or "default"))
