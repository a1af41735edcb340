"""What the readers hand back. The tuples are plain data, so that they can cross between processes."""

from typing import Any, NamedTuple

from manifest2hcl.core import limits, rules
from manifest2hcl.core.findings import Finding, Place, Rule
from manifest2hcl.core.model import HEADER_KEYS, Document, Source
from manifest2hcl.core.values import same

# Rule id, message, start, end.
Remark = tuple[str, str, int, int]
# Start, end, value, remarks.
Parsed = tuple[int, int, Any, list[Remark]]


class Reading(NamedTuple):
    source: Source
    documents: list[tuple[Document, list[Finding]]]
    error: Finding | None = None

    @property
    def filled(self) -> list[Document]:
        """The documents that are not empty."""
        return [document for document, _ in self.documents if document.value is not None]


def remark_finding(source: Source, base: int, remark: Remark) -> Finding:
    rule, message, start, end = remark
    return Finding(rules.RULES[rule], message, at=Place(source, base + start, end - start))


class Unreadable(Exception):
    def __init__(self, message: str, offset: int, rule: Rule = rules.INVALID_SYNTAX) -> None:
        self.remark: Remark = (rule.id, message, offset, offset + 1)


def too_deep(offset: int) -> Unreadable:
    return Unreadable(f"nesting is deeper than the limit of {limits.MAX_DEPTH} levels", offset, rules.OVER_LIMIT)


def repeated_key(key: str, old: Any, new: Any, at_top: bool, start: int, end: int) -> list[Remark]:
    remarks: list[Remark] = []
    if at_top and key in HEADER_KEYS:
        message = f'the key "{key}" is repeated, so a second object starts here'
        remarks.append((rules.MISSING_SEPARATOR.id, message, start, end))
    # Two copies of the metadata would not stay the same once `clean` has edited one.
    if not same(old, new) or (at_top and key == "metadata"):
        remarks.append((rules.REPEATED_KEY.id, f'the key "{key}" is repeated', start, end))
    return remarks
