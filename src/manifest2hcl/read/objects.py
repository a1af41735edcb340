"""Find the Kubernetes objects in documents, and account for everything that is not one."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Failure, Finding, Level, Place, Rule, file_finding, raise_on_errors
from manifest2hcl.core.model import HEADER_KEYS, Document, Manifest, Source, group_of, has_literal_kind
from manifest2hcl.core.values import Path, dig
from manifest2hcl.kube import table
from manifest2hcl.read import kustomize, plans
from manifest2hcl.read.documents import read_documents, read_source
from manifest2hcl.read.parsed import Reading

# Files for other programs that borrow the Kubernetes header.
_TOOL_GROUPS = (
    "kind.x-k8s.io",
    "kubeadm.k8s.io",
    "audit.k8s.io",
    "skaffold",
    "k3d.io",
    "eksctl.io",
    "backstage.io",
    "cli.kyverno.io",
    "chainsaw.kyverno.io",
    "kuttl.dev",
)
# The version of kustomize's own transformers and generators, and what marks any other input of kustomize or kpt.
_KUSTOMIZE_PLUGIN = "builtin"
_LOCAL_CONFIG = ("metadata", "annotations", "config.kubernetes.io/local-config")
_TOOL_KINDS = (("v1", "Config"),)


class Objects:
    def __init__(self, readings: Iterable[Reading], *, only_sure: bool = False) -> None:
        """With `only_sure`, an incomplete document is passed over unless it is plainly meant for Kubernetes."""
        self.only_sure = only_sure
        self.manifests: list[Manifest] = []
        self.findings: list[Finding] = []
        # What `terraform show -json` prints, whose objects it takes the resource types to read.
        self.plans: list[Document] = []
        passed_over = [reading.source.name for reading in readings if not self._add(reading)]
        if passed_over:
            message = f"passed over, as no cluster object is there: {', '.join(passed_over)}"
            self.findings.append(Finding(rules.NOT_AN_OBJECT, message))

    def _add(self, reading: Reading) -> bool:
        """False if there is nothing to take from the source, and nothing else to say of it."""
        if reading.error:
            self.findings.append(reading.error)
            return True
        skipped: list[Finding] = []
        before = len(self.manifests), len(self.findings)
        for document, remarks in reading.documents:
            first = len(self.manifests)
            if document.value is None:
                continue
            if document.syntax == "hcl":
                self._take_resource(document)
            elif is_show_json(document):
                self.plans.append(document)
                self.findings += plans.gaps_in(document)
                return True
            elif refusal := plans.wrong_output(document):
                self.findings.append(refusal)
                return True
            elif kustomize.is_kustomization(document):
                message = "this is a kustomize build file, not a cluster object"
                self.findings.append(Finding(rules.KUSTOMIZE_NEEDED, message, at=Place(document.source)))
            elif isinstance(dig(document.value, "sops"), dict) and dig(document.value, "sops", "mac"):
                self._refuse(rules.ENCRYPTED_FILE, "this file is encrypted with SOPS", document, ("sops",))
            elif not self._take(document.value, document, ()):
                message = "this document holds no cluster object, and is passed over"
                skipped.append(Finding(rules.NOT_AN_OBJECT, message, at=Place(document.source, document.span.start)))
            elif remarks:
                found = self.manifests[first:]
                self.findings += [remark._replace(manifest=_holder(remark, found)) for remark in _distinct(remarks)]
        if before == (len(self.manifests), len(self.findings)):
            return False
        self.findings += skipped
        return True

    def _take(self, value: Any, document: Document, path: Path) -> bool:
        """False if `value` does not even look like an object."""
        if isinstance(value, list) and any(_header_count(item) > 1 for item in value):
            self._take_items(value, document, path)
        elif _header_count(value) < 2 or _is_tool_file(value):
            return False
        elif _is_list(value):
            items = value.get("items") or []
            for item in items:
                if isinstance(item, dict) and value["kind"] != "List" and "kind" not in item:
                    # The API's own lists name the kind once, for all items.
                    item.update(apiVersion=value.get("apiVersion"), kind=value["kind"].removesuffix("List"))
            self._take_items(items, document, (*path, "items"))
        elif problem := _header_problem(value):
            if self.only_sure and not _is_built_in(value):
                return False
            self._refuse(*problem[:2], document, (*path, *problem[2]))
        else:
            self.manifests.append(Manifest(value, document, path))
        return True

    def _take_resource(self, document: Document) -> None:
        """Without a literal apiVersion and kind nothing is known of the fields, so there is nothing to check."""
        if has_literal_kind(dig(document.value, "manifest")):
            self.manifests.append(Manifest(document.value["manifest"], document, ("manifest",)))

    def _take_items(self, items: list[Any], document: Document, path: Path) -> None:
        for index, item in enumerate(items):
            if item is not None and not self._take(item, document, (*path, index)) and not self.only_sure:
                self._refuse(rules.INCOMPLETE_OBJECT, "this item of the list is no object", document, (*path, index))

    def _refuse(self, rule: Rule, message: str, document: Document, path: Path) -> None:
        node = document.node_at(path)
        self.findings.append(Finding(rule, message, at=Place(document.source, node.lead)))


def is_show_json(document: Document) -> bool:
    keys = document.value.keys() if isinstance(document.value, dict) else set()
    return "format_version" in keys and ("terraform_version" in keys or len(keys) == 1)


def _header_count(value: Any) -> int:
    return sum(key in value for key in HEADER_KEYS) if isinstance(value, dict) else 0


def _is_tool_file(value: dict[str, Any]) -> bool:
    api_version = str(value.get("apiVersion"))
    group = group_of(api_version)
    is_component_config = group.endswith(".config.k8s.io") and not dig(value, "metadata", "name")
    if api_version == _KUSTOMIZE_PLUGIN or dig(value, *_LOCAL_CONFIG) not in (None, "false", False):
        return True
    return group in _TOOL_GROUPS or is_component_config or (api_version, value.get("kind")) in _TOOL_KINDS


def _is_built_in(value: dict[str, Any]) -> bool:
    """Whether what there is of its header names a built-in kind."""
    api_version, kind = value.get("apiVersion"), value.get("kind")
    for (_, known_kind), versions in table.kinds().items():
        if (not kind or kind == known_kind) and (not api_version or str(api_version) in versions):
            return bool(kind or api_version)
    return False


def _is_list(value: dict[str, Any]) -> bool:
    kind, items = value.get("kind"), value.get("items", ())
    if kind == "List" and value.get("apiVersion", "v1") == "v1":
        return items in ((), None) or isinstance(items, list)
    is_named = dig(value, "metadata", "name") or dig(value, "metadata", "generateName")
    return isinstance(kind, str) and kind.endswith("List") and isinstance(items, list | None) and not is_named


def _header_problem(value: dict[str, Any]) -> tuple[Rule, str, Path] | None:
    for key in ("apiVersion", "kind"):
        if not value.get(key) or not isinstance(value[key], str):
            return rules.INCOMPLETE_OBJECT, f"this object has no {key}", (key,)
    name = dig(value, "metadata", "name")
    name = dig(value, "metadata", "generateName") if name in (None, "") else name
    if name in (None, "") or isinstance(name, dict | list):
        return rules.INCOMPLETE_OBJECT, f"this {value['kind']} has no metadata.name", ("metadata", "name")
    for key in ("name", "namespace"):
        if "{{" in str(value["metadata"].get(key)):
            return rules.UNRENDERED_TEMPLATE, "this is an unrendered template", ("metadata", key)
    return None


def _distinct(remarks: list[Finding]) -> list[Finding]:
    """A missing separator repeats every key of the object. Once is enough, and a line typed twice loses nothing."""
    for index, remark in enumerate(remarks):
        if remark.rule is rules.MISSING_SEPARATOR and any(item.rule is rules.REPEATED_KEY for item in remarks[index:]):
            return [remark]
    return [remark for remark in remarks if remark.rule is not rules.MISSING_SEPARATOR]


def _holder(remark: Finding, manifests: list[Manifest]) -> Manifest | None:
    if remark.rule is rules.MISSING_SEPARATOR or not manifests:
        return None
    if not manifests[0].prefix:
        return manifests[0]
    offset = (remark.at and remark.at.offset) or 0
    return manifests[max(bisect(manifests, offset, key=lambda item: item.node(()).start) - 1, 0)]


def manifests_in(*sources: Source) -> list[Manifest]:
    """Whatever is wrong with the sources is passed over."""
    return Objects(read_documents(sources)).manifests


def read_crds(sources: Sequence[Source], processes: int = 1) -> list[Manifest]:
    crds = Objects(read_documents(sources, processes))
    raise_on_errors([finding for finding in crds.findings if finding.rule.in_yaml is Level.ERROR])
    return crds.manifests


def state_in(source: Source, advice: str) -> Document:
    reading = read_source(source)
    documents = [document for document, _ in reading.documents]
    if len(documents) != 1 or not is_show_json(documents[0]) or "planned_values" in documents[0].value:
        message = "this is not what terraform show -json prints of a state"
        raise Failure(file_finding(rules.UNREADABLE_INPUT, source.name, message, advice))
    return documents[0]
