"""Merge the earlier managers of an object into that of its resource."""

from typing import Any, NamedTuple

from manifest2hcl.cluster.client import Answer, Client
from manifest2hcl.cluster.discretion import reason_for
from manifest2hcl.cluster.field_sets import FieldSet, undeclared, union
from manifest2hcl.cluster.holdings import Holding, left_alone
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.values import dig, grouped, mapping_at, without
from manifest2hcl.kube.catalog import Catalog
from manifest2hcl.kube.defaults import Reach, with_defaults
from manifest2hcl.kube.managers import is_tool

_TRIES = 5


class Transfer(NamedTuple):
    holding: Holding
    earlier_managers: list[str]
    # What they set and the configuration lacks.
    droppable: list[str]
    managed_fields: list[dict[str, Any]]


def plan_transfers(held: list[Holding]) -> tuple[list[Transfer], list[Finding]]:
    """Also gives the reason for each object that cannot have one."""
    transfers, findings = [], []
    for holders in grouped(held, lambda holding: holding.place.identity).values():
        planned = list(filter(None, map(_planned, holders)))
        if planned and len({item.writer for item in holders}) > 1:
            addresses = " and ".join(item.instance.address for item in holders)
            findings.append(left_alone(holders[0], f"{addresses} hold it under different managers"))
        else:
            transfers += planned[:1]
    return transfers, findings


def _planned(holding: Holding) -> Transfer | None:
    """None if there is nothing to merge."""
    own = [entry for entry in holding.entries if holding.is_own(entry)]
    others = [entry for entry in holding.entries if entry not in own]
    manager, operation = holding.writer
    earlier = [entry for entry in others if _is_earlier(entry, manager)]
    if not earlier:
        return None
    kept = [entry for entry in others if entry not in earlier]
    blank = {"manager": manager, "operation": operation, "apiVersion": holding.manifest.api_version}
    merged = (own[0] if own else blank) | {"fieldsType": "FieldsV1", "fieldsV1": _fields([*own, *earlier])}
    # Only an apply drops fields for being its manager's.
    droppable = _droppable(holding, _fields(earlier), _fields(kept)) if operation == "Apply" else []
    return Transfer(holding, sorted({entry["manager"] for entry in earlier}), droppable, [merged, *kept])


def make_transfer(client: Client, agreed: Transfer) -> Finding | None:
    """Gives the reason if it could not be made."""
    transfer = agreed
    for _ in range(_TRIES):
        holding = transfer.holding
        # A webhook sees this patch like any other, and could seize on it to change the pods.
        answer = _patch(client, transfer, "?dryRun=All")
        if answer.ok and _content(answer.body) != _content(holding.live):
            return left_alone(holding, "a webhook would change it on the way")
        if answer.ok and (answer := _patch(client, transfer)).ok:
            return None
        if answer.lacks_right:
            raise client.failure(answer)
        if answer.code != 409:
            return left_alone(holding, f"the cluster refuses the change: {reason_for(answer, holding.manifest)}")

        # Controllers write all the time. What was agreed to still holds if it comes to the same.
        live = client.get(holding.place.path)
        if not live or dig(live, "metadata", "uid") != dig(holding.live, "metadata", "uid"):
            break
        if not (again := _planned(holding._replace(live=live))):
            return None
        if (again.earlier_managers, again.droppable) != (agreed.earlier_managers, agreed.droppable):
            break
        transfer = again
    return left_alone(agreed.holding, "it has changed since it was read")


def _is_earlier(entry: dict[str, Any], own_manager: str) -> bool:
    manager = str(entry.get("manager"))
    return not entry.get("subresource") and (manager == own_manager or is_tool(manager))


def _fields(entries: list[dict[str, Any]]) -> FieldSet:
    return union(mapping_at(entry, "fieldsV1") for entry in entries)


def _droppable(holding: Holding, fields: FieldSet, kept: FieldSet) -> list[str]:
    manifest = holding.manifest
    declared = manifest.body
    if manifest.is_secret:
        declared = declared | {"data": manifest.mapping("data") | manifest.mapping("stringData")}
    defaulted = with_defaults(declared, Catalog([]).of(manifest), Reach.ALL)
    return sorted(path.removeprefix(".") for path in undeclared(fields, kept, holding.live, declared, defaulted))


def _patch(client: Client, transfer: Transfer, query: str = "") -> Answer:
    holding = transfer.holding
    # With these in it, the server refuses the patch unless the object is still as it was read.
    conditions = {key: holding.live["metadata"][key] for key in ("uid", "resourceVersion")}
    patch = {"metadata": conditions | {"managedFields": transfer.managed_fields}}
    return client.send("PATCH", holding.place.path + query, patch, "merge-patch+json")


def _content(body: dict[str, Any]) -> dict[str, Any]:
    return without(body, "metadata", "status")
