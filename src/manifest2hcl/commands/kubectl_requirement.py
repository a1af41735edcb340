"""Make Terraform find alekc/kubectl. A module may have one required_providers block, and that is the user's."""

import os
from collections.abc import Iterator

from manifest2hcl.commands.job import Job
from manifest2hcl.convert.pipeline import Output
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding
from manifest2hcl.hcl.writer import Block, write_block
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.types.kubectl import SOURCE


def requirement() -> str:
    entry = Block("required_providers", (), [{"kubectl": {"source": SOURCE}}])
    return write_block(Block("terraform", (), [entry])).decode()


def override_path(job: Job) -> str:
    stem = os.path.splitext(os.path.basename(job.output))[0] if job.output else job.name or "manifest2hcl"
    return os.path.normpath(os.path.join(job.folder, f"{stem}_override.tf"))


def needs_override(output: Output, folder: Folder, *, has_one: bool) -> bool:
    """An override file merges into the user's block, but would replace their own entry with its version."""
    if folder.requires("kubectl"):
        return False
    # The provider's block needs the entry too, and so do the resources of other files.
    others = (block.labels[0] for _, block in folder.blocks if block.type in ("provider", "resource") and block.labels)
    return SOURCE in output.providers or (has_one and any(label.startswith("kubectl") for label in others))


def notices(output: Output) -> Iterator[Finding]:
    """For standard output, beside which there can be no override file."""
    if SOURCE in output.providers:
        advice = (
            f"Add this to the module, or write the output with -o:\n{requirement().strip()}\n"
            'Without a provider "kubectl" block, it uses the current cluster of the shell.'
        )
        yield Finding(rules.PROVIDER_NEEDED, f"the output needs the {SOURCE} provider", advice=advice)
