"""Account for every block of the output that is being replaced."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Identity, group_of
from manifest2hcl.core.values import dig, grouped
from manifest2hcl.hcl.reader import read_template
from manifest2hcl.hcl.syntax import HclError, ReadBlock, without_keys
from manifest2hcl.kube.references import OWNER_KEYS
from manifest2hcl.settings.model import Settings
from manifest2hcl.terraform.blocks import LOOKUP_TYPE, PATCH_TYPES, READ_TYPE, TRIGGER_TYPE
from manifest2hcl.terraform.memory import Former, Memory, OldResource
from manifest2hcl.terraform.recall.catching_up import without_history
from manifest2hcl.terraform.recall.old_files import OldFile
from manifest2hcl.terraform.remembered import Remembered, remembered_in
from manifest2hcl.terraform.types import cluster_alias, type_named

_KEEP_IT = "Move that block to another file of the module, or write with --force to drop it."
_TAKE_OVER = f"If it holds objects of the input, take them over with --state. Otherwise: {_KEEP_IT}"
_MEND_IT = "Mend or restore the file, or write with --force."
_VARIABLE_ARGUMENTS = {"type", "description", "sensitive", "default"}


def recall(
    groups: Sequence[Sequence[OldFile]], declared: Collection[tuple[str, ...]], settings: Sequence[Settings]
) -> list[Memory]:
    """One for each group of files. `declared` are the headers of the blocks in the module's other files."""
    texts = [file.source.text for files in groups for file in files]
    memories = [_with_clusters(_Recall(files, texts, declared).memory(), settings) for files in groups]
    caught_up = all(item.caught_up for item in settings)
    return list(map(without_history, memories)) if caught_up else memories


def _with_clusters(memory: Memory, settings: Sequence[Settings]) -> Memory:
    """The two providers may have different aliases for one cluster."""

    def cluster_of(old: OldResource) -> str:
        clusters = (item.cluster for item in settings if cluster_alias(old.block_type, item) == old.cluster)
        return next(clusters, old.cluster)

    if not any(item.kubectl_provider for item in settings):
        return memory
    return memory._replace(resources=[old._replace(cluster=cluster_of(old)) for old in memory.resources])


class _End(NamedTuple):
    """The last address of a chain of moves that no resource declares, and whose object it is."""

    address: str
    holder: OldResource


