"""What `lint` otherwise has to be told: a cluster's version and CRDs."""

import re
from collections.abc import Iterable
from typing import Any

from manifest2hcl.cluster.client import Client, escaped, side_by_side
from manifest2hcl.core.model import Manifest
from manifest2hcl.kube import table

_CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"


def nearest_version(client: Client) -> str:
    # Some platforms say "33+".
    minor = int(re.sub(r"\D", "", str(client.version["minor"])) or 0)
    return min(table.VERSIONS, key=lambda known: abs(int(known.partition(".")[2]) - minor))


def crds_of(client: Client, manifests: Iterable[Manifest]) -> list[dict[str, Any]]:
    """Only for these objects, since all CRDs of a cluster can be many megabytes."""
    names = {
        f"{resource['name']}.{manifest.group}"
        for manifest in manifests
        if (manifest.group, manifest.kind) not in table.kinds()
        and (resource := client.served(manifest.api_version, manifest.kind))
    }
    answers = side_by_side(lambda name: client.send("GET", f"{_CRDS}/{escaped(name)}"), sorted(names))
    # A namespace's admin may not read them, and the dry run does without.
    return [answer.body for answer in answers if answer.ok]
