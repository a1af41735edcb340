"""`sync NAME` writes only some files of a module, which must still go together with the others."""

from collections.abc import Collection, Sequence

from manifest2hcl.sources.write import Change, unsafe
from manifest2hcl.terraform.recall.old_files import addresses_declared, addresses_named


def check_partial(changes: Sequence[Change], held_back: Collection[str]) -> None:
    """No address that comes or goes on one side may be named on the other."""
    written = [change for change in changes if change.path not in held_back]
    held = [change for change in changes if change.path in held_back]
    (before, after), (held_before, held_after) = _addresses(written), _addresses(held)
    # What is held back stays as it is, but a move that it would get must not come too late.
    concerned = (before ^ after) & addresses_named([change.old for change in held])
    concerned |= (before - after) & addresses_named([change.new for change in held])
    texts = [text for change in written for text in (change.old, change.new)]
    concerned |= (held_before ^ held_after) & addresses_named(texts)
    if concerned:
        message = f"{min(concerned).decode()} comes or goes, and concerns a conversion that is not named"
        raise unsafe(written[0].path, message, "Name that conversion too, or run sync without names.")


def _addresses(changes: Sequence[Change]) -> tuple[set[bytes], set[bytes]]:
    """Before and after."""
    return addresses_declared([item.old for item in changes]), addresses_declared([item.new for item in changes])