class _Recall:
    def __init__(self, files: Sequence[OldFile], texts: Sequence[str], declared: Collection[tuple[str, ...]]) -> None:
        self._files, self._texts, self._declared = files, texts, declared
        self._resources: list[OldResource] = []
        self._ends: list[_End] = []
        # By the address that they lead to.
        self._moves: dict[str, list[tuple[str, Place]]] = {}
        self._triggers: dict[str, Any] = {}
        self._imports: dict[str, Place] = {}
        self._releases: dict[str, Remembered] = {}
        self._helm_addresses: list[str] = []
        self._patch_addresses: list[str] = []
        self._variable_defaults: dict[str, Any] = {}
        self._asked_types: Sequence[str] = ()
        self._unidentified: dict[str, Finding] = {}
        self._problems: list[Finding] = []

    def memory(self) -> Memory:
        for file in self._files:
            blocks, error = file.reading
            for block in blocks:
                self._take(file, block)
            if error:
                message = f"the old output cannot be read, so its resources could be lost: {error}"
                self._stop(message, Place(file.source, error.offset), _MEND_IT)
        resources = self._with_history()
        helm_addresses = [address for end in self._helm_addresses for address in self._chain_to(end)[:1]]
        self._check_foreign_history()
        return Memory(
            resources,
            bool(self._files),
            self._asked_types,
            self._releases,
            helm_addresses,
            self._variable_defaults,
            self._patch_addresses,
            self._unidentified,
            self._problems,
        )

    def _take(self, file: OldFile, block: ReadBlock) -> None:
        place = Place(file.source, block.span.start, len(block.type))
        try:
            remembered = remembered_in(block.comments) if block.comments and file.is_generated else {}
            holder = _holder(remembered, block)
        except (ValueError, HclError, RecursionError) as error:
            self._stop(f"the manifest2hcl comment above this block cannot be read: {error}", place, _MEND_IT)
            block, remembered, holder = block._replace(comments=()), {}, None
        self._asked_types = remembered.pop("resource", self._asked_types)
        source, target = (_address(block, key) for key in ("from", "to"))
        if block.type == "resource" and len(block.labels) == 2 and type_named(block.labels[0]):
            self._take_resource(file, block, remembered, place)
        elif block.type == "moved" and source and target:
            self._moves.setdefault(target, []).append((source, place))
            self._ends += [_End(target, holder)] if holder else []
        elif block.type == "import" and target:
            self._imports[without_keys(target)] = place
        elif block.type == "removed" and source and remembered.get("helm"):
            self._helm_addresses.append(source)
        elif block.type == "removed" and source and (holder := holder or self._format_2_holder(file, block, source)):
            self._ends.append(_End(source, holder))
        elif not (file.is_generated and self._take_companion(block, remembered)):
            self._stop(f"overwriting the file would drop the block {' '.join(block.header)}", place, _KEEP_IT)

    def _take_resource(self, file: OldFile, block: ReadBlock, remembered: Remembered, place: Place) -> None:
        address = ".".join(block.labels)
        old = resource_in(block, remembered, is_generated=file.is_generated)
        is_hook = file.is_generated and "local.release_" in str(block.attributes.get("count"))
        if ("count" in block.attributes and not is_hook) or "for_each" in block.attributes:
            problem = f"only its state can tell the instances of {address} apart"
        elif not old or not (file.is_generated or _needs_only_variables(old.identity)):
            problem = f"there is no telling which object {address} is"
        else:
            self._resources.append(old)
            return
        message = f"{problem}, and overwriting the file would destroy it"
        self._unidentified[address] = Finding(rules.UNSAFE_REGENERATION, message, at=place, advice=_TAKE_OVER)

    def _format_2_holder(self, file: OldFile, block: ReadBlock, source: str) -> OldResource | None:
        """There, a `removed` block follows the resource that took its object over."""
        is_ours = type_named(Former(source, "").block_type) and dig(block.values(), "lifecycle", 0, "destroy") is False
        if not (is_ours and file.is_generated and self._resources and block.comments):
            return None
        last = self._resources[-1]
        is_other_version = Former(source, "").block_type == last.block_type
        return last._replace(api_version=f"{last.identity.group}/earlier".lstrip("/")) if is_other_version else last

    def _take_companion(self, block: ReadBlock, remembered: Remembered) -> bool:
        """Whether it is one of the blocks that are written beside the resources of objects."""
        address, attributes = ".".join(block.labels), block.attributes
        if "release" in remembered:
            self._releases[remembered["release"]] = remembered
        elif block.type == "locals":
            return attributes.keys() <= {f"release_{name}" for name in self._releases}
        elif block.header[:2] == ("resource", TRIGGER_TYPE):
            self._triggers[address] = attributes.get("input")
            is_marker = any(address == f"{TRIGGER_TYPE}.release_{name}_first" for name in self._releases)
            return is_marker or (bool(block.comments) and attributes.keys() == {"input"})
        elif block.type == "resource" and len(block.labels) == 2 and block.labels[0] in PATCH_TYPES:
            self._patch_addresses.append(address)
            return str(attributes.get("field_manager")).startswith("manifest2hcl/")
        elif block.type == "variable":
            self._variable_defaults[address] = attributes.get("default")
            is_used = any(f"var.{address}" in text for text in self._texts)
            return is_used and not block.blocks and attributes.keys() <= _VARIABLE_ARGUMENTS
        elif block.header[:2] == ("data", LOOKUP_TYPE):
            return "metadata.name=" in str(attributes.get("field_selector"))
        return "release" in remembered or block.header[:2] == ("data", READ_TYPE)

    def _with_history(self) -> list[OldResource]:
        """The declared resources, and then the objects that have left."""
        ends = grouped(self._ends, lambda end: _key(end.holder))
        resources = []
        for old in self._resources:
            released = self._formers(ends.pop(_key(old), []))
            moved = [Former(address, old.api_version) for address in self._chain_to(old.address)[:-1]]
            trigger = f"{TRIGGER_TYPE}.{old.address.partition('.')[2]}"
            has_import = self._imports.pop(old.address, None) is not None
            if trigger in self._triggers:
                old = old._replace(trigger=self._triggers[trigger], trigger_addresses=tuple(self._chain_to(trigger)))
            resources.append(old._replace(formers=(*released, *moved), has_import=has_import))
        return resources + [own[-1].holder._replace(formers=self._formers(own)) for own in ends.values()]

    def _formers(self, ends: Sequence[_End]) -> tuple[Former, ...]:
        return tuple(Former(item, end.holder.api_version) for end in ends for item in self._chain_to(end.address))

    def _chain_to(self, address: str) -> list[str]:
        """The addresses that moves lead from, oldest first, and then this one. Each move is given once."""
        found = [address]
        for target in found:
            found += [source for source, _ in self._moves.pop(target, ())]
        return found[::-1]

    def _check_foreign_history(self) -> None:
        """A move or an import for a resource of some other file would be lost."""
        for target, sources in self._moves.items():
            block_type = Former(target, "").block_type
            is_elsewhere = ("resource", *without_keys(target).split(".")) in self._declared or "module." in target
            if is_elsewhere or not type_named(block_type):
                self._stop(f"overwriting the file would drop the move to {target}", sources[0][1], _KEEP_IT)
        for target, place in self._imports.items():
            self._stop(f"overwriting the file would drop the import to {target}", place, _KEEP_IT)

    def _stop(self, message: str, place: Place, advice: str) -> None:
        self._problems.append(Finding(rules.UNSAFE_REGENERATION, message, at=place, advice=advice))


