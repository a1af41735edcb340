"""What --crds may name besides manifests."""

import json
import os

from manifest2hcl.core.model import Source
from manifest2hcl.core.values import dig
from manifest2hcl.terraform.folder import blocks_of
from manifest2hcl.terraform.types import type_named


def is_chart(path: str) -> bool:
    return path.endswith(".tgz") or os.path.isfile(os.path.join(path, "Chart.yaml"))


def crds_in(terraform: Source) -> Source:
    """Those that are written out in a Terraform file, as JSON."""
    blocks = [block for block in blocks_of(terraform) if block.type == "resource" and block.labels]
    bodies = [known.read_block(block) for block in blocks if (known := type_named(block.labels[0]))]
    crds = [body for body in bodies if dig(body, "kind") == "CustomResourceDefinition"]
    return Source(f"{terraform.name}, its CRDs", json.dumps(crds), rendered=True)
