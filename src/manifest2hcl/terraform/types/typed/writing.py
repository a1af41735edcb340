"""An object as the arguments and blocks of its typed resource."""

from functools import lru_cache
from typing import Any

from manifest2hcl.core.expressions import Expression, arguments_of
from manifest2hcl.core.text import exact_text_in
from manifest2hcl.core.values import Members, dig, grouped, without
from manifest2hcl.hcl.calls import call
from manifest2hcl.hcl.writer import Block, Body
from manifest2hcl.terraform.types.typed import unsupported
from manifest2hcl.terraform.types.typed.adjustments import ADJUSTMENTS
from manifest2hcl.terraform.types.typed.mapping import GROUP, Argument, BlockType
from manifest2hcl.terraform.types.typed.unsupported import Unsupported
from manifest2hcl.terraform.types.typed.written_defaults import ALWAYS_WRITTEN, value_of

_PYTHON_TYPES: dict[str, tuple[type, ...]] = {
    "s": (str,),
    "x": (str,),
    "n": (int,),
    "o": (int,),
    "b": (bool,),
    "p": (int, str),
    "l": (list,),
    "m": (dict,),
}
# The resource's type says these.
_HEADER = ("apiVersion", "kind")
_DEFAULTED = grouped(ALWAYS_WRITTEN, lambda field: field.partition(".")[0])
# Other structs are written as they are.
_INCOMPLETE = {*ADJUSTMENTS, *_DEFAULTED, *unsupported.SENT_UNASKED, "PersistentVolumeSpec"}


def completed(block: BlockType, members: Members) -> Members:
    """The fields of one struct as they are written. Its own structs are left as they are."""
    if adjust := ADJUSTMENTS.get(block.struct):
        members = adjust(members)
    defaults = {}
    for field in _DEFAULTED.get(block.struct, ()):
        key = field.partition(".")[2]
        if (
            key not in members
            and key in block.by_key
            and (value := value_of(ALWAYS_WRITTEN[field], members)) is not None
        ):
            defaults[key] = value
    members = members | defaults
    if GROUP in block.by_key:
        sources = {key: value for key, value in members.items() if key in block.by_key[GROUP].block.by_key}
        members = without(members, *sources) | {GROUP: sources}
    return members


class Writing:
    def __init__(self) -> None:
        self.needs_version_3 = False
        # Where the stored object would differ from kubectl's, but mean the same.
        self.differences: list[Unsupported] = []
        self._path: list[str | int] = []

    def resource_body(self, block: BlockType, members: Members) -> Body:
        """Raises Unsupported."""
        try:
            attributes, metadata, *blocks = self._body(block, members)
        except Unsupported as limit:
            raise Unsupported(limit.problem, *self._here(), *limit.path) from None
        return [metadata, attributes, *blocks]

    def _body(self, block: BlockType, members: Any) -> Body:
        if type(members) is not dict:
            raise Unsupported("needs a block, written out, for")
        if block.struct in _INCOMPLETE:
            self._note_stand_ins(block.struct, members)
            members = completed(block, members)
        attributes: dict[str, Any] = {}
        body: Body = [attributes]
        for argument, plain_type in _arguments(block, tuple(members)):
            value = members[argument.key]
            if type(value) is plain_type and value:
                attributes[argument.name] = value
                continue
            self._path.append(argument.key)
            if argument.form == "B":
                self._add_block(body, argument, value)
            elif argument.form == "L":
                self._add_blocks(body, argument, value)
            else:
                attributes[argument.name] = self._attribute(argument, value)
            self._path.pop()
        return body

    def _add_block(self, body: Body, argument: Argument, value: Any) -> None:
        inner = self._body(argument.block, value)
        is_empty = not any(inner)
        if is_empty and argument.field in unsupported.LOST_IF_EMPTY:
            self._differ("cannot hold an empty")
        elif not (is_empty and argument.field in unsupported.NOTHING_IF_EMPTY):
            body.append(Block(argument.name, (), inner))

    def _add_blocks(self, body: Body, argument: Argument, elements: Any) -> None:
        if type(elements) is not list:
            raise Unsupported("needs blocks, written out, for")
        if len(elements) > 1 and "1" in argument.flags:
            raise Unsupported("holds only one element of")
        block_type = argument.block
        for index, element in enumerate(elements):
            self._path.append(index)
            if element == {} and argument.field not in unsupported.EMPTY_ELEMENT_IS_SENT:
                raise Unsupported("cannot hold an empty")
            body.append(Block(argument.name, (), self._body(block_type, element)))
            self._path.pop()
        self._check_order(argument, elements)

    def _attribute(self, argument: Argument, value: Any) -> Any:
        self.needs_version_3 |= "+" in argument.flags
        if type(value) is not Expression:
            if not _is_accepted(argument, value):
                raise Unsupported("cannot hold the value of")
            self._check_order(argument, value)
        if argument.form == "o":
            return call("format", "0%o", value) if type(value) is Expression else f"0{value:o}"
        return _decoded(value) if argument.form == "x" else value

    def _check_order(self, argument: Argument, elements: Any) -> None:
        if "u" in argument.flags and len(elements) > 1 and not unsupported.is_in_set_order(elements, argument.field):
            self._differ("changes the order of")

    def _note_stand_ins(self, struct: str, members: Members) -> None:
        for path in unsupported.SENT_UNASKED.get(struct, ()):
            if dig(members, *path) is None:
                self._differ("stores the usual value in place of a missing", *path)

    def _differ(self, problem: str, *path: str) -> None:
        self.differences.append(Unsupported(problem, *self._here(), *path))

    def _here(self) -> list[str | int]:
        return [step for step in self._path if step != GROUP]


# Objects are much alike, so few sets of keys turn up.
@lru_cache(maxsize=4096)
def _arguments(block: BlockType, keys: tuple[str, ...]) -> list[tuple[Argument, type | None]]:
    """The arguments for these fields in order, each with the type of a value that can be written as it is."""
    is_root = "metadata" in block.by_key
    for key in keys:
        if key not in block.by_key and not (is_root and key in _HEADER):
            raise Unsupported("has no argument for", key)
    required = [key for key, argument in block.by_key.items() if "!" in argument.flags]
    for key in (*required, *unsupported.NEEDED.get(block.struct, ())):
        if key not in keys:
            raise Unsupported("cannot do without", key)
    return [(argument, _plain_type(argument)) for key, argument in block.by_key.items() if key in keys]


def _plain_type(argument: Argument) -> type | None:
    is_special = argument.field in unsupported.ACCEPTS or {*argument.flags} & {"u", "+"}
    return None if is_special or argument.form in "BLox" else _PYTHON_TYPES[argument.form][0]


def _is_accepted(argument: Argument, value: Any) -> bool:
    if type(value) not in _PYTHON_TYPES[argument.form]:
        return False
    if value == "" and "?" not in argument.flags:
        return argument.field in unsupported.EMPTY_TEXT_IS_SENT
    if value == 0 and argument.field in unsupported.ZERO_IS_UNSET:
        return False
    accepts = unsupported.ACCEPTS.get(argument.field)
    elements = value if argument.form == "l" else [value]
    return not accepts or all(type(element) is Expression or accepts(element) for element in elements)


def _decoded(encoded: str) -> str:
    """The provider takes bytes as the text that they spell."""
    if type(encoded) is Expression:
        [text] = arguments_of(encoded, "base64encode") or [call("base64decode", encoded)]
        return str(text) if type(text) is not Expression else text
    if (decoded := exact_text_in(encoded)) is None:
        raise Unsupported("holds only text, in Unicode NFC, in")
    return decoded
