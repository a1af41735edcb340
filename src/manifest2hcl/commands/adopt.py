"""`adopt`: a state in, and Terraform as the only manager of its objects."""

import json
import os
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from manifest2hcl.cluster.client import Client, side_by_side
from manifest2hcl.cluster.holdings import find_holdings
from manifest2hcl.cluster.releases import InstalledRelease, delete_records, read_records, sort_releases
from manifest2hcl.cluster.transfer import Transfer, make_transfer, plan_transfers
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Failure, Finding
from manifest2hcl.core.model import Document
from manifest2hcl.core.values import without
from manifest2hcl.existing.show_json import ShowJson
from manifest2hcl.read.plans import stored_resources
from manifest2hcl.report.terminal import count_of
from manifest2hcl.sources.write import unsafe

_MARKS = ("meta.helm.sh/", "app.kubernetes.io/managed-by", "kubectl.kubernetes.io/last-applied-configuration")
_SET_BY_SERVER = ("uid", "resourceVersion", "creationTimestamp", "managedFields")


class Adoption(NamedTuple):
    transfers: list[Transfer]
    releases: list[InstalledRelease]
    # What must stay as it is, and why.
    findings: list[Finding]
    # The addresses of the resources that have no object in this cluster.
    absent: list[str]

    def lines(self) -> Iterator[str]:
        for holding, earlier, droppable, _ in self.transfers:
            yield f"{holding.manifest}: {holding.writer[0]} takes over from {', '.join(earlier)}"
            yield from (f"    the next update can drop {path}" for path in droppable if not _is_mark(path))
        marks = Counter(path for transfer in self.transfers for path in transfer.droppable if _is_mark(path))
        for path, count in marks.items():
            yield f"On {count_of(count, 'object')}, the next update can drop {path}"
        for release in self.releases:
            yield f"Helm release {release}: save and delete {count_of(len(release.records), 'record')}"
        yield from (f"{address}: passed over, since its object is not in this cluster" for address in self.absent)


def plan_adoption(client: Client, state: Document) -> Adoption:
    """It only reads."""
    objects = ShowJson(state)
    if not objects.instances:
        advice = "Run terraform apply first, and terraform show -json in the same folder."
        raise Failure(Finding(rules.NO_OBJECTS, "the state holds no Kubernetes object", advice=advice))
    resources = stored_resources(state.value)
    held, unproven, absent = find_holdings(client, objects.instances, resources)
    if objects.unfollowed:
        unknown = count_of(len(objects.unfollowed), "resource")
        message = f"there is no telling which object {unknown} of the state may hold"
        unproven.append(Finding(rules.NOT_ADOPTED, message))
    releases, kept_releases = sort_releases(client, held, resources)
    transfers, shared = plan_transfers(held)
    return Adoption(transfers, releases, [*unproven, *shared, *kept_releases], absent)


def make_transfers(client: Client, adoption: Adoption) -> list[Finding]:
    """Gives a finding for each that could not be made."""
    return list(filter(None, side_by_side(lambda transfer: make_transfer(client, transfer), adoption.transfers)))


def retire(client: Client, release: InstalledRelease) -> str:
    """Gives the name of the file that has its records."""
    records = read_records(client, release)
    path = _save(release, records)
    delete_records(client, release, records)
    return path


def _is_mark(path: str) -> bool:
    """Helm and kubectl put these on every object, where they would drown the fields that matter."""
    return path.startswith("metadata.") and any(mark in path for mark in _MARKS)


def _save(release: InstalledRelease, records: list[dict[str, Any]]) -> str:
    """Always in a new file, since an earlier run may have saved records that are gone by now."""
    items = [record | {"metadata": without(record["metadata"], *_SET_BY_SERVER)} for record in records]
    stem = re.sub(r"[^\w.-]", "_", f"helm-{release.namespace}-{release.name}-")
    try:
        descriptor, partial = tempfile.mkstemp(".partial", stem, ".")  # Only the user can read it.
        with open(descriptor, "w") as file:
            json.dump({"apiVersion": "v1", "kind": "List", "items": items}, file)
            file.flush()
            os.fsync(descriptor)
        # With .json at its end, the next convert of this folder would take it for input.
        path = os.path.basename(partial).removesuffix(".partial") + ".backup"
        os.rename(partial, path)
    except OSError as error:
        problem = f"cannot save the records of the Helm release {release}: {error.strerror}"
        raise unsafe(".", problem, "Run adopt again in a folder that you can write to.") from None
    return path
