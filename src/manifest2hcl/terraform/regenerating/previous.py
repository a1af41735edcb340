"""Account for every block of the output that is being replaced."""

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Identity, Source, group_of
from manifest2hcl.core.values import dig
from manifest2hcl.hcl.reader import read_blocks
from manifest2hcl.hcl.syntax import HclError, ReadBlock
from manifest2hcl.terraform.blocks import TRIGGER_TYPE
from manifest2hcl.terraform.owner_lookups import LOOKUP_TYPE
from manifest2hcl.terraform.patches import PATCH_TYPES
from manifest2hcl.terraform.resources import OldResource
from manifest2hcl.terraform.types import type_named

_KEEP_IT = "Move that block to another file of the module, or write with --force to drop it."
_TAKE_OVER = f"If it holds objects of the input, take them over with --state. Otherwise: {_KEEP_IT}"


class OldFile:
    def __init__(self, source: Source, is_generated: bool) -> None:
        self.source = source
        self.is_generated = is_generated
        self._read: tuple[list[ReadBlock], HclError | None] | None = None

    def read(self) -> tuple[list[ReadBlock], HclError | None]:
        """Its blocks, as far as the first error."""
        self._read = self._read or _blocks_and_error(self.source)
        return self._read


def _blocks_and_error(source: Source) -> tuple[list[ReadBlock], HclError | None]:
    blocks: list[ReadBlock] = []
    # Bare maps declare nothing.
    if source.text.startswith("{\n") and not source.name.endswith(".json"):
        return blocks, None
    try:
        for block in read_blocks(source.text):
            blocks.append(block)
    except HclError as error:
        return blocks, error
    return blocks, None


class Previous:
    def __init__(self, files: list[OldFile]) -> None:
        self.resources: list[OldResource] = []
        # Each old address with the next, and where the block is.
        self.moves: dict[str, tuple[str, Place]] = {}
        self.patch_addresses: list[str] = []
        self.triggers: set[str] = set()
        # By address, blocks of resources whose objects cannot be told. Only a state can account for them.
        self.unidentified: dict[str, Finding] = {}
        self.problems: list[Finding] = []
        for file in files:
            self._read(file)
        self._check_moves()

    def _read(self, file: OldFile) -> None:
        blocks, error = file.read()
        last: OldResource | None = None
        for block in blocks:
            last = self._take(file, block, last)
        if error:
            message = f"the old output cannot be read, so its resources could be lost: {error}"
            advice = "Mend or restore the file, or write with --force."
            place = Place(file.source, error.offset)
            self.problems.append(Finding(rules.UNSAFE_REGENERATION, message, at=place, advice=advice))

    def _take(self, file: OldFile, block: ReadBlock, last: OldResource | None) -> OldResource | None:
        """Gives the resource that the blocks which follow belong to."""
        place = Place(file.source, block.span.start, len(block.type))
        address = ".".join(block.labels)
        if block.type == "resource" and len(block.labels) == 2 and type_named(block.labels[0]):
            return self._take_resource(file, block, place)
        if block.type == "moved" and all(type(block.attributes.get(key)) is Expression for key in ("from", "to")):
            self.moves[block.attributes["from"].code] = block.attributes["to"].code, place
        elif block.type == "import" and last and block.attributes.get("to") == Expression.of(last.address):
            last.has_import = True
        elif not file.is_generated or not _is_ours(block):
            message = f"overwriting the file would drop the block {' '.join(block.header)}"
            self.problems.append(Finding(rules.UNSAFE_REGENERATION, message, at=place, advice=_KEEP_IT))
        elif block.type == "removed" and last and type(block.attributes.get("from")) is Expression:
            last.handed_over_from += (block.attributes["from"].code,)
        elif block.header[:2] == ("resource", TRIGGER_TYPE):
            self.triggers.add(address)
        elif block.type == "resource":
            self.patch_addresses.append(address)
        return last

    def _take_resource(self, file: OldFile, block: ReadBlock, place: Place) -> OldResource | None:
        address = ".".join(block.labels)
        old = old_resource(file.source.name, address, block)
        if "count" in block.attributes or "for_each" in block.attributes:
            problem = f"only its state can tell the instances of {address} apart"
        elif not old or not (file.is_generated or _needs_only_variables(old.identity)):
            problem = f"there is no telling which object {address} is"
        else:
            self.resources.append(old)
            return old
        message = f"{problem}, and overwriting the file would destroy it"
        self.unidentified[address] = Finding(rules.UNSAFE_REGENERATION, message, at=place, advice=_TAKE_OVER)
        return None

    def _check_moves(self) -> None:
        """A move to a resource of some other file would be lost."""
        known = {old.address for old in self.resources} | self.triggers | self.moves.keys()
        known.update(address for old in self.resources for address in old.handed_over_from)
        for target, place in self.moves.values():
            if target not in known:
                message = f"overwriting the file would drop the move to {target}"
                self.problems.append(Finding(rules.UNSAFE_REGENERATION, message, at=place, advice=_KEEP_IT))


def old_resource(file: str, address: str, block: ReadBlock) -> OldResource | None:
    resource_type = type_named(block.labels[0])
    body = resource_type.read_block(block) if resource_type else None
    api_version, kind, name = dig(body, "apiVersion"), dig(body, "kind"), dig(body, "metadata", "name")
    namespace = dig(body, "metadata", "namespace") or ""
    is_whole = type(api_version) is type(kind) is str and isinstance(name, str) and isinstance(namespace, str)
    if not (resource_type and body and is_whole and name):
        return None
    return OldResource(
        file, address, block, resource_type, body, Identity(group_of(api_version), kind, namespace, name)
    )


def _needs_only_variables(identity: Identity) -> bool:
    parts = [part for part in identity if type(part) is Expression]
    return all(part.references and all(name.startswith("var.") for name in part.references) for part in parts)


def _is_ours(block: ReadBlock) -> bool:
    """Whether we write such blocks beside the resources of objects."""
    if block.header[:2] == ("resource", TRIGGER_TYPE):
        return bool(block.comments) and block.attributes.keys() == {"input"}
    if block.type == "resource":
        has_our_manager = str(block.attributes.get("field_manager")).startswith("manifest2hcl/")
        return has_our_manager and len(block.labels) == 2 and block.labels[0] in PATCH_TYPES
    return block.type in ("variable", "removed") or block.header[:2] == ("data", LOOKUP_TYPE)
