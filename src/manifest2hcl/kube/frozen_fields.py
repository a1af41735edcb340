"""The fields that the server refuses to change, in objects that serve traffic or hold data."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from manifest2hcl.core.expressions import expressions_in
from manifest2hcl.core.values import Path, dig, list_at, same
from manifest2hcl.kube.catalog import KindFacts
from manifest2hcl.kube.defaults import Reach, with_defaults
from manifest2hcl.kube.kinds import CLAIM, CLAIM_SIZE, traits_of
from manifest2hcl.kube.quantity import amount
from manifest2hcl.kube.shapes import Shape


def frozen_changes(group_kind: str, old: dict[str, Any], new: dict[str, Any], facts: KindFacts) -> list[Path]:
    """The fields that cannot go from `old` to `new`. What only Terraform knows is taken to stay."""
    if facts.crd:
        changes = partial(_transition_rules, shape=facts.shape, path=())
    elif traits_of(group_kind).frozen or group_kind == "Service":
        changes = partial(_changes, group_kind)
    else:
        return []
    # Few edits touch such a field, so the defaults are worked out only then.
    if not list(changes(old, new)):
        return []
    return list(changes(with_defaults(old, facts, Reach.ALL), with_defaults(new, facts, Reach.ALL)))


def _changes(group_kind: str, old: dict[str, Any], new: dict[str, Any]) -> Iterator[Path]:
    traits = traits_of(group_kind)
    paths: list[Path] = [tuple(path.split(".")) for path in traits.frozen.split()]
    if paths == [("spec", "*")]:
        fields = dict.fromkeys(key for body in (old, new) if isinstance(body.get("spec"), dict) for key in body["spec"])
        paths = [("spec", field) for field in fields if field not in traits.mutable.split()]
    if group_kind == "Service":
        paths = list(_service_paths(old, new))
    elif group_kind == CLAIM:
        paths += _claim_paths(old, new)
    yield from (path for path in paths if _differs(dig(old, *path), dig(new, *path)))


def _service_paths(old: dict[str, Any], new: dict[str, Any]) -> Iterator[Path]:
    types = [dig(body, "spec", "type") for body in (old, new)]
    if "ExternalName" in types:
        return
    # An address that the input no longer names stays as it is. A headless Service has none to keep.
    if dig(new, "spec", "clusterIP") or dig(old, "spec", "clusterIP") == "None":
        yield ("spec", "clusterIP")
    if dig(old, "spec", "ipFamilies") and dig(new, "spec", "ipFamilies"):
        yield ("spec", "ipFamilies", 0)
    if types == ["LoadBalancer"] * 2:
        yield ("spec", "loadBalancerClass")
        if dig(old, "spec", "healthCheckNodePort") and dig(new, "spec", "healthCheckNodePort"):
            yield ("spec", "healthCheckNodePort")


def _claim_paths(old: dict[str, Any], new: dict[str, Any]) -> Iterator[Path]:
    if dig(old, "spec", "volumeName") and dig(new, "spec", "volumeName"):
        yield ("spec", "volumeName")
    if shrinks(old, new):
        yield CLAIM_SIZE


def shrinks(old_claim: dict[str, Any], new_claim: dict[str, Any]) -> bool:
    before, after = (amount(dig(claim, *CLAIM_SIZE)) for claim in (old_claim, new_claim))
    return before is not None and after is not None and after < before


def _differs(before: Any, after: Any) -> bool:
    return not same(_content(before), _content(after)) and not any(expressions_in([before, after]))


def _content(value: Any) -> Any:
    """Without empty members, which the server does not tell from missing ones."""
    if isinstance(value, dict):
        return {key: inner for key, member in value.items() if (inner := _content(member)) is not None} or None
    return [_content(element) for element in value] or None if isinstance(value, list) else value


def _transition_rules(old: Any, new: Any, shape: Shape, path: Path) -> Iterator[Path]:
    """A CRD freezes a field with the rule `self == oldSelf`, which counts only if both objects have it."""
    if old is None or new is None or same(old, new):
        return
    checks = list_at(shape.schema, "x-kubernetes-validations")
    rules = [str(dig(check, "rule")).replace(" ", "").strip() for check in checks]
    if {"self==oldSelf", "oldSelf==self"}.intersection(rules) and _differs(old, new):
        yield path
    elif isinstance(old, dict) and isinstance(new, dict):
        for field, inner in shape.fields.items():
            yield from _transition_rules(old.get(field), new.get(field), inner, (*path, field))
