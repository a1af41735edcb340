"""Which output file each input goes to, under --out-dir."""

import os
import re
from collections import Counter

from manifest2hcl.core.model import Manifest, is_override
from manifest2hcl.sources.find import relative_path
from manifest2hcl.sources.write import unsafe
from manifest2hcl.terraform.decide.resource_names import default_name

EXTENSIONS = {"hcl": ".tf", "yaml": ".yaml", "json": ".json"}
# File systems allow 255 bytes in a name.
_LONGEST_STEM = 200


def output_paths(inputs: list[tuple[str, str | None]], folder: str, form: str) -> list[str]:
    """Each input is its name, and its path below the folder that was named, if one was."""
    names = [_file_name(os.path.splitext(below or os.path.basename(name))[0], form) for name, below in inputs]
    # In lower case, since the folder may be checked out on macOS or Windows.
    counts = Counter(map(str.lower, names))
    names = [
        _file_name(relative_path(name) if os.path.isabs(name) else name, form) if counts[short.lower()] > 1 else short
        for short, (name, _) in zip(names, inputs, strict=True)
    ]
    counts = Counter(map(str.lower, names))
    for name, (source_name, _) in zip(names, inputs, strict=True):
        if counts[name.lower()] > 1:
            raise unsafe(source_name, f"another input would be written to {name} too", "Rename one of them.")
    return [os.path.normpath(os.path.join(folder, *name.split("/"))) for name in names]


def split_path(manifest: Manifest, split: str, folder: str, form: str) -> str:
    """It depends on the object alone, so that no other object can make it change."""
    stem = default_name(manifest) if split == "object" else manifest.kind.lower()
    return os.path.normpath(os.path.join(folder, _file_name(stem[:_LONGEST_STEM], form)))


def _file_name(stem: str, form: str) -> str:
    parts = [re.sub(r"[^\w.-]+", "_", part).strip("._") for part in re.split(r"[/\\]", stem)]
    # Terraform ignores subfolders.
    name = ("_" if form == "hcl" else "/").join(filter(None, parts)) or "manifests"
    if form == "hcl" and is_override(f"{name}.tf"):
        name += "_manifests"
    return name + EXTENSIONS[form]
