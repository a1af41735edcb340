"""What the folders above an output say about it: who calls it as a module, and how git checks it out."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import TERRAFORM_SUFFIXES, Source
from manifest2hcl.emit import headers
from manifest2hcl.sources.load import existing_text
from manifest2hcl.sources.write import Change, existing_bytes
from manifest2hcl.terraform.folder import Caller, blocks_of

_LEVELS_SEARCHED = 3
_ATTRIBUTES = f"{headers.banner()}# CRLF line ends would reach the cluster, in the text of heredocs.\n"
_KEEP_LF = {"eol=lf", "-text", "binary"}


def caller_of(folder: str) -> Caller | None:
    """Only the nearest folders above are searched."""
    target = os.path.realpath(folder)
    for parent in list(_upwards(target))[1 : _LEVELS_SEARCHED + 1]:
        names = os.listdir(parent) if os.access(parent, os.R_OK) else []
        for path in (os.path.join(parent, name) for name in sorted(names) if name.endswith(TERRAFORM_SUFFIXES)):
            text = existing_text(path) if os.access(path, os.R_OK) else ""
            for block in blocks_of(Source(path, text)) if os.path.basename(target) in text else ():
                source = block.attributes.get("source") if block.type == "module" else None
                if type(source) is str and os.path.realpath(os.path.join(parent, source)) == target:
                    return Caller(os.path.relpath(path, target), "".join(block.labels))
    return None


def keep_line_ends(folder: str, written: Sequence[Change]) -> tuple[list[Change], list[Finding]]:
    """In a git repository, see to it that no checkout puts CRLF into a heredoc."""
    at_risk = [path for path, _, new in written if new and path.endswith(TERRAFORM_SUFFIXES) and b"<<" in new]
    folders = list(_upwards(os.path.realpath(folder))) if at_risk else []
    if not folders or not os.path.exists(os.path.join(folders[-1], ".git")):
        return [], []
    lines = [line.split() for above in folders for line in existing_text(f"{above}/.gitattributes").splitlines()]
    patterns = [words[0].rpartition("/")[2] for words in lines if _KEEP_LF.intersection(words[1:])]
    if not (at_risk := [path for path in at_risk if not any(fnmatch(os.path.basename(path), p) for p in patterns)]):
        return [], []
    path = os.path.normpath(os.path.join(folder, ".gitattributes"))
    if existing_bytes(path) is None:
        return [Change(path, None, f"{_ATTRIBUTES}*.tf text eol=lf\n*.tofu text eol=lf\n".encode())], []
    message = f"a checkout with core.autocrlf would change the text in the heredocs of {at_risk[0]}"
    return [], [Finding(rules.LINE_ENDS, message, at=Place(Source(path, "")))]


def _upwards(folder: str) -> Iterator[str]:
    """The folder and those above it, as far as the root of its repository."""
    while True:
        yield folder
        parent = os.path.dirname(folder)
        if parent == folder or os.path.exists(os.path.join(folder, ".git")):
            return
        folder = parent
