"""Find the objects of a state in a cluster, and make sure that it is the cluster which the state describes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from manifest2hcl.cluster.client import Client, Located, fits_in_path, side_by_side
from manifest2hcl.cluster.proxy import unusable
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import HEADER_KEYS, Manifest
from manifest2hcl.core.text import first_few
from manifest2hcl.core.values import dig, mappings_in, without
from manifest2hcl.existing.show_json import Instance

# Both providers write under this name wherever they do not apply server-side.
_UPDATING_MANAGER = "HashiCorp"
_MOST_NAMED = 5
_ADVICE = (
    "Name the context of the cluster that this state describes. "
    "If this is the one, run terraform apply, and give adopt the new state."
)


class Holding(NamedTuple):
    """A live object, and the resource that holds it."""

    instance: Instance
    place: Located
    live: dict[str, Any]

    @property
    def manifest(self) -> Manifest:
        return self.instance.held.manifest

    @property
    def writer(self) -> tuple[str, str]:
        """The manager and the operation of the resource's own entry in managedFields."""
        applier = self.instance.held.type.manager_in(self.instance.block.attributes)
        return (applier, "Apply") if applier else (_UPDATING_MANAGER, "Update")

    @property
    def entries(self) -> list[dict[str, Any]]:
        return mappings_in(dig(self.live, "metadata", "managedFields"))

    def is_own(self, entry: dict[str, Any]) -> bool:
        return (entry.get("manager"), entry.get("operation")) == self.writer and not entry.get("subresource")


class Holdings(NamedTuple):
    held: list[Holding]
    # Why objects that are here must stay as they are.
    unproven: list[Finding]
    # The addresses of the resources that have no object here.
    absent: list[str]


def find_holdings(client: Client, instances: list[Instance], resources: list[dict[str, Any]]) -> Holdings:
    """`resources` are all those of the state, whose data sources may know uids too."""
    places = [client.locate(item.held.manifest.api_version, item.held.manifest.identity) for item in instances]
    places = [place if place and fits_in_path(place.identity) else None for place in places]
    objects = side_by_side(lambda place: client.get(place.path) if place else None, places)
    rows = zip(instances, places, objects, strict=True)
    present = [Holding(instance, place, live) for instance, place, live in rows if place and live]

    # A state of several clusters may hold the same name once for each.
    matched = {item.place.identity for item in present if _is_same(item)}
    strangers = [item for item in present if _is_same(item) is False and item.place.identity not in matched]
    if strangers:
        raise unusable(client.context, f"the state knows other objects by these names: {_names(strangers)}", _ADVICE)
    present = [item for item in present if _is_same(item) is not False]

    seen = dict(_uids_seen(resources))
    proven = [item for item in present if _is_same(item) or dig(item.live, "metadata", "uid") in seen]
    # A data source is read before the apply, which may replace an object. So its uids count only if all differ.
    names_seen = set(seen.values())
    if not proven and (strangers := [item for item in present if item.place.identity[1:] in names_seen]):
        raise unusable(client.context, f"the state knows other uids for {_names(strangers)}", _ADVICE)

    sure = {item.instance.address for item in proven}
    sure.update(item.instance.address for item in present if any(map(item.is_own, item.entries)))
    doubted = [item for item in present if item.instance.address not in sure and _has_content(item.manifest)]
    if instances and not sure and (doubted or not present):
        raise unusable(client.context, "Terraform has written none of the state's objects in this cluster", _ADVICE)
    unproven = [left_alone(item, "nothing shows that Terraform has written it in this cluster") for item in doubted]
    held = [item for item in present if item.instance.address in sure or not _has_content(item.manifest)]
    here = {item.instance.address for item in present}
    return Holdings(held, unproven, [item.address for item in instances if item.address not in here])


def left_alone(holding: Holding, reason: str) -> Finding:
    return Finding(rules.NOT_ADOPTED, f"{holding.manifest} is left alone: {reason}")


def _is_same(holding: Holding) -> bool | None:
    """Whether the live object is the very one that the resource knows. None if the state cannot tell."""
    values = holding.instance.block.attributes
    if uid := values.get("live_uid") or values.get("uid") or dig(values, "metadata", 0, "uid"):
        return bool(uid == dig(holding.live, "metadata", "uid"))
    # kubernetes_manifest keeps no uid. But a Service's address is drawn by lot, and never changes.
    address = dig(values, "object", "spec", "clusterIP")
    if holding.manifest.group_kind == "Service" and address and not holding.manifest.get("spec", "clusterIP"):
        return bool(address == dig(holding.live, "spec", "clusterIP"))
    return None


def _uids_seen(resources: list[dict[str, Any]]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each with the kind, namespace and name of its object."""
    for resource in resources:
        for item in mappings_in(dig(resource, "values", "objects")):
            uid, namespace, name = (str(dig(item, "metadata", key) or "") for key in ("uid", "namespace", "name"))
            if uid:
                yield uid, (str(item.get("kind")), namespace, name)


def _has_content(manifest: Manifest) -> bool:
    """Applying nothing but a name leaves no entry in managedFields."""
    content = without(manifest.body, *HEADER_KEYS), without(manifest.metadata, "name", "namespace")
    return any(any(part.values()) for part in content)


def _names(holdings: list[Holding]) -> str:
    return first_few([str(item.manifest) for item in holdings], _MOST_NAMED)
