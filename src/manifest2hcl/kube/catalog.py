"""What is known about each kind: the built-in table, plus the CRDs at hand."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from manifest2hcl.core.model import Manifest, group_of
from manifest2hcl.core.values import dig
from manifest2hcl.kube import table
from manifest2hcl.kube.kinds import CRD
from manifest2hcl.kube.shapes import ANY, Shape, from_schema

# These kinds lived in the `extensions` group before they got their own.
_LEFT_EXTENSIONS = {
    "DaemonSet": "apps",
    "Deployment": "apps",
    "ReplicaSet": "apps",
    "Ingress": "networking.k8s.io",
    "NetworkPolicy": "networking.k8s.io",
}


class KindFacts(NamedTuple):
    shape: Shape
    # None where nothing at hand says.
    namespaced: bool | None = None
    plural: str | None = None
    built_in: bool = False
    crd: Manifest | None = None


class Catalog:
    def __init__(self, manifests: Iterable[Manifest], version: str | None = None) -> None:
        """Without a `version`, it is the newest."""
        self.table = table.of(table.facts_version(version or "") or table.NEWEST)
        self.crds = {
            (str(crd.get("spec", "group")), str(crd.get("spec", "names", "kind"))): crd
            for crd in manifests
            if crd.group_kind == CRD
        }
        self._known: dict[tuple[str, str], KindFacts] = {}

    def of(self, manifest: Manifest) -> KindFacts:
        key = (manifest.api_version, manifest.kind)
        return self._known.get(key) or self.lookup(*key)

    def lookup(self, api_version: str, kind: str) -> KindFacts:
        if (api_version, kind) not in self._known:
            self._known[api_version, kind] = self._find(api_version, kind)
        return self._known[api_version, kind]

    def versions(self) -> list[tuple[str, str]]:
        """The preferred API version and the name of every kind."""
        preferred = (self.table.preferred(*key) for key in self.table.kinds)
        built_in = [(known.api_version, known.kind) for known in preferred if known]
        custom = [
            (f"{group}/{version.get('name')}", kind)
            for (group, kind), crd in self.crds.items()
            for _, version in crd.elements("spec", "versions")
            if version.get("storage")
        ]
        return built_in + custom

    def successor_of(self, group: str, kind: str) -> table.Kind | None:
        """The version of a built-in kind to use, or the first to come if this Kubernetes has none yet."""
        group = _LEFT_EXTENSIONS.get(kind, group) if group == "extensions" else group
        return self.table.preferred(group, kind) or table.of(table.NEWEST).preferred(group, kind)

    def _find(self, api_version: str, kind: str) -> KindFacts:
        group = group_of(api_version)
        if exact := self.table.kinds.get((group, kind), {}).get(api_version):
            return KindFacts(self.table.shape(exact.struct), exact.namespaced, exact.plural, built_in=True)
        if nearest := self.successor_of(group, kind):
            # Most fields keep their names and types from one version to the next.
            holder = self.table if self.table.preferred(group, kind) else table.of(table.NEWEST)
            return KindFacts(holder.lenient.shape(nearest.struct), nearest.namespaced, nearest.plural, built_in=True)
        if crd := self.crds.get((group, kind)):
            namespaced = {"Namespaced": True, "Cluster": False}.get(str(crd.get("spec", "scope")))
            schema = dig(served_version(crd, api_version), "schema", "openAPIV3Schema")
            return KindFacts(self._custom_root(schema), namespaced, str(crd.get("spec", "names", "plural")), crd=crd)
        return KindFacts(self._custom_root(None))

    def _custom_root(self, schema: Any) -> Shape:
        """Whatever its schema says, every object has the same header."""
        declared = from_schema(schema)
        header = {"apiVersion": ANY, "kind": ANY, "metadata": self.table.shape("meta.v1.ObjectMeta"), "status": ANY}
        if declared.kind == "struct":
            return Shape("struct", load_fields=lambda: declared.fields | header, schema=schema)
        return Shape("map", member=ANY, load_fields=lambda: header, schema=declared.schema)


def served_version(crd: Manifest, api_version: str) -> dict[str, Any] | None:
    wanted = api_version.rpartition("/")[2]
    versions = (version for _, version in crd.elements("spec", "versions"))
    return next((version for version in versions if version.get("name") == wanted and version.get("served")), None)
