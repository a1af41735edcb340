"""The Helm releases that installed the objects of a state, and their records in the cluster."""

import base64
import gzip
import json
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from manifest2hcl.cluster.client import Client, escaped, side_by_side
from manifest2hcl.cluster.holdings import Holding
from manifest2hcl.cluster.proxy import unusable
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Identity, Manifest, Source
from manifest2hcl.core.values import dig, list_at, mapping_at
from manifest2hcl.read.documents import read_documents
from manifest2hcl.read.objects import Objects

# Helm uses the first, unless HELM_DRIVER says otherwise.
_STORES = ("secrets", "configmaps")
_ONLY_METADATA = "json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"


class Record(NamedTuple):
    revision: int
    status: str
    path: str


class InstalledRelease(NamedTuple):
    namespace: str
    name: str
    # Oldest first.
    records: list[Record]

    def __str__(self) -> str:
        return f"{self.namespace}/{self.name}"


def sort_releases(
    client: Client, held: list[Holding], resources: list[dict[str, Any]]
) -> tuple[list[InstalledRelease], list[Finding]]:
    """Those to retire, and why the others that have a part in `held` must stay."""
    identities = {item.place.identity for item in held}
    marked = {_marked_release(item) for item in held}
    by_provider = {
        (dig(item, "values", "namespace"), dig(item, "values", "name"))
        for item in resources
        if item.get("type") == "helm_release"
    }
    releases = [item for item in _releases(client, held) if item.records[-1].status != "uninstalled"]
    contents = side_by_side(lambda release: _objects(client, release), releases)
    retired, findings = [], []
    for release, objects in zip(releases, contents, strict=True):
        unheld = [item for item in objects or () if identities.isdisjoint(_identities(item, release))]
        # A typed resource takes Helm's annotations off, so they alone would not tell.
        if release[:2] not in marked and len(unheld) == len(objects or ()):
            continue
        if objects is None:
            reason = "its record cannot be read"
        elif release[:2] in by_provider:
            reason = "a helm_release of the state still holds it, and would install it again"
        elif (status := release.records[-1].status).startswith(("pending", "uninstalling")):
            reason = f"Helm is at work on it, with the status {status}"
        elif lacking := [str(item) for item in unheld if _may_exist(client, item, release)]:
            reason = f"Terraform lacks its {', '.join(dict.fromkeys(lacking))}"
        else:
            retired.append(release)
            continue
        findings.append(Finding(rules.NOT_ADOPTED, f"the Helm release {release} is left alone: {reason}"))
    return retired, findings


def read_records(client: Client, release: InstalledRelease) -> list[dict[str, Any]]:
    """Raises Failure if Helm has touched the release since it was judged."""
    now = _listed(client, release.namespace).get(release[:2])
    records = side_by_side(lambda record: client.get(record.path), release.records)
    if now != release.records or not all(records):
        raise unusable(client.context, f"the Helm release {release} has changed meanwhile", "Run adopt again.")
    return list(filter(None, records))


def delete_records(client: Client, release: InstalledRelease, records: list[dict[str, Any]]) -> None:
    """The newest goes last, so that a run which is cut short leaves the release for the next to find."""
    for record, body in zip(release.records, records, strict=True):
        conditions = {key: body["metadata"][key] for key in ("uid", "resourceVersion")}
        answer = client.send("DELETE", record.path, {"preconditions": conditions})
        if answer.lacks_right:
            raise client.failure(answer)
        if not answer.ok and answer.code != 404:
            problem = f"deleting revision {record.revision} of the Helm release {release} gives status {answer.code}"
            raise unusable(client.context, problem, "Run adopt again. If that fails too, try kubectl delete on it.")


def _marked_release(holding: Holding) -> tuple[str, ...]:
    annotations = mapping_at(holding.live, "metadata", "annotations")
    return tuple(annotations.get(f"meta.helm.sh/release-{key}", "") for key in ("namespace", "name"))


def _releases(client: Client, held: list[Holding]) -> list[InstalledRelease]:
    """A release need not be in the namespace of its objects, but not everyone may look elsewhere."""
    found = _listed(client, "", is_optional=True)
    marked = {_marked_release(item)[0] for item in held}
    unseen = {*marked, *(item.place.identity.namespace for item in held)} - {"", *(key[0] for key in found)}
    for more in side_by_side(lambda namespace: _listed(client, namespace, is_optional=namespace not in marked), unseen):
        found |= more
    return [InstalledRelease(*key, records) for key, records in sorted(found.items())]


def _listed(client: Client, namespace: str, *, is_optional: bool = False) -> dict[tuple[str, str], list[Record]]:
    found: dict[tuple[str, str], list[Record]] = {}
    scope = f"/namespaces/{escaped(namespace)}" if namespace else ""
    for store in _STORES:
        answer = client.send("GET", f"/api/v1{scope}/{store}?labelSelector=owner%3Dhelm", accept=_ONLY_METADATA)
        may_be_hidden = is_optional or store != _STORES[0]
        if not answer.ok and not (answer.code == 403 and may_be_hidden):
            raise client.failure(answer)
        for item in list_at(answer.body, "items"):
            metadata = item["metadata"]
            labels = metadata["labels"]
            if metadata["name"].startswith("sh.helm.release.") and labels.get("version", "").isdigit():
                path = f"/api/v1/namespaces/{metadata['namespace']}/{store}/{metadata['name']}"
                record = Record(int(labels["version"]), labels.get("status", ""), path)
                found.setdefault((metadata["namespace"], labels.get("name", "")), []).append(record)
    return {key: sorted(records) for key, records in found.items()}


def _objects(client: Client, release: InstalledRelease) -> list[Manifest] | None:
    """Without its hooks, which a record holds apart. After a failed upgrade, those of several revisions are live."""
    deployed = max((record.revision for record in release.records if record.status == "deployed"), default=0)
    try:
        texts = [_manifest_in(client.get(record.path)) for record in release.records if record.revision >= deployed]
    except (ValueError, LookupError, TypeError, OSError, EOFError, zlib.error):
        return None
    readings = read_documents([Source(str(release), text) for text in texts])
    return None if any(reading.error for reading in readings) else Objects(readings).manifests


def _manifest_in(record: Any) -> str:
    text = record["data"]["release"]
    packed = base64.b64decode(base64.b64decode(text) if record["kind"] == "Secret" else text)
    return str(dig(json.loads(gzip.decompress(packed)), "manifest") or "")


def _identities(manifest: Manifest, release: InstalledRelease) -> Iterator[Identity]:
    """For either scope, since the cluster may no longer serve the API version that was installed."""
    yield manifest.identity._replace(namespace=manifest.namespace or release.namespace)
    yield manifest.identity._replace(namespace="")


def _may_exist(client: Client, manifest: Manifest, release: InstalledRelease) -> bool:
    place = client.locate(manifest.api_version, manifest.identity, release.namespace)
    return not place or client.send("GET", place.path).code != 404
