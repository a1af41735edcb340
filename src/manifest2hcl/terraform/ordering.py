"""What has to exist before what."""

from collections.abc import Iterator
from itertools import product
from typing import Any

from manifest2hcl.bundle import Bundle
from manifest2hcl.core.model import Identity, dig
from manifest2hcl.kube.catalog import CRD, served_version
from manifest2hcl.settings.selectors import Selector
from manifest2hcl.terraform.resources import MANIFEST, Resource, Resources

_ADMISSION = "admissionregistration.k8s.io"
_ESTABLISHED = {"conditions": [{"type": "Established", "status": "True"}]}


def add_dependencies(bundle: Bundle, resources: Resources) -> None:
    for resource in resources:
        for identity in _needs(bundle, resource):
            if needed := resources.by_identity.get(identity):
                resource.follow(needed)
                # kubectl_manifest tries an instance again by itself, and its wait can hang on a broken watch.
                if needed.manifest.group_kind == CRD and needed.type == MANIFEST:
                    needed.wait = _ESTABLISHED
    for entry in bundle.settings.per_object:
        selectors = [item for item in entry.depends_on if isinstance(item, Selector)]
        needed_all = [
            other for selector in selectors for other in resources if bundle.matches(selector, other.manifest)
        ]
        for resource, needed in product(resources, needed_all):
            if entry in resource.per_object:
                resource.follow(needed)
    for gate in resources:
        if gate.identity.group == _ADMISSION:
            _put_behind_what_it_blocks(bundle, resources, gate)


def first_step(bundle: Bundle, resources: Resources) -> list[Resource]:
    """What to apply with -target before Terraform can plan the rest.

    -target takes dependencies along. So one CRD is made to depend on all else of that step, to keep the command short.
    """
    early: dict[Resource, None] = {}
    for instance in resources:
        crd = bundle.catalog.of(instance.manifest).crd
        if crd and instance.type == MANIFEST and (definition := resources.by_identity.get(bundle.identity_of(crd))):
            early[definition] = None
            schema = dig(served_version(crd, instance.manifest.api_version), "schema", "openAPIV3Schema")
            # Without a schema the provider plans by dry run, which needs the namespace.
            if not dig(schema, "properties"):
                early |= {other: None for other in instance.depends_on if other.manifest.group_kind == "Namespace"}
    if not early:
        return []
    lead, *others = sorted(early, key=lambda resource: resource.name if resource.manifest.group_kind == CRD else "~")
    return [lead, *(other for other in others if not lead.follow(other))]


def _needs(bundle: Bundle, resource: Resource) -> Iterator[Identity]:
    manifest, namespace = resource.manifest, resource.identity.namespace
    if namespace:
        yield Identity("", "Namespace", "", namespace)
    if crd := bundle.catalog.of(manifest).crd:
        yield bundle.identity_of(crd)
    if manifest.group_kind == "Pod":
        # Admission refuses a Pod whose references are missing. Controllers retry, so templates need no help.
        yield Identity("", "ServiceAccount", namespace, str(manifest.get("spec", "serviceAccountName") or "default"))
        yield Identity("scheduling.k8s.io", "PriorityClass", "", str(manifest.get("spec", "priorityClassName")))
        yield Identity("node.k8s.io", "RuntimeClass", "", str(manifest.get("spec", "runtimeClassName")))
    elif manifest.group_kind == "Secret":
        # The token controller deletes a token whose account does not exist.
        account = manifest.get("metadata", "annotations", "kubernetes.io/service-account.name")
        yield Identity("", "ServiceAccount", namespace, str(account))


def _put_behind_what_it_blocks(bundle: Bundle, resources: Resources, gate: Resource) -> None:
    manifest = gate.manifest
    if manifest.kind.endswith("WebhookConfiguration"):
        rules = [rule for path, _ in manifest.elements("webhooks") for _, rule in manifest.elements(*path, "rules")]
    elif manifest.kind.endswith("PolicyBinding"):
        name = str(manifest.get("spec", "policyName"))
        policy = resources.by_identity.get(Identity(_ADMISSION, manifest.kind.removesuffix("Binding"), "", name))
        rules = [{"apiGroups": ["*"], "resources": ["*"]}]
        if policy:
            gate.follow(policy)
            rules = [rule for _, rule in policy.manifest.elements("spec", "matchConstraints", "resourceRules")]
    else:
        return
    for other in resources:
        # The server exempts admission objects from admission.
        if other.identity.group != _ADMISSION and any(_covers(bundle, rule, other) for rule in rules):
            gate.follow(other)


def _covers(bundle: Bundle, rule: dict[str, Any], resource: Resource) -> bool:
    def lists(field: str, *wanted: str) -> bool:
        return isinstance(rule.get(field), list) and any(item in wanted for item in rule[field])

    plural = bundle.catalog.of(resource.manifest).plural
    return lists("apiGroups", "*", resource.identity.group) and (not plural or lists("resources", "*", "*/*", plural))
