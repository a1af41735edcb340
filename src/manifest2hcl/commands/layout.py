"""Which output file each input goes to, under --out-dir."""

import os
import re
from collections import Counter

from manifest2hcl.sources.write import unsafe

EXTENSIONS = {"hcl": ".tf", "yaml": ".yaml", "json": ".json"}


def output_paths(inputs: list[tuple[str, str | None]], folder: str, form: str) -> list[str]:
    """Each input is its name, and its path below the folder that was named, if one was."""
    names = [_file_name(os.path.splitext(below or os.path.basename(name))[0], form) for name, below in inputs]
    # In lower case, since the folder may be checked out on macOS or Windows.
    counts = Counter(map(str.lower, names))
    names = [
        _file_name(os.path.relpath(name) if os.path.isabs(name) else name, form) if counts[short.lower()] > 1 else short
        for short, (name, _) in zip(names, inputs, strict=True)
    ]
    counts = Counter(map(str.lower, names))
    for name, (source_name, _) in zip(names, inputs, strict=True):
        if counts[name.lower()] > 1:
            raise unsafe(source_name, f"another input would be written to {name} too", "Rename one of them.")
    return [os.path.join(folder, *name.split("/")) for name in names]


def is_override(path: str) -> bool:
    """Terraform merges a file of such a name into the others."""
    return f"_{os.path.splitext(os.path.basename(path))[0]}".endswith("_override")


def _file_name(stem: str, form: str) -> str:
    parts = [re.sub(r"[^\w.-]+", "_", part).strip("._") for part in re.split(r"[/\\]", stem)]
    # Terraform ignores subfolders.
    name = ("_" if form == "hcl" else "/").join(filter(None, parts)) or "manifests"
    if form == "hcl" and is_override(f"{name}.tf"):
        name += "_manifests"
    return name + EXTENSIONS[form]
