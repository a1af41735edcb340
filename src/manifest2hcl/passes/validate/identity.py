"""Check API versions, names, labels and annotations as the server would."""

from collections.abc import Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, did_you_mean
from manifest2hcl.core.model import Manifest
from manifest2hcl.kube import table
from manifest2hcl.kube.catalog import KindFacts, served_version, successor_of
from manifest2hcl.kube.names import entry_problem, name_problem
from manifest2hcl.kube.workloads import POD_TEMPLATES

_API_VERSION = ("apiVersion",)


def check_identities(bundle: Bundle) -> Iterator[Finding]:
    # Most bundles have few kinds, and most kinds are fine.
    served: set[tuple[str, str]] = set()
    for manifest in bundle:
        if (manifest.api_version, manifest.kind) not in served:
            facts = bundle.catalog.of(manifest)
            if finding := _unserved(manifest, facts) or _misspelled(manifest, facts):
                yield finding
            else:
                served.add((manifest.api_version, manifest.kind))
        yield from _names(manifest)
        yield from _entries(manifest)


def check_fixed_names(bundle: Bundle) -> Iterator[Finding]:
    for manifest in bundle:
        if not manifest.name and manifest.metadata:
            message = "kubernetes_manifest needs a fixed name, and generateName is not one"
            message = message if "generateName" in manifest.metadata else "there is no metadata.name"
            yield Finding(rules.GENERATE_NAME, message, manifest, ("metadata", "generateName"))


def _unserved(manifest: Manifest, facts: KindFacts) -> Finding | None:
    message = f"{manifest.api_version} is no longer served for {manifest.kind}"
    advice = None
    if manifest.kind == "PodSecurityPolicy" and manifest.group in ("policy", "extensions"):
        advice = "Use Pod Security admission, through the pod-security.kubernetes.io labels of a Namespace."
    elif facts.crd and facts.crd.elements("spec", "versions") and not served_version(facts.crd, manifest.api_version):
        message, advice = f"its CRD does not serve {manifest.api_version}", rules.REMOVED_API.remedy
    elif successor := successor_of(manifest.group, manifest.kind):
        is_served = manifest.api_version in table.kinds().get((manifest.group, manifest.kind), ())
        # A version newer than the table's is unknown, not removed.
        if not is_served and table.maturity(manifest.api_version) < table.maturity(successor.api_version):
            advice = f"Use {successor.api_version}; kubectl convert rewrites the fields that changed."
    return Finding(rules.REMOVED_API, message, manifest, _API_VERSION, advice=advice) if advice else None


def _misspelled(manifest: Manifest, facts: KindFacts) -> Finding | None:
    if not (manifest.kind.isascii() and manifest.kind.replace("-", "").isalnum()):
        return Finding(rules.UNKNOWN_KIND, "a kind can hold only ASCII letters, digits and '-'", manifest, ("kind",))
    known = [] if facts.built_in or facts.crd else [kind for group, kind in table.kinds() if group == manifest.group]
    if not known or not (advice := did_you_mean(manifest.kind, known, likeness=0.85)):
        return None
    message = f"{manifest.api_version} has no kind {manifest.kind}"
    return Finding(rules.UNKNOWN_KIND, message, manifest, ("kind",), advice=advice)


def _names(manifest: Manifest) -> Iterator[Finding]:
    for key, group, kind in (("name", manifest.group, manifest.kind), ("namespace", "", "Namespace")):
        value = manifest.metadata.get(key)
        if value and type(value) is str and (problem := name_problem(group, kind, value)):
            yield Finding(rules.INVALID_NAME, f"the {key} {problem}", manifest, ("metadata", key))


def _entries(manifest: Manifest) -> Iterator[Finding]:
    template = POD_TEMPLATES.get(manifest.group_kind)
    for holder in [(), template] if template else [()]:
        for section in ("labels", "annotations"):
            path = (*holder, "metadata", section)
            for key, value in manifest.mapping(*path).items():
                checked = value if section == "labels" and type(value) is str else None
                if type(key) is str and (problem := entry_problem(section, key, checked)):
                    yield Finding(rules.INVALID_LABEL, problem, manifest, (*path, key))
