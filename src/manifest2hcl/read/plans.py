"""The JSON that Terraform prints: the resources in a plan or a state, and what only looks like one."""

import re
from collections.abc import Iterator
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import UNSET_IN_PLAN, Expression
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Document
from manifest2hcl.core.values import dig, mapping_at, mappings_in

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


def resources_in(shown: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Each in the form that a state has."""
    if "planned_values" not in shown:
        yield from _stored(dig(shown, "values", "root_module"))
        return
    configured = dict(_configured(dig(shown, "configuration", "root_module"), ""))
    for resource in mappings_in(shown.get("resource_changes")):
        if (after := dig(resource, "change", "after")) is not None and not resource.get("deposed"):
            address = re.sub(r'\[(?:\d+|"(?:[^"\\]|\\.)*")\]', "", str(resource.get("address")))
            values = _with_unknowns(after, dig(resource, "change", "after_unknown"), configured.get(address))
            yield resource | {"values": values, "sensitive_values": dig(resource, "change", "after_sensitive")}


def _stored(module: Any) -> Iterator[dict[str, Any]]:
    yield from (resource for resource in mappings_in(dig(module, "resources")) if not resource.get("deposed_key"))
    for child in mappings_in(dig(module, "child_modules")):
        yield from _stored(child)


def _configured(module: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for resource in mappings_in(dig(module, "resources")):
        yield f"{prefix}{resource.get('address')}", mapping_at(resource, "expressions")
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
