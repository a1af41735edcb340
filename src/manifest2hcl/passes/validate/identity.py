"""Check API versions, names, labels and annotations as the server would."""

import re
from collections.abc import Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Finding, Rule, did_you_mean
from manifest2hcl.core.model import Manifest
from manifest2hcl.kube import table
from manifest2hcl.kube.catalog import Catalog, served_version
from manifest2hcl.kube.kinds import JOB, traits_of
from manifest2hcl.kube.names import entry_problem, is_dns_label, is_subdomain, name_problem, url_problem

_API_VERSION = ("apiVersion",)
_NAME = ("metadata", "name")


def check_identities(bundle: Bundle) -> Iterator[Finding]:
    # Most bundles have few kinds, and most kinds are fine.
    served: set[tuple[str, str]] = set()
    for manifest in bundle:
        if (manifest.api_version, manifest.kind) not in served:
            if finding := _unserved(manifest, bundle.catalog) or _misspelled(manifest, bundle.catalog):
                yield finding
            else:
                served.add((manifest.api_version, manifest.kind))
        yield from _names(manifest, bundle.catalog)
        yield from _entries(manifest)


def check_fixed_names(bundle: Bundle) -> Iterator[Finding]:
    for manifest in bundle:
        if not manifest.name and manifest.metadata:
            message = "kubernetes_manifest needs a fixed name, and generateName is not one"
            message = message if "generateName" in manifest.metadata else "there is no metadata.name"
            yield Finding(rules.GENERATE_NAME, message, manifest, ("metadata", "generateName"))


def _unserved(manifest: Manifest, catalog: Catalog) -> Finding | None:
    api_version, crd = manifest.api_version, catalog.of(manifest).crd
    key, release = (manifest.group, manifest.kind), catalog.table.version

    def finding(rule: Rule, message: str, advice: str | None = None) -> Finding:
        return Finding(rule, message, manifest, _API_VERSION, advice=advice)

    gone = f"{api_version} is no longer served for {manifest.kind}"
    if key in (("policy", "PodSecurityPolicy"), ("extensions", "PodSecurityPolicy")):
        advice = "Use Pod Security admission, through the pod-security.kubernetes.io labels of a Namespace."
        return finding(rules.REMOVED_API, gone, advice)
    if crd and crd.elements("spec", "versions") and not served_version(crd, api_version):
        return finding(rules.REMOVED_API, f"its CRD does not serve {api_version}")
    if known := catalog.table.kinds.get(key, {}).get(api_version):
        message = f"Kubernetes {release} serves {api_version} for {manifest.kind} only where it is turned on"
        return finding(rules.FEATURE_GATE, message) if known.gated else None
    if not (successor := catalog.successor_of(*key)):
        return None
    if api_version in table.of(table.NEWEST).kinds.get(key, ()):
        return finding(rules.NEWER_API, f"Kubernetes {release} does not yet serve {api_version} for {manifest.kind}")
    if _is_past(api_version, successor.api_version):
        advice = f"Use {successor.api_version}; kubectl convert rewrites the fields that changed."
        return finding(rules.REMOVED_API, gone, advice)
    message = f"Kubernetes {release} has no {api_version}, so it is read as {successor.api_version}"
    return finding(rules.UNKNOWN_VERSION, message)


def _is_past(api_version: str, successor: str) -> bool:
    if api_version.startswith("extensions/") or api_version == "batch/v2alpha1":
        return True
    given, current = (_age(version) for version in (api_version, successor))
    return given is not None and current is not None and given < current


def _age(api_version: str) -> tuple[int, int, int] | None:
    """In the order in which versions come: v1alpha1, v1beta1, v1, v2alpha1."""
    parts = re.fullmatch(r"v(\d{1,9})(?:(alpha|beta)(\d{1,9}))?", api_version.rpartition("/")[2], re.ASCII)
    return parts and (int(parts[1]), ("alpha", "beta", None).index(parts[2]), int(parts[3] or 0))


def _misspelled(manifest: Manifest, catalog: Catalog) -> Finding | None:
    if not (manifest.kind.isascii() and manifest.kind.replace("-", "").isalnum()):
        return Finding(rules.UNKNOWN_KIND, "a kind can hold only ASCII letters, digits and '-'", manifest, ("kind",))
    facts = catalog.of(manifest)
    if facts.built_in or facts.crd:
        return None
    known = [kind for group, kind in catalog.table.kinds if group == manifest.group]
    if known and (advice := did_you_mean(manifest.kind, known, likeness=0.85)):
        message = f"{manifest.api_version} has no kind {manifest.kind}"
        return Finding(rules.UNKNOWN_KIND, message, manifest, ("kind",), advice=advice)
    # No CRD can have a group without a dot, so the kind was meant to be built in.
    elsewhere = [catalog.table.preferred(*key) for key in catalog.table.kinds if key[1] == manifest.kind]
    if "." not in manifest.group and elsewhere and elsewhere[0]:
        message = f"{manifest.api_version} has no kind {manifest.kind}"
        return Finding(rules.REMOVED_API, message, manifest, _API_VERSION, advice=f"Use {elsewhere[0].api_version}.")
    return None


def _names(manifest: Manifest, catalog: Catalog) -> Iterator[Finding]:
    name, namespace = manifest.metadata.get("name"), manifest.metadata.get("namespace")
    if name and type(name) is str and (problem := name_problem(manifest.group, manifest.kind, name)):
        facts = catalog.of(manifest)
        # A kind that is not known may come from an API server with rules of its own.
        is_sure = facts.built_in or facts.crd or url_problem(name)
        if not (_may_lack_name_label(manifest) and is_subdomain(name)):
            yield Finding(rules.INVALID_NAME, f"the name {problem}", manifest, _NAME, harmless=not is_sure)
    if namespace and type(namespace) is str and not is_dns_label(namespace):
        problem = name_problem("", "Namespace", namespace)
        yield Finding(rules.INVALID_NAME, f"the namespace {problem}", manifest, ("metadata", "namespace"))


def _may_lack_name_label(job: Manifest) -> bool:
    """Only the label that the server makes from a Job's name keeps that name short."""
    is_manual = job.get("spec", "manualSelector") or type(job.get("spec")) is Expression
    return job.group_kind == JOB and bool(is_manual)


def _entries(manifest: Manifest) -> Iterator[Finding]:
    template = traits_of(manifest.group_kind).pod
    for holder in [(), template] if template else [()]:
        for section in ("labels", "annotations"):
            path = (*holder, "metadata", section)
            for key, value in manifest.mapping(*path).items():
                checked = value if section == "labels" and type(value) is str else None
                if type(key) is str and (problem := entry_problem(section, key, checked)):
                    yield Finding(rules.INVALID_LABEL, problem, manifest, (*path, key))
