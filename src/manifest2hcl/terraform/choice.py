"""Give each object the first resource type that carries it exactly."""

from collections.abc import Iterator

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Level
from manifest2hcl.settings.suppression import is_silenced
from manifest2hcl.terraform.resources import Resource
from manifest2hcl.terraform.types import BY_OPTION, KUBECTL, MANIFEST, TYPED
from manifest2hcl.terraform.types.base import ResourceType


def choose_type(resource: Resource) -> Iterator[Finding]:
    order = _order(resource)
    opening = f"Not {order[0].option}: "
    old = resource.previous
    # An object that fell back stays where it is, for as long as that works and the same type is asked for.
    kept_note = old.note(opening) if old and old.type in order else None
    tried = sorted(order, key=lambda known: known is not old.type) if old and kept_note else order

    refused: dict[ResourceType, list[Finding]] = {}
    for candidate in tried:
        refused[candidate] = _obstacles(resource, candidate, order)
        if not refused[candidate]:
            break
    else:
        # The last resort is a type that works with a warning.
        workable = [known for known in tried if all(item.harmless for item in refused[known])]
        if not workable:
            yield from _stops(resource, order, refused)
        candidate = (workable or order)[0]
        yield from refused[candidate] if workable else ()

    resource.type = candidate
    if candidate is order[0]:
        return
    if reasons := refused.get(order[0]):
        resource.notes += (f"{opening}{reasons[0].message}.",)
        yield reasons[0]._replace(rule=rules.FALLBACK, message=f"{reasons[0].message}, so it is {resource.address}")
    elif kept_note:
        resource.notes += (kept_note,)


def _order(resource: Resource) -> list[ResourceType]:
    if resource.is_retained:
        return [KUBECTL]
    asked = next((entry.resource for entry in reversed(resource.per_object) if entry.resource), ("manifest",))
    order = [BY_OPTION[option] for option in asked]
    if order == [KUBECTL]:
        return order
    order += [known for known in (MANIFEST, TYPED) if known not in order]
    if resource.manifest.is_secret:
        # --secrets decides between the provider's two types. kubectl keeps values out of plans, so it comes next.
        first, last = (TYPED, MANIFEST) if resource.settings.secrets == "typed" else (MANIFEST, TYPED)
        leading = [KUBECTL] if order[0] is KUBECTL else []
        return list(dict.fromkeys([*leading, first, *(known for known in order if known is KUBECTL), last]))
    return order


def _obstacles(resource: Resource, candidate: ResourceType, order: list[ResourceType]) -> list[Finding]:
    found = list(candidate.obstacles(resource))
    if candidate.plans_online and KUBECTL in order and resource.siblings.crd_of(resource):
        found.append(Finding(rules.CANNOT_CARRY, "its CRD would have to be applied first", resource.manifest))
    if resource.previous:
        from manifest2hcl.terraform.regenerating.handover import handover_obstacles

        found += handover_obstacles(resource, resource.previous, candidate)
    return [item for item in found if item.rule is rules.CANNOT_CARRY or not is_silenced(item, resource.settings)]


def _stops(
    resource: Resource, order: list[ResourceType], refused: dict[ResourceType, list[Finding]]
) -> Iterator[Finding]:
    ways = []
    if KUBECTL not in order:
        listed = "typed" if order[0] is TYPED and not resource.manifest.is_secret else "manifest"
        ways.append(f"Convert with --resource {listed},kubectl.")
    is_secret = resource.manifest.is_secret
    if is_secret:
        ways.append("With --secrets manifest it works too, but plans print the values.")
    # Most kinds have no typed resource, which is not worth saying.
    for obstacle in refused[order[0] if is_secret or MANIFEST not in refused else MANIFEST]:
        accepting = [] if obstacle.rule is rules.CANNOT_CARRY else [f"Or accept it with --ignore {obstacle.rule.id}."]
        advice = " ".join([*filter(None, [obstacle.advice]), *ways, *accepting])
        yield obstacle.at_level(Level.ERROR)._replace(advice=advice)
