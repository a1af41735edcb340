"""The value of a --set, read as YAML."""

from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Failure, Finding
from manifest2hcl.core.model import Node
from manifest2hcl.read.parsed import Unreadable
from manifest2hcl.read.yaml_outline import outline_yaml
from manifest2hcl.read.yaml_values import read_yaml
from manifest2hcl.settings.overrides import Assignment


def with_value(assignment: Assignment) -> Assignment:
    text = assignment.marked_value
    if not text:
        return assignment._replace(value="", spelled="")
    try:
        documents = read_yaml(text)
    except Unreadable as error:
        raise _refusal(assignment, f"is not YAML: {error.remark[1]}") from None
    if len(documents) != 1 or any(remark[0] == rules.IGNORED_TAG.id for remark in documents[0][3]):
        raise _refusal(assignment, "is not one YAML value")
    value, root = documents[0][2], outline_yaml(text, range(len(text)))
    if text.lstrip().startswith("&"):
        raise _refusal(assignment, "starts with what YAML takes for an anchor")
    if text[root.end :].strip() and "\n" not in text:
        raise _refusal(assignment, "ends in what YAML takes for a comment")
    return assignment._replace(value=_with_code(assignment, value, None), spelled=_with_code(assignment, value, root))


def _with_code(assignment: Assignment, value: Any, node: Node | None) -> Any:
    if isinstance(value, dict):
        return {
            assignment.with_code(key): _with_code(assignment, member, node and node.child(key))
            for key, member in value.items()
        }
    if isinstance(value, list):
        return [_with_code(assignment, element, node and node.child(index)) for index, element in enumerate(value)]
    if isinstance(value, str):
        return assignment.with_code(value)
    return node.target.spelling or value if node and value is not None else value


def _refusal(assignment: Assignment, problem: str) -> Failure:
    message = f"the value of --set {assignment.target} {problem}"
    return Failure(Finding(rules.INVALID_SETTING, message, advice="If it is text, put it in quotes."))
