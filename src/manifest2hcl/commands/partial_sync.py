"""`sync NAME` writes only some files of a module, which must still go together with the others."""

from collections.abc import Collection, Sequence

from manifest2hcl.sources.write import Change, unsafe
from manifest2hcl.terraform.recall.old_files import addresses_declared, addresses_named


def check_partial(changes: Sequence[Change], held_back: Collection[str]) -> None:
    """No address that comes or goes on one side may be named on the other."""
    written = [change for change in changes if change.path not in held_back]
    held = [change for change in changes if change.path in held_back]
    # What is held back stays as it is, so only its present text counts.
    _check(written, [change.old for change in held])
    _check(held, [text for change in written for text in (change.old, change.new)])


def _check(changing: Sequence[Change], others: Sequence[bytes | None]) -> None:
    before = addresses_declared([change.old for change in changing])
    after = addresses_declared([change.new for change in changing])
    if shared := sorted((before ^ after) & addresses_named(others)):
        message = f"{shared[0].decode()} comes or goes, and concerns a conversion that is not named"
        raise unsafe(changing[0].path, message, "Name that conversion too, or run sync without names.")
