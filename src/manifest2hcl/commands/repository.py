"""What the folders above an output say about it: who calls it as a module, and how git checks it out."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatch
from itertools import islice

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, file_finding
from manifest2hcl.core.model import TERRAFORM_SUFFIXES, Source
from manifest2hcl.emit import headers
from manifest2hcl.sources.git import git_pattern, repository_of, upwards
from manifest2hcl.sources.load import existing_text
from manifest2hcl.sources.write import Change, existing_bytes
from manifest2hcl.terraform.folder import Caller, blocks_of

_LEVELS_SEARCHED = 3
_MOST_FOLDERS = 5_000
_KEEP_LF = {"eol=lf", "-text", "binary"}
_LINE_ENDS = (
    "# CRLF line ends would reach the cluster, in the text of heredocs.\n*.tf text eol=lf\n*.tofu text eol=lf\n"
)


def caller_of(folder: str) -> Caller | None:
    """The whole repository is searched, nearest first. Without one, that is what lies a few folders up."""
    target = os.path.realpath(folder)
    tops = list(upwards(target))[1:] if repository_of(target) else list(upwards(target))[1 : _LEVELS_SEARCHED + 1]
    for path in islice(_terraform_files(tops, {target}), _MOST_FOLDERS):
        text = existing_text(path) if os.access(path, os.R_OK) else ""
        if "module" not in text or "source" not in text:
            continue
        for block in blocks_of(Source(path, text)):
            source = block.attributes.get("source") if block.type == "module" else None
            if type(source) is str and os.path.realpath(os.path.join(os.path.dirname(path), source)) == target:
                return Caller(os.path.relpath(path, target), "".join(block.labels))
    return None


def _terraform_files(tops: Sequence[str], seen: set[str]) -> Iterator[str]:
    for top in tops:
        if os.path.dirname(top) == top:
            continue  # The root of the disk.
        for current, folders, names in islice(os.walk(top), _MOST_FOLDERS // len(tops)):
            folders[:] = sorted(name for name in folders if name[0] != "." and os.path.join(current, name) not in seen)
            yield from (os.path.join(current, name) for name in sorted(names) if name.endswith(TERRAFORM_SUFFIXES))
        seen.add(top)


def git_attributes(folder: str, written: Sequence[Change], kept: Collection[str]) -> tuple[list[Change], list[Finding]]:
    """In a git repository, mark the Terraform files as generated, and let no checkout put CRLF into a heredoc.

    `kept` are the other generated files of the folder. A .gitattributes of the user's own is left alone.
    """
    outputs = {path: new for path, _, new in written if new and path.endswith(TERRAFORM_SUFFIXES)}
    if not outputs or not repository_of(folder):
        return [], []
    path = os.path.normpath(os.path.join(folder, ".gitattributes"))
    old = existing_bytes(path)
    is_ours = old is None or headers.is_generated(existing_text(path))
    folders = list(upwards(os.path.realpath(folder)))[is_ours:]
    lines = [line.split() for above in folders for line in existing_text(f"{above}/.gitattributes").splitlines()]
    patterns = [words[0].rpartition("/")[2] for words in lines if _KEEP_LF.intersection(words[1:])]
    at_risk = [name for name, new in outputs.items() if b"<<" in new]
    at_risk = [name for name in at_risk if not any(fnmatch(os.path.basename(name), item) for item in patterns)]
    if not is_ours:
        message = f"a checkout with core.autocrlf would change the text in the heredocs of {''.join(at_risk[:1])}"
        return [], [file_finding(rules.LINE_ENDS, path, message)] if at_risk else []
    generated = [name for name, new in outputs.items() if headers.is_generated(new[:100].decode(errors="replace"))]
    marks = [f"{git_pattern(os.path.basename(name))} linguist-generated\n" for name in sorted({*generated, *kept})]
    # Another conversion into this folder may need the line ends.
    keeps_line_ends = bool(at_risk) or b"eol=lf" in (old or b"")
    # Tools such as git lfs append to this file.
    others = [f"{line}\n" for line in existing_text(path).splitlines() if not _is_our_line(line)]
    if not marks and not keeps_line_ends and not others:
        return [Change(path, old, None)] if old else [], []
    new = "".join([headers.banner(), _LINE_ENDS * keeps_line_ends, *marks, *others]).encode()
    return [Change(path, old, old if old and old.replace(b"\r\n", b"\n") == new else new)], []


def _is_our_line(line: str) -> bool:
    is_mark = re.fullmatch(r"/[^/ ]+\.(tf|tofu) linguist-generated", line)
    return bool(is_mark) or line in (headers.banner() + _LINE_ENDS).splitlines()
