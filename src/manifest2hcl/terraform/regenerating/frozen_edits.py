"""Tell of edits that the server will refuse, with the way to make them."""

import json
import shlex
from collections.abc import Iterator

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, with_steps
from manifest2hcl.core.values import dig, list_at, show_path
from manifest2hcl.kube.frozen_fields import frozen_changes
from manifest2hcl.kube.kinds import CRD, CUSTOM, traits_of
from manifest2hcl.terraform.replacement import replace_trigger
from manifest2hcl.terraform.resources import OldResource, Resource


def check_edit(resource: Resource, old: OldResource, *, had_trigger: bool) -> Iterator[Finding]:
    manifest = resource.manifest
    if manifest.group_kind == CRD:
        yield from _check_stored_version(resource, old)
    if resource.replace_trigger is not None:
        # A trigger that is new triggers nothing.
        before = (
            None if had_trigger or old.type is not resource.type else replace_trigger(manifest.group_kind, old.body)
        )
        if before not in (None, resource.replace_trigger):
            yield _refused(resource, "it has changed, but the old output could not replace it yet", "creates it anew")
        return
    if old.body == manifest.body:
        return
    facts = resource.siblings.bundle.catalog.of(manifest)
    if paths := frozen_changes(manifest.group_kind, old.body, manifest.body, facts):
        cost = (traits_of(manifest.group_kind) if facts.built_in else CUSTOM).cost
        problem = f"Kubernetes cannot change {' or '.join(map(show_path, paths))}"
        yield _refused(resource, problem, cost)._replace(path=paths[0])


def _refused(resource: Resource, problem: str, cost: str) -> Finding:
    if resource.manifest.group_kind == CRD:
        advice = f"Undo the edit, or give the new CRD another name. Replacing this one {cost}."
        return Finding(rules.UNSAFE_REGENERATION, problem, resource.manifest, advice=advice)
    advice = f"Undo the edit, or run: terraform apply -replace={resource.address}\nThat {cost}."
    if resource.is_retained:
        advice = f"Undo the edit. Terraform never deletes a retained object, so else use kubectl delete, which {cost}."
    elif resource.type.replaces_by_itself(resource):
        advice += " This resource type may plan that by itself."
    elif resource.type.adopts_on_create:
        advice += " Do not try a plain apply first: after a refused update, this resource type plans no change."
    return Finding(rules.IMMUTABLE_FIELD, problem, resource.manifest, advice=advice)


def _check_stored_version(crd: Resource, old: OldResource) -> Iterator[Finding]:
    versions = [version for _, version in crd.manifest.elements("spec", "versions")]
    stored = [dig(item, "name") for item in list_at(old.body, "spec", "versions") if dig(item, "storage")]
    dropped = [name for name in stored if name not in [version.get("name") for version in versions]]
    if not dropped or not versions:
        return
    name = shlex.quote(crd.identity.name)
    storage = [version.get("name") for version in versions if version.get("storage")]
    patch = shlex.quote(json.dumps({"status": {"storedVersions": storage}}))
    steps = [
        f"convert and apply a CRD that has both {dropped[0]} and the new storage version",
        f"kubectl get {name} --all-namespaces -o json | kubectl replace -f -",
        f"kubectl patch crd {name} --subresource=status --type=merge -p {patch}",
        "convert this input again",
    ]
    advice = with_steps("Migrate the stored objects first, since replacing the CRD would delete them all:", steps)
    message = f"it drops {dropped[0]}, in which objects are stored, so the server will refuse it"
    yield Finding(rules.UNSAFE_REGENERATION, message, crd.manifest, ("spec", "versions"), advice=advice)
