"""The JSON that Terraform prints: the resources in a plan or a state, and what only looks like one."""

import re
from collections.abc import Iterator
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import UNSET_IN_PLAN, Expression
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Document
from manifest2hcl.core.values import dig, mapping_at, mappings_in
from manifest2hcl.hcl.syntax import without_keys

_UNKNOWN = Expression.of("known after apply")
_SHOW_PLAN = "terraform plan -out=plan && terraform show -json plan"


def may_be_terraform_output(text: str) -> bool:
    return bool(re.search('"(?:format_version|terraform_version|lineage|@level)"', text[:200]))


def wrong_output(document: Document) -> Finding | None:
    if dig(document.value, "@module") in ("terraform.ui", "tofu.ui"):
        message, command = "this is the log of a run with -json, which holds no objects", _SHOW_PLAN
    elif dig(document.value, "lineage") and dig(document.value, "terraform_version"):
        message, command = "this is a raw state file", "terraform show -json"
    else:
        return None
    return Finding(rules.UNREADABLE_INPUT, message, at=Place(document.source), advice=f"Give what {command} prints.")


def gaps_in(plan: Document) -> list[Finding]:
    """Such a plan lacks objects, and does not say which."""
    if not plan.value.get("errored") and plan.value.get("complete") is not False:
        return []
    problem = "ended in an error" if plan.value.get("errored") else "is incomplete"
    advice = f"Give a plan that succeeds without -target: {_SHOW_PLAN}"
    message = f"this plan {problem}, so objects are missing from it"
    return [Finding(rules.UNREADABLE_INPUT, message, at=Place(plan.source), advice=advice)]


def resources_in(show_json: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Each in the form that a state has."""
    if "planned_values" not in show_json:
        yield from (resource for resource in stored_resources(show_json) if not resource.get("deposed_key"))
        return
    configured = configured_resources(show_json)
    for resource in mappings_in(show_json.get("resource_changes")):
        if (after := dig(resource, "change", "after")) is not None and not resource.get("deposed"):
            block = configured.get(without_keys(str(resource.get("address"))))
            arguments = None if block is None else mapping_at(block, "expressions")
            values = _with_unknowns(after, dig(resource, "change", "after_unknown"), arguments)
            yield resource | {"values": values, "sensitive_values": dig(resource, "change", "after_sensitive")}


def stored_resources(state: dict[str, Any]) -> list[dict[str, Any]]:
    """Those of every module."""
    return list(_stored(dig(state, "values", "root_module")))


def configured_resources(plan: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """By their addresses, without the keys of instances."""
    return dict(_configured(dig(plan, "configuration", "root_module"), ""))


def _stored(module: Any) -> Iterator[dict[str, Any]]:
    yield from mappings_in(dig(module, "resources"))
    for child in mappings_in(dig(module, "child_modules")):
        yield from _stored(child)


def _configured(module: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for resource in mappings_in(dig(module, "resources")):
        yield f"{prefix}{resource.get('address')}", resource
    for name, call in mapping_at(module, "module_calls").items():
        yield from _configured(dig(call, "module"), f"{prefix}module.{name}.")


def _with_unknowns(value: Any, marks: Any, written: dict[str, Any] | None) -> Any:
    """`written` is what the configuration sets in this block. It has nothing of a `dynamic` block."""
    if marks is True:
        return _UNKNOWN
    if isinstance(marks, list) and isinstance(value, list):
        return [_with_unknowns(element, dig(marks, index), None) for index, element in enumerate(value)]
    if not isinstance(marks, dict) or not isinstance(value, dict):
        return value
    members = dict(value)
    for key, mark in marks.items():
        member, blocks = value.get(key), mappings_in(dig(written, key))
        if mark is True and written is not None and key not in written:
            members[key] = UNSET_IN_PLAN
        elif blocks and isinstance(mark, list) and isinstance(member, list) and len(blocks) == len(member):
            members[key] = [_with_unknowns(item, dig(mark, index), blocks[index]) for index, item in enumerate(member)]
        elif mark:
            members[key] = _with_unknowns(member, mark, None)
    return members


def configured_values(expressions: dict[str, Any]) -> dict[str, Any]:
    """What the configuration writes into a block, in the form that a state has."""
    values = {}
    for name, written in expressions.items():
        if isinstance(written, list):
            values[name] = [configured_values(block) for block in mappings_in(written)]
        else:
            values[name] = mapping_at(written).get("constant_value", _UNKNOWN)
    return values
