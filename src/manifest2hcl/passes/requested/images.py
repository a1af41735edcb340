"""--image: replace an image wherever it runs."""

import re
from collections.abc import Iterator
from typing import Any

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression, joined, parts_of
from manifest2hcl.core.findings import Finding, did_you_mean
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path, dig
from manifest2hcl.kube.kinds import CRD

# The lists of a pod's spec whose elements may name an image, and where.
_IMAGE_FIELDS: dict[str, Path] = {
    "initContainers": ("image",),
    "containers": ("image",),
    "ephemeralContainers": ("image",),
    "volumes": ("image", "reference"),
}
_TAG_AND_DIGEST = r"(?::[^:/@]*)?(?:@.*)?$"


def replace_images(bundle: Bundle) -> Iterator[Finding]:
    references = dict(bundle.settings.images)
    seen = set()
    for manifest in [*bundle, *bundle.left_out]:
        for path in _image_paths(manifest):
            image = manifest.get(*path)
            name, version = _split(image)
            seen |= {image, name}
            if (reference := references.get(image) or references.get(name)) and manifest not in bundle.left_out:
                yield bundle.override(manifest, path, _completed(reference, name, version))
    for name in references:
        if name not in seen:
            advice = did_you_mean(name, {_split(image)[0] for image in seen}, likeness=0)
            yield Finding(rules.INVALID_SETTING, f"--image: no container runs an image called {name}", advice=advice)


def _image_paths(manifest: Manifest) -> Iterator[Path]:
    """Custom workloads keep their containers at any depth. A CRD only describes some."""
    if manifest.group_kind != CRD:
        for key in ("spec", "template"):
            yield from _search(manifest.body.get(key), (key,))


def _search(value: Any, path: Path) -> Iterator[Path]:
    if type(value) is dict:
        for key, member in value.items():
            if key in _IMAGE_FIELDS and type(member) is list:
                indexes = (index for index, item in enumerate(member) if type(dig(item, *_IMAGE_FIELDS[key])) is str)
                yield from ((*path, key, index, *_IMAGE_FIELDS[key]) for index in indexes)
            elif type(member) is not str:
                yield from _search(member, (*path, key))
    elif type(value) is list:
        for index, element in enumerate(value):
            yield from _search(element, (*path, index))


def _split(image: str) -> tuple[str, str]:
    """The name, and the tag and digest with their punctuation."""
    name = re.sub(_TAG_AND_DIGEST, "", image, count=1)
    return name, image[len(name) :]


def _completed(reference: str, old_name: str, old_version: str) -> str:
    """As in kustomize, a `*` keeps the name, tag or digest, and a reference with neither of the last two keeps both."""
    parts = list(parts_of(reference))
    ends_in_code = len(parts) > 1 and not parts[-1]
    has_version = ends_in_code or _split("x".join(parts[::2]))[1]
    if parts[0].startswith("*"):
        parts[0] = old_name + parts[0][1:]
    old_tag, at, old_digest = old_version.partition("@")
    parts[-1] = re.sub(r":\*(?=@|$)", lambda _: old_tag, parts[-1])
    parts[-1] = re.sub(r"@\*$", lambda _: at + old_digest, parts[-1])
    return joined(Expression(*parts) if len(parts) > 1 else parts[0], "" if has_version else old_version)