def _key(old: OldResource) -> tuple[Any, ...]:
    return old.identity, old.cluster, old.remembered.get("run")


def _address(block: ReadBlock, key: str) -> str:
    value = block.attributes.get(key)
    return str(value.code or "") if type(value) is Expression else ""


def _holder(remembered: Remembered, block: ReadBlock) -> OldResource | None:
    """The object that the comment above a `removed` or `moved` block names."""
    if "object" not in remembered:
        return None
    api_version, kind, namespace, name = remembered["object"]
    identity = Identity(group_of(api_version), kind, read_template(namespace), read_template(name))
    is_released = dig(block.values(), "lifecycle", 0, "destroy") is False
    cluster = remembered.get("cluster", "")
    words = list(map(read_template, remembered.get("owners", ())))
    owners = [dict(zip(OWNER_KEYS, words[start : start + 3], strict=True)) for start in range(0, len(words), 3)]
    body = {"metadata": {"ownerReferences": owners}} if owners else {}
    return OldResource(
        identity, api_version, body=body, cluster=cluster, remembered=remembered, is_released=is_released
    )


def resource_in(block: ReadBlock, remembered: Remembered, *, is_generated: bool) -> OldResource | None:
    resource_type = type_named(block.labels[0]) if block.type == "resource" and block.labels else None
    body = resource_type.read_block(block) if resource_type else None
    api_version, kind, name = dig(body, "apiVersion"), dig(body, "kind"), dig(body, "metadata", "name")
    namespace = dig(body, "metadata", "namespace") or ""
    is_whole = type(api_version) is type(kind) is str and isinstance(name, str) and isinstance(namespace, str)
    if not (body and is_whole and name):
        return None
    identity = Identity(group_of(api_version), kind, namespace, name)
    cluster = _address(block, "provider").partition(".")[2]
    address, block_type = ".".join(block.labels), block.labels[0]
    return OldResource(
        identity, api_version, address, block_type, body, block.values(), cluster, remembered, is_generated
    )


def _needs_only_variables(identity: Identity) -> bool:
    parts = [part for part in identity if type(part) is Expression]
    return all(part.references and all(name.startswith("var.") for name in part.references) for part in parts)
