"""Judge what a plan does to live objects. It shows what no converter can see, such as a reverted commit."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Document, Identity, Manifest
from manifest2hcl.core.values import Members, dig, grouped, list_at, mapping_at, mappings_in
from manifest2hcl.existing.show_json import Instance, ShowJson
from manifest2hcl.hcl.syntax import without_keys
from manifest2hcl.kube.catalog import Catalog
from manifest2hcl.kube.helm import hook_of
from manifest2hcl.kube.kinds import CUSTOM, RUNNING_KINDS, Worth, is_disposable, traits_of
from manifest2hcl.kube.references import last_owner
from manifest2hcl.lint.plan_edits import Problem, edit_problems, handover_problems
from manifest2hcl.read.plans import configured_resources, configured_values

_ADVICE = "Do not apply this plan. Convert over the output that was last applied, or turn the rule off if you mean it."
_STEP_BY_STEP = "Do not apply this plan. Apply the skipped outputs in turn, so that the type changes in its own apply."


class _Change(NamedTuple):
    actions: list[str]
    before: Instance | None
    after: Instance | None
    # The provider's alias. Where a resource is gone from the configuration, the plan does not name it.
    cluster: str | None

    is_import: bool
    # The arguments of its block.
    expressions: Members

    @property
    def deletes(self) -> bool:
        is_retained = self.before and self.before.block.attributes.get("apply_only")
        return "delete" in self.actions and not is_retained

    @property
    def arrives(self) -> bool:
        return "create" in self.actions or self.is_import


def judge_plan(plan: Document, crds: Sequence[Manifest], kubernetes_version: str | None) -> Iterator[Finding]:
    changes = list(_changes(plan))
    catalog = Catalog([*crds, *(item.after.held.manifest for item in changes if item.after)], kubernetes_version)
    judge = _Judge(changes, catalog)
    for change in changes:
        old = change.before
        # Such a hook is made anew for each run.
        if old and not (old.held.manifest.group_kind in RUNNING_KINDS and hook_of(old.held.manifest)):
            for (rule, message), advice in judge.problems(change, old):
                yield Finding(rule, f"{old.address}: {message}", at=Place(plan.source), advice=advice)


class _Judge:
    """Several clusters may each have an object of the same name."""

    def __init__(self, changes: Sequence[_Change], catalog: Catalog) -> None:
        self.catalog = catalog
        self.before = grouped(changes, lambda change: change.before and self._identity(change.before))
        self.after = grouped(changes, lambda change: change.after and self._identity(change.after))
        self.deleted = {identity for identity, own in self.before.items() if identity and any(c.deletes for c in own)}

    def problems(self, change: _Change, old: Instance) -> list[tuple[Problem, str]]:
        """Each with its advice."""
        manifest, identity = old.held.manifest, self._identity(old)
        heirs = [other for other in self.after.get(identity, ()) if other.arrives and other is not change]
        heirs = [other for other in heirs if change.cluster in (None, other.cluster)]
        if change.deletes:
            heir = heirs[0].after if heirs else None
            return [(problem, _ADVICE) for problem in _deletion(change, manifest, heir, self.catalog)]
        problems = list(self._lost_with_owner(change, manifest, identity))
        if change.after and "update" in change.actions:
            problems += edit_problems(old, change.after, self.catalog, is_import=change.is_import)
        found = [(problem, _ADVICE) for problem in problems]
        if len(self.before[identity]) > 1:
            heirs = [other for other in heirs if other.after and other.after.block.labels[1] == old.block.labels[1]]
        if not change.after and len(heirs) == 1 and (heir := heirs[0].after):
            arguments = configured_values(heirs[0].expressions)
            found += [(problem, _STEP_BY_STEP) for problem in handover_problems(old, heir, arguments, self.catalog)]
        return found

    def _lost_with_owner(self, change: _Change, manifest: Manifest, identity: Identity) -> Iterator[Problem]:
        owner = last_owner(manifest.body, identity.namespace, self.deleted)
        if not owner or is_disposable(manifest):
            return
        survivors = [other for other in self.after.get(owner, ()) if other.before and not other.deletes]
        if not any(change.cluster in (None, other.cluster) for other in survivors):
            yield (
                rules.DESTROYS_DATA,
                f"the plan deletes {owner.kind}/{owner.name}, and with it {manifest}, which it owns",
            )

    def _identity(self, instance: Instance) -> Identity:
        manifest = instance.held.manifest
        is_global = self.catalog.of(manifest).namespaced is False
        return manifest.identity._replace(namespace="" if is_global else manifest.namespace or "default")


def _deletion(change: _Change, manifest: Manifest, heir: Instance | None, catalog: Catalog) -> Iterator[Problem]:
    traits = traits_of(manifest.group_kind) if catalog.of(manifest).built_in else CUSTOM
    is_replaced = "create" in change.actions
    if heir:
        yield rules.UNSAFE_REGENERATION, f"the plan destroys {manifest} here, although {heir.address} is to hold it"
    elif traits.worth is Worth.DATA:
        verb = "replaces" if is_replaced else "destroys"
        yield rules.DESTROYS_DATA, f"the plan {verb} {manifest}, which {traits.cost}"
    elif is_replaced and traits.worth is Worth.SERVICE:
        yield rules.UNSAFE_REGENERATION, f"the plan replaces {manifest}, which {traits.cost}"


def _changes(plan: Document) -> Iterator[_Change]:
    entries = [entry for entry in mappings_in(plan.value.get("resource_changes")) if not entry.get("deposed")]
    # What stays as it is matters only as a CRD, or beside what goes.
    if not any({"delete", "forget"}.intersection(map(str, list_at(entry, "change", "actions"))) for entry in entries):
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
        is_import, expressions = bool(dig(entry, "change", "importing")), mapping_at(block, "expressions")
        yield _Change(actions, before.get(address), after.get(address), cluster, is_import, expressions)


def _is_crd(entry: dict[str, Any]) -> bool:
    return bool(dig(entry, "change", "after", "manifest", "kind") == "CustomResourceDefinition")


def _instances(plan: Document, show_json: dict[str, Any]) -> dict[str, Instance]:
    document = Document(plan.source, plan.syntax, plan.span, show_json, lambda _: plan.root)
    return {item.address: item for item in ShowJson(document).instances}
