"""`sync NAME` writes only some files of a module, which must still go together with the others."""

import re
from collections.abc import Collection, Sequence

from manifest2hcl.sources.write import Change, unsafe

_DECLARATION = rb'(?m)^(?:resource "(\w+)" "([\w-]+)"|(var)iable "([\w-]+)")'
_ADDRESS = rb"\b\w+\.[\w-]+"


def check_partial(changes: Sequence[Change], held_back: Collection[str]) -> None:
    """No address that comes or goes on one side may be named on the other."""
    sides = [[change for change in changes if (change.path in held_back) is is_held] for is_held in (False, True)]
    for changing, other in (sides, sides[::-1]):
        before, after = (_declared([getattr(change, when) for change in changing]) for when in ("old", "new"))
        # What is held back stays as it is, so only its present text counts.
        texts = [
            text for change in other for text in ((change.old,) if other is sides[1] else (change.old, change.new))
        ]
        named = {address for text in texts for address in re.findall(_ADDRESS, text or b"")} | _declared(texts)
        if shared := sorted((before ^ after) & named):
            message = f"{shared[0].decode()} comes or goes, and concerns a conversion that is not named"
            raise unsafe(changing[0].path, message, "Name that conversion too, or run sync without names.")


def _declared(texts: Sequence[bytes | None]) -> set[bytes]:
    return {b".".join(filter(None, found)) for text in texts for found in re.findall(_DECLARATION, text or b"")}
