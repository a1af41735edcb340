"""Positions in YAML that is a part of a file, or a template: a heredoc, a piece of a split, a .tftpl."""

import re
from typing import NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Node, Source
from manifest2hcl.hcl.directives import one_rendering, without_code
from manifest2hcl.hcl.syntax import HclError
from manifest2hcl.read.documents import read_source
from manifest2hcl.read.parsed import Unreadable, remark_finding


class Stretch(NamedTuple):
    """The part of a file that a text comes from."""

    source: Source
    span: range
    # Whether `${...}` is live in it.
    is_template: bool = False

    @property
    def text(self) -> str:
        return self.source.text[self.span.start : self.span.stop]

    def split(self, separator: str) -> list["Stretch"]:
        cuts = [self.span.start + at for found in re.finditer(separator, self.text) for at in found.span()]
        spans = map(range, [self.span.start, *cuts[1::2]], [*cuts[::2], self.span.stop])
        return [self._replace(span=span) for span in spans]

    def findings_of(self, error: Unreadable, decoded: str) -> list[Finding]:
        """For an error in the text that it came to. None unless Terraform is sure to meet that error too."""
        rule, message, _, _ = error.remark
        # A blank piece of a file may be dropped by a filter that could not be followed.
        is_blank_piece = len(self.span) < len(self.source.text) and not re.search(r"(?m)^\s*[^#\s]", decoded)
        if is_blank_piece or (self.is_template and "%{" in self.text):
            return []
        if decoded == self.text:
            return [remark_finding(self.source, self.span.start, error.remark)]
        is_refusal = rule == rules.UNDECODABLE_FILE.id
        return [remark_finding(self.source, self.span.start, (rule, message, 0, 1))] if is_refusal else []

    def outline(self) -> Node | None:
        """Of its first document as it was written, before anything was put into it."""
        try:
            text = without_code(one_rendering(self.text)) if self.is_template else self.text
        except HclError:
            return None
        # An indented heredoc has an indented document marker.
        reading = read_source(Source("", re.sub(r"(?m)^( +)---(?=\s)", r"---\1", text)))
        root = reading.filled[0].root if reading.filled else None
        pending, seen = [root], set()
        while pending:
            if (node := pending.pop()) and node not in seen:
                seen.add(node)
                node.start, node.end, node.lead = (self.span.start + at for at in (node.start, node.end, node.lead))
                pending += [node.key, node.alias_of, *node.children()]
        return root
