"""Set and remove labels and annotations, from flags, settings and patch files. Selectors never change."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from manifest2hcl.bundle import Bundle, OutsideEntry
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Set
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path, is_inside, show_path, way_to, without
from manifest2hcl.kube.kinds import traits_of
from manifest2hcl.kube.names import entry_problem
from manifest2hcl.passes.removal import remove_members

_SECTIONS = ("labels", "annotations")
_IDENTITY = (("apiVersion",), ("kind",), ("metadata", "name"), ("metadata", "namespace"))
# By object, then by the path of a labels or annotations map. None removes a key.
_Changes = dict[Manifest, dict[Path, dict[str, str | None]]]


def merge_labels(bundle: Bundle) -> Iterator[Finding]:
    changes: _Changes = {}
    for entry in bundle.settings.per_object:
        for section, entries in zip(_SECTIONS, (entry.labels, entry.annotations), strict=True):
            if not entries:
                continue
            for manifest in bundle.selected_by(entry):
                template = traits_of(manifest.group_kind).pod if entry.pod_templates else None
                for holder in [(), template] if template else [()]:
                    changes.setdefault(manifest, {}).setdefault((*holder, "metadata", section), {}).update(entries)
    yield from _merge(changes)


def merge_patches(bundle: Bundle) -> Iterator[Finding]:
    return _merge_patches(bundle, _refuse_outside)


def merge_patches_or_patch_outside(bundle: Bundle) -> Iterator[Finding]:
    """A patch whose target is not in the input becomes resources of its own."""
    return _merge_patches(bundle, _patch_outside)


def _merge_patches(bundle: Bundle, without_target: Callable[..., Iterator[Finding]]) -> Iterator[Finding]:
    changes: _Changes = {}
    for patch in bundle.patches:
        holders = [(), traits_of(patch.group_kind).pod or ("spec", "template")]
        maps = [(*holder, "metadata", section) for holder in holders for section in _SECTIONS]
        problems = list(_patch_problems(patch, patch.body, (), maps))
        yield from problems
        if problems:
            continue
        targets = _targets(bundle, patch)
        for path in maps:
            entries = {key: _text(patch, (*path, key)) for key in patch.mapping(*path)}
            yield from _entry_problems(patch, path, entries)
            if not targets:
                yield from without_target(bundle, patch, path, entries)
            for target in targets:
                changes.setdefault(target, {}).setdefault(path, {}).update(entries)
    yield from _merge(changes)


def _merge(changes: _Changes) -> Iterator[Finding]:
    for manifest, maps in changes.items():
        for path, entries in maps.items():
            current = manifest.mapping(*path)
            wanted = {key: value for key, value in entries.items() if value is not None}
            gone = [key for key in entries if key not in wanted and key in current]
            if path[0] != "metadata" and path[-1] == "labels":
                yield from _selector_conflicts(manifest, path, entries)
            if any(isinstance(manifest.get(*holder), list) for holder in way_to(path)):
                yield Finding(rules.INVALID_SETTING, f"{show_path(path)} is not a mapping", manifest, path)
            elif not wanted:
                yield from remove_members(rules.REQUESTED_CHANGE, manifest, path, gone, "is removed")
            elif (merged := without(current | wanted, *gone)) != current:
                message = f"{show_path(path)} is changed for {', '.join([*wanted, *gone])}"
                yield Finding(rules.REQUESTED_CHANGE, message, manifest, path, Set(merged))


def _selector_conflicts(manifest: Manifest, path: Path, entries: Mapping[str, str | None]) -> Iterator[Finding]:
    selector = (*path[:-3], "selector")
    selected = manifest.mapping(*selector, "matchLabels") or manifest.mapping(*selector)
    tested = [item.get("key") for _, item in manifest.elements(*selector, "matchExpressions")]
    for key, value in entries.items():
        if (key in selected or key in tested) and value != manifest.mapping(*path).get(key):
            message = f'the selector needs the pod label "{key}" as it is, and a selector never changes'
            advice = "Use another key, or leave the pod template out of the change."
            yield Finding(rules.INVALID_SETTING, message, manifest, (*path, key), advice=advice)


def _targets(bundle: Bundle, patch: Manifest) -> list[Manifest]:
    """Objects left out with --exclude count: they are managed elsewhere, not patched from outside."""
    namesakes = [item for item in bundle.named(patch.name) if item.group_kind == patch.group_kind]
    named = [
        item
        for item in namesakes
        if item not in bundle.left_out or bundle.left_out[item].rule is rules.REQUESTED_CHANGE
    ]
    exact = [item for item in named if bundle.namespace_of(item) == bundle.namespace_of(patch)]
    return named if len(named) == 1 and not patch.namespace else exact


def _patch_problems(patch: Manifest, value: Any, path: Path, maps: list[Path]) -> Iterator[Finding]:
    if path in maps and isinstance(value, dict) and not any(isinstance(item, dict | list) for item in value.values()):
        return
    if path not in maps and isinstance(value, dict) and any(is_inside(known, path) for known in maps):
        for key, member in value.items():
            yield from _patch_problems(patch, member, (*path, key), maps)
    elif path not in _IDENTITY:
        advice = "A patch sets or removes single labels and annotations, of an object or its pod template."
        yield Finding(rules.INEXPRESSIBLE, f"a patch cannot set {show_path(path)} to this", patch, path, advice=advice)


def _text(patch: Manifest, path: Path) -> str | None:
    value = patch.get(*path)
    return value if isinstance(value, str | None) else patch.spelling(path)


def _entry_problems(patch: Manifest, path: Path, entries: Mapping[str, str | None]) -> Iterator[Finding]:
    for key, value in entries.items():
        if problem := entry_problem(str(path[-1]), key, value if type(value) is str else None):
            yield Finding(rules.INVALID_SETTING, problem, patch, (*path, key), advice=rules.INVALID_LABEL.remedy)


def _patch_outside(bundle: Bundle, patch: Manifest, path: Path, entries: Mapping[str, str | None]) -> Iterator[Finding]:
    section = str(path[-1]) if len(path) == 2 else f"template_{path[-1]}"
    for key, value in entries.items():
        if value is None:
            yield _no_target(patch, (*path, key), "the provider cannot remove a key from it")
        elif section == "template_labels":
            yield _no_target(patch, (*path, key), "the provider cannot set its pod template's labels")
        else:
            bundle.outside_entries.append(OutsideEntry(patch, section, key, value))


def _refuse_outside(_: Bundle, patch: Manifest, path: Path, entries: Mapping[str, str | None]) -> Iterator[Finding]:
    return (_no_target(patch, (*path, key), "only Terraform resources can patch it") for key in entries)


def _no_target(patch: Manifest, path: Path, problem: str) -> Finding:
    message = f"the target is not in the input, and {problem}"
    return Finding(rules.INEXPRESSIBLE, message, patch, path, advice="Add the whole object to the input.")
