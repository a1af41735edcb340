"""Judge what a plan does to live objects. It shows what no converter can see, such as a reverted commit."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Place, Rule
from manifest2hcl.core.model import Document, Identity, Manifest
from manifest2hcl.core.values import dig, list_at, mappings_in, show_path
from manifest2hcl.existing.show_json import Instance, ShowJson
from manifest2hcl.hcl.syntax import without_keys
from manifest2hcl.kube.catalog import Catalog
from manifest2hcl.kube.frozen_fields import frozen_changes
from manifest2hcl.kube.helm import hook_of
from manifest2hcl.kube.kinds import CUSTOM, Worth, traits_of
from manifest2hcl.read.plans import configured_resources
from manifest2hcl.terraform.replacement import is_refused

_ADVICE = "Do not apply this plan. Convert over the output that was last applied, or turn the rule off if you mean it."


class _Change(NamedTuple):
    actions: list[str]
    before: Instance | None
    after: Instance | None
    # The provider's alias. Where a resource is gone from the configuration, the plan does not name it.
    cluster: str | None

    @property
    def deletes(self) -> bool:
        is_retained = self.before and self.before.block.attributes.get("apply_only")
        return "delete" in self.actions and not is_retained


def judge_plan(plan: Document, crds: Sequence[Manifest], kubernetes_version: str | None) -> Iterator[Finding]:
    changes = list(_changes(plan))
    catalog = Catalog([*crds, *(item.after.held.manifest for item in changes if item.after)], kubernetes_version)
    arriving: dict[Identity, list[_Change]] = {}
    for change in changes:
        if change.after:
            arriving.setdefault(_identity(change.after, catalog), []).append(change)
    for change in changes:
        if not (old := change.before) or hook_of(old.held.manifest):
            continue
        heirs = [other for other in arriving.get(_identity(old, catalog), ()) if other is not change]
        heirs = [other for other in heirs if change.cluster in (None, other.cluster)]
        if change.deletes:
            problems = _deletion(change, old, heirs, catalog)
        else:
            problems = list(_edit(old, change.after, catalog)) if "update" in change.actions and change.after else []
        for rule, message in problems:
            yield Finding(rule, f"{old.address}: {message}", at=Place(plan.source), advice=_ADVICE)


def _deletion(change: _Change, old: Instance, heirs: Sequence[_Change], catalog: Catalog) -> list[tuple[Rule, str]]:
    manifest = old.held.manifest
    traits = traits_of(manifest.group_kind) if catalog.of(manifest).built_in else CUSTOM
    is_replaced = "create" in change.actions
    if heir := next((other.after for other in heirs if "create" in other.actions), None):
        return [(rules.UNSAFE_REGENERATION, f"the plan destroys {manifest} here, and creates it at {heir.address}")]
    if traits.worth is Worth.DATA:
        verb = "replaces" if is_replaced else "destroys"
        return [(rules.DESTROYS_DATA, f"the plan {verb} {manifest}, which {traits.cost}")]
    if is_replaced and traits.worth is Worth.SERVICE:
        return [(rules.UNSAFE_REGENERATION, f"the plan replaces {manifest}, which {traits.cost}")]
    return []


def _edit(old: Instance, new: Instance, catalog: Catalog) -> Iterator[tuple[Rule, str]]:
    before, after = old.held.manifest, new.held.manifest
    facts = catalog.of(after)
    if paths := frozen_changes(after.group_kind, before.body, after.body, facts):
        yield rules.IMMUTABLE_FIELD, f"Kubernetes will refuse to change {' or '.join(map(show_path, paths))} of {after}"
    elif is_refused(before, after, facts):
        yield rules.IMMUTABLE_FIELD, f"Kubernetes will refuse this edit to {after}, which has to be replaced"
    elif lost := new.held.type.lost_in_plan(before, after, new.block.attributes, facts):
        yield rules.EDIT_BEFORE_DEFAULTS, f"the edit to {after} will not arrive as written, at {show_path(lost)}"


def _changes(plan: Document) -> Iterator[_Change]:
    entries = [entry for entry in mappings_in(plan.value.get("resource_changes")) if not entry.get("deposed")]
    entries = [entry for entry in entries if list_at(entry, "change", "actions") != ["no-op"] or _is_crd(entry)]
    stored = [entry | {"values": dig(entry, "change", "before")} for entry in entries]
    before = _instances(plan, {"values": {"root_module": {"resources": stored}}})
    after = _instances(plan, plan.value | {"resource_changes": entries})
    configured = configured_resources(plan.value)
    for entry in entries:
        address = str(entry.get("address"))
        actions = list(map(str, list_at(entry, "change", "actions")))
        block = configured.get(without_keys(address))
        cluster = str(block.get("provider_config_key")).partition(".")[2] if block else None
        yield _Change(actions, before.get(address), after.get(address), cluster)


def _is_crd(entry: dict[str, Any]) -> bool:
    return bool(dig(entry, "change", "after", "manifest", "kind") == "CustomResourceDefinition")


def _instances(plan: Document, show_json: dict[str, Any]) -> dict[str, Instance]:
    document = Document(plan.source, plan.syntax, plan.span, show_json, lambda _: plan.root)
    return {item.address: item for item in ShowJson(document).instances}


def _identity(instance: Instance, catalog: Catalog) -> Identity:
    manifest = instance.held.manifest
    is_global = catalog.of(manifest).namespaced is False
    return manifest.identity._replace(namespace="" if is_global else manifest.namespace or "default")
