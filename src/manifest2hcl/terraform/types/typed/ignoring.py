"""The parts of an object that others change, and that `ignore_changes` must therefore list."""

from collections.abc import Iterator
from functools import lru_cache

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path, dig, show_path
from manifest2hcl.hcl.calls import one_line
from manifest2hcl.hcl.strings import quoted
from manifest2hcl.hcl.writer import Block
from manifest2hcl.kube.kinds import ADMISSION
from manifest2hcl.kube.platforms import added_by_platforms
from manifest2hcl.kube.pod_parts import containers_in
from manifest2hcl.terraform.blocks import postcondition
from manifest2hcl.terraform.subject import Subject
from manifest2hcl.terraform.types.controller_fields import counted, taken_over
from manifest2hcl.terraform.types.typed.mapping import GROUP, BlockType, TypedKind

_OWNED = "A controller sets what ignore_changes lists."
_ADDED = "ignore_changes leaves alone what kubectl or a platform may add."
_ALTERED = "Without ignore_changes, the provider would take a default for a change, and replace the object."
_JOB_SPECS: dict[str, Path] = {"Job": ("spec",), "CronJob": ("spec", "jobTemplate", "spec")}


def ignored_parts(subject: Subject, known: TypedKind) -> dict[Path, str | None]:
    """Each with the comment that says why, unless the settings name it."""
    manifest = subject.manifest
    owned = [*taken_over(subject), *counted(manifest), *_missing_bundles(manifest)]
    parts: dict[Path, str | None] = dict.fromkeys(owned, _OWNED)
    added = [path for path in added_by_platforms(manifest) if not _is_hidden(path)]
    cleared = cleared_parts(subject)
    parts |= {path: _ADDED for path in added if not (cleared and show_path(path) in cleared)}
    is_imported = subject.is_imported_as(known.resource_type)
    for part in _replacing_parts(manifest):
        if is_imported or _is_altered(manifest) or was_ignored(subject, known, part):
            parts[part] = _ALTERED
    return parts | dict.fromkeys(subject.given_computed_fields)


def variable_identity(subject: Subject) -> dict[Path, Block]:
    """Under another name, create_before_destroy would succeed. So a new one is ignored, and then fails a check."""
    checks: dict[Path, Block] = {}
    for key in ("name", "namespace"):
        value = subject.manifest.get("metadata", key)
        # An edit by hand would not reach the check.
        if type(value) is Expression and not subject.settings.eject:
            message = f"A new {key} would replace this {subject.identity.kind}. If you mean that, apply with -replace."
            checks["metadata", key] = postcondition(f"self.metadata[0].{key} == tostring({one_line(value)})", message)
    return checks


def cleared_parts(subject: Subject) -> list[str]:
    """What a platform may add, but the input has had itself. Ignoring it would keep the input's old value."""
    if not subject.edited:
        return []
    paths = [path for path in added_by_platforms(subject.manifest) if not _is_hidden(path)]
    earlier = subject.remembered.get("cleared", ())
    return [show_path(path) for path in paths if dig(subject.edited.body, *path) or show_path(path) in earlier]


def was_ignored(subject: Subject, known: TypedKind, path: Path) -> bool:
    listed = dig(subject.old.values, "lifecycle", 0, "ignore_changes") if subject.old else None
    return type(listed) is list and reference_to(known.block, path) in listed


def _is_hidden(path: Path) -> bool:
    """The provider passes over the keys of Kubernetes itself in an object's own metadata."""
    return path[0] == "metadata" and str(path[-1]).partition("/")[0].endswith("kubernetes.io")


# Objects of one kind ignore the same keys.
@lru_cache(maxsize=4096)
def reference_to(block: BlockType, path: Path) -> Expression | None:
    """How `ignore_changes` names the field. None if the resource does not have it."""
    steps, is_whole = argument_path(block, path, into_sets=False)
    code = ""
    for step in steps:
        code += f"[{step if type(step) is int else quoted(str(step))}]" if type(step) is not str else f".{step}"
    return Expression.of(code[1:]) if is_whole and code else None


class _Key(str):
    """Of a map, as opposed to the name of an argument."""


def argument_path(block: BlockType, path: Path, *, into_sets: bool = True) -> tuple[Path, bool]:
    """Where the resource has a field, as far as it has, and whether it does."""
    found: list[str | int] = []
    steps = list(path)
    while steps:
        if steps[0] not in block.by_key and GROUP in block.by_key:
            steps.insert(0, GROUP)
        if not (argument := block.by_key.get(str(steps.pop(0)))):
            return tuple(found), False
        found.append(argument.name)
        if not steps or argument.form not in "BL":
            found += [step if type(step) is int else _Key(step) for step in steps[:1]]
            break
        index = steps.pop(0) if argument.form == "L" else 0
        if type(index) is not int or ("u" in argument.flags and not into_sets):
            break
        found.append(index)
        block = argument.block
    return tuple(found), True


def _replacing_parts(manifest: Manifest) -> Iterator[Path]:
    """Where a live object that lacks the provider's defaults would be replaced."""
    # Ignoring these two loses no edit, since their triggers replace the object.
    if manifest.kind == "Pod":
        yield ("spec",)
    if manifest.kind == "Job":
        yield ("spec", "template")
    if (job := _JOB_SPECS.get(manifest.kind)) and manifest.get(*job, "completions") is None:
        yield (*job, "completions")


def _missing_bundles(manifest: Manifest) -> Iterator[Path]:
    """Something injects a bundle that the input leaves out, and the provider would clear it again."""
    if manifest.group == ADMISSION:
        holders = [(*path, "clientConfig") for path, _ in manifest.elements("webhooks")]
    else:
        is_verified = manifest.kind == "APIService" and not manifest.get("spec", "insecureSkipTLSVerify")
        holders = [("spec",)] if is_verified else []
    yield from ((*holder, "caBundle") for holder in holders if manifest.get(*holder, "caBundle") is None)


def _is_altered(pod: Manifest) -> bool:
    """Whether the provider reads a bare Pod back as another than it sent, even from a plain server."""
    if pod.kind != "Pod":
        return False
    for container, _ in containers_in(pod.body, "spec"):
        requests, limits = (pod.mapping(*container, "resources", key) for key in ("requests", "limits"))
        if requests and not limits.keys() <= requests.keys():
            return True
        if pod.get("spec", "hostNetwork") and pod.get(*container, "ports"):
            return True
    keys = [str(item.get("key")) for _, item in pod.elements("spec", "tolerations")]
    names = [str(item.get("name")) for _, item in pod.elements("spec", "volumes")]
    is_token = any(name.startswith("kube-api-access") or "-token-" in name for name in names)
    return is_token or any(key.startswith("node.kubernetes.io/") for key in keys)
