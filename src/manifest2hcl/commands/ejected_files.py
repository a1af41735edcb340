"""The files that go with Terraform that people own: its versions, its secret values, and the list that protects it."""

import os
from collections.abc import Collection, Iterator

from manifest2hcl.commands.job import Job
from manifest2hcl.convert.pipeline import Output
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Level
from manifest2hcl.hcl.strings import quoted
from manifest2hcl.hcl.writer import Block, Body, write_block
from manifest2hcl.sources.git import git_pattern
from manifest2hcl.sources.load import existing_text
from manifest2hcl.sources.write import PRIVATE_SUFFIX, Change, existing_bytes, unsafe
from manifest2hcl.terraform.folder import Folder

# An ejected file looks like one of tfk8s, which may be overwritten. So the folder lists them.
_LIST = ".manifest2hcl-ejected"


def refuse_ejected(job: Job, paths: Collection[str]) -> None:
    listed = existing_text(os.path.join(job.folder, _LIST)).splitlines()
    for path in paths:
        if os.path.basename(path) in listed and os.path.isfile(path) and not job.settings.force:
            advice = "To replace it, add --force. A chart then makes its passwords anew, and the file of values too."
            raise unsafe(path, "this file was ejected, and may have been edited since", advice)


def lacks_versions(job: Job, folder: Folder) -> bool:
    has_block = ("terraform",) in folder.declared
    return job.settings.eject and not has_block and not os.path.exists(os.path.join(job.folder, "versions.tf"))


def companions(job: Job, output: Output, written: Collection[str], folder: Folder) -> Iterator[Change]:
    names = [os.path.basename(path) for path in written]
    listed = existing_text(os.path.join(job.folder, _LIST)).splitlines()
    if job.settings.eject:
        yield _with_lines(job, _LIST, names)
    elif set(listed).intersection(names):
        path = _beside(job, _LIST)
        yield Change(
            path, existing_bytes(path), "".join(f"{name}\n" for name in listed if name not in names).encode() or None
        )
    if lacks_versions(job, folder) and "versions.tf" not in names:
        yield Change(_beside(job, "versions.tf"), None, _versions(output))
    if output.secret_values:
        stem = os.path.splitext(os.path.basename(job.output))[0] if job.output else "secrets"
        yield _values_file(job, _beside(job, stem + PRIVATE_SUFFIX), output)
        yield _with_lines(job, ".gitignore", [git_pattern(stem + PRIVATE_SUFFIX)])


def check_caller(output: Output, folder: Folder) -> Iterator[Finding]:
    """Terraform reads a file of values only in a root module."""
    if output.secret_values and folder.caller:
        message = f"{folder.caller.file} calls this module, and must now give it: {', '.join(output.secret_values)}"
        advice = f"Move the {PRIVATE_SUFFIX} file to the root module, declare these variables there, and pass them on."
        yield Finding(rules.UNKNOWN_VALUE, message, advice=advice).at_level(Level.WARNING)


def notices(output: Output) -> Iterator[Finding]:
    """For standard output, beside which there can be no file of values."""
    if output.secret_values:
        message = f"these variables need the values of the input's Secrets: {', '.join(output.secret_values)}"
        yield Finding(rules.UNKNOWN_VALUE, message, advice="With -o, they are written to a file.").at_level(
            Level.WARNING
        )


def _beside(job: Job, name: str) -> str:
    return os.path.normpath(os.path.join(job.folder, name))


def _with_lines(job: Job, name: str, lines: Collection[str]) -> Change:
    path = _beside(job, name)
    old, present = existing_bytes(path), existing_text(path).splitlines()
    start = old + b"\n" if old and not old.endswith(b"\n") else old or b""
    added = "".join(f"{line}\n" for line in lines if line not in present).encode()
    return Change(path, old, start + added if added else old)


def _versions(output: Output) -> bytes:
    entries = {
        source.partition("/")[2]: {"source": source, "version": f">= {version}"}
        for source, version in sorted(output.providers.items(), reverse=True)
    }
    body: Body = [{"required_version": f">= 1.{output.terraform}"}, Block("required_providers", (), [entries])]
    return write_block(Block("terraform", (), body))


def _values_file(job: Job, path: str, output: Output) -> Change:
    width = max(map(len, output.secret_values))
    new = "".join(f"{name.ljust(width)} = {quoted(value)}\n" for name, value in output.secret_values.items()).encode()
    old = existing_bytes(path)
    if old not in (None, new) and not job.settings.force:
        raise unsafe(path, "this file has other values, which would be lost", "Move it away, or add --force.")
    return Change(path, old, new)
