"""What has to exist before what."""

from collections.abc import Iterator
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Identity
from manifest2hcl.kube.kinds import CRD
from manifest2hcl.kube.pod_references import used_by
from manifest2hcl.settings.selectors import Selector
from manifest2hcl.terraform.resources import Resource, Resources

_ADMISSION = "admissionregistration.k8s.io"
_ESTABLISHED = {"conditions": [{"type": "Established", "status": "True"}]}
# An API group, and a plural if it is known.
_Kind = tuple[str, str | None]


def add_dependencies(resources: Resources) -> Iterator[Finding]:
    """Those that cannot be given up come first. The later ones yield if they would close a cycle."""
    for resource in resources:
        for identity in _needs(resource):
            if needed := resources.by_identity.get(identity):
                resource.follow(needed)
        if crd := resources.crd_of(resource):
            resource.follow(crd)
            # kubectl_manifest tries an instance again by itself, and its wait can hang on a broken watch.
            if crd.type.plans_online:
                crd.default_wait = _ESTABLISHED
    yield from _add_requested(resources)
    for resource in resources:
        resource.uses = [used for used in _used_resources(resource) if resource.follow(used)] or ()
    _put_gates_last(resources)


def _used_resources(workload: Resource) -> list[Resource]:
    by_identity, namespace = workload.siblings.by_identity, workload.identity.namespace
    identities = (Identity("", kind, namespace, name) for kind, name in used_by(workload.manifest.body))
    return [by_identity[identity] for identity in identities if identity in by_identity]


def first_step(resources: Resources) -> list[Resource]:
    """What to apply with -target before Terraform can plan the rest.

    -target takes dependencies along. So one CRD is made to depend on the others, to keep the command short.
    """
    early: dict[Resource, None] = {}
    for instance in resources:
        if instance.type.plans_online and (crd := resources.crd_of(instance)):
            early[crd] = None
            # Without a schema the provider plans by dry run, which needs the namespace.
            if resources.bundle.catalog.of(instance.manifest).shape.kind != "struct":
                early |= {other: None for other in instance.depends_on if other.manifest.group_kind == "Namespace"}
    if not early:
        return []
    lead, *others = sorted(early, key=lambda resource: resource.name if resource.manifest.group_kind == CRD else "~")
    return [lead, *(other for other in others if not lead.follow(other))]


def _needs(resource: Resource) -> Iterator[Identity]:
    manifest, namespace = resource.manifest, resource.identity.namespace
    if namespace:
        yield Identity("", "Namespace", "", namespace)
    if manifest.group_kind == "Pod":
        # Admission refuses a Pod whose references are missing.
        yield Identity("", "ServiceAccount", namespace, _text(manifest.get("spec", "serviceAccountName") or "default"))
        yield Identity("scheduling.k8s.io", "PriorityClass", "", _text(manifest.get("spec", "priorityClassName")))
        yield Identity("node.k8s.io", "RuntimeClass", "", _text(manifest.get("spec", "runtimeClassName")))
    elif manifest.is_secret:
        # The token controller deletes a token whose account does not exist.
        account = manifest.get("metadata", "annotations", "kubernetes.io/service-account.name")
        yield Identity("", "ServiceAccount", namespace, _text(account))


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def _add_requested(resources: Resources) -> Iterator[Finding]:
    bundle = resources.bundle
    by_manifest = {resource.manifest: resource for resource in resources}
    for entry in bundle.settings.per_object:
        selectors = [item for item in entry.depends_on if isinstance(item, Selector)]
        needed = [by_manifest[manifest] for selector in selectors for manifest in bundle.matching(selector)]
        among_needed = set(needed)
        for manifest in bundle.selected_by(entry) if needed else ():
            resource = by_manifest[manifest]
            # A selector that covers the objects to wait for means the others.
            for other in () if resource in among_needed else needed:
                if not resource.follow(other):
                    message = f"it cannot depend on {other.manifest}, which has to be created after it"
                    advice = "Take it out of depends_on, or narrow the selector."
                    yield Finding(rules.INVALID_SETTING, message, manifest, advice=advice)


def _put_gates_last(resources: Resources) -> None:
    """A webhook or policy follows what it could block. It follows an earlier gate in place of that gate's objects."""
    gates = [resource for resource in resources if resource.identity.group == _ADMISSION]
    by_kind: dict[_Kind, list[Resource]] = {}
    for resource in resources if gates else ():
        # The server exempts admission objects from admission.
        if resource.identity.group != _ADMISSION:
            plural = resources.bundle.catalog.of(resource.manifest).plural
            by_kind.setdefault((resource.identity.group, plural), []).append(resource)
    leaders: dict[frozenset[_Kind], Resource] = {}
    for gate in gates:
        matchers = _matchers(resources, gate)
        kinds = frozenset(kind for kind in by_kind if any(_covers(matcher, kind) for matcher in matchers))
        if not kinds or (kinds in leaders and gate.follow(leaders[kinds])):
            continue
        leaders[kinds] = gate
        for kind in kinds:
            for other in by_kind[kind]:
                gate.follow(other)


def _matchers(resources: Resources, gate: Resource) -> list[dict[str, Any]]:
    manifest = gate.manifest
    if manifest.kind.endswith("WebhookConfiguration"):
        return [rule for path, _ in manifest.elements("webhooks") for _, rule in manifest.elements(*path, "rules")]
    if not manifest.kind.endswith("PolicyBinding"):
        return []
    name = _text(manifest.get("spec", "policyName"))
    policy = resources.by_identity.get(Identity(_ADMISSION, manifest.kind.removesuffix("Binding"), "", name))
    if not policy:
        return [{"apiGroups": ["*"], "resources": ["*"]}]
    gate.follow(policy)
    return [rule for _, rule in policy.manifest.elements("spec", "matchConstraints", "resourceRules")]


def _covers(matcher: dict[str, Any], kind: _Kind) -> bool:
    def lists(field: str, *wanted: str) -> bool:
        return isinstance(matcher.get(field), list) and any(item in wanted for item in matcher[field])

    group, plural = kind
    return lists("apiGroups", "*", group) and (not plural or lists("resources", "*", "*/*", plural))
