"""The APIs that a chart is told of, as GROUP/VERSION and GROUP/VERSION/KIND."""

import re
from collections.abc import Iterable

from manifest2hcl.core.model import Source, group_of
from manifest2hcl.kube import table
from manifest2hcl.kube.kinds import CRD
from manifest2hcl.read.documents import read_documents
from manifest2hcl.read.objects import Objects

# Nearly all of a CRD, and of no interest here.
_SCHEMA = re.compile(r"(?m)^( *)openAPIV3Schema:\r?\n(?:\1 [^\n]*\n|[ \r]*\n)*+")


def built_in_apis(kubernetes_version: str) -> set[str]:
    known = table.of(table.facts_version(kubernetes_version) or table.NEWEST).kinds.values()
    return _with_versions((kind.api_version, kind.kind) for kinds in known for kind in kinds.values() if not kind.gated)


def is_built_in_group(api: str) -> bool:
    group = group_of("/".join(api.split("/")[:2]))
    return group == "extensions" or any(group == known for known, _ in table.kinds())


def custom_apis(sources: Iterable[Source]) -> set[str]:
    holders = [source for source in sources if "CustomResourceDefinition" in source.text]
    readings = read_documents([Source(source.name, _SCHEMA.sub("", source.text)) for source in holders])
    # An alias may have lost its anchor.
    readings += read_documents([source for source, lean in zip(holders, readings, strict=True) if lean.error])
    crds = [manifest for manifest in Objects(readings).manifests if manifest.group_kind == CRD]
    return _with_versions(
        (f"{crd.get('spec', 'group')}/{version.get('name')}", str(crd.get("spec", "names", "kind")))
        for crd in crds
        for _, version in crd.elements("spec", "versions")
        if version.get("served")
    )


def _with_versions(kinds: Iterable[tuple[str, str]]) -> set[str]:
    return {api for api_version, kind in kinds for api in (api_version, f"{api_version}/{kind}")}
