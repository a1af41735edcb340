"""Plain text: what can stand in an output as it is, and small ways to build it."""

import binascii
import re
import unicodedata
from collections.abc import Iterable, Sequence

# Controls, odd spaces, marks that steer the direction of text, and private use. str.isprintable would also refuse
# whatever is newer than its own Python, so that the output would differ between machines.
_INVISIBLE = (
    "[\0-\x1f\x7f-\xa0\xad\u061c\u1680\u180e\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000\ud800-\uf8ff\ufdd0-\ufdef"
    "\ufeff\ufff0-\ufffb\ufffe\uffff\U000e0000-\U000e00ff\U000f0000-\U0010ffff]"
)


def is_visible(text: str) -> bool:
    return text.isprintable() or not (text.isascii() or re.search(_INVISIBLE, text))


def text_in_base64(encoded: str) -> str | None:
    """None unless it is the base64 of UTF-8 text."""
    try:
        return binascii.a2b_base64(encoded, strict_mode=True).decode()
    except ValueError:
        return None


def is_nfc(text: str) -> bool:
    """Terraform holds only such text exactly."""
    return unicodedata.is_normalized("NFC", text)


def exact_text_in(encoded: str) -> str | None:
    """The text in some base64, if Terraform can hold it exactly."""
    text = text_in_base64(encoded)
    return text if text is not None and is_nfc(text) else None


def spliced(text: str, splices: Iterable[tuple[int, int, str]]) -> str:
    """Each is a start, an end and what to put between them. They are in order, and do not overlap."""
    pieces, position = [], 0
    for start, end, replacement in splices:
        pieces += [text[position:start], replacement]
        position = end
    return "".join([*pieces, text[position:]])


def first_few(names: Sequence[str], most: int) -> str:
    more = f" and {len(names) - most} more" if names[most:] else ""
    return ", ".join(names[:most]) + more


def unused_name(name: str, taken: set[str]) -> str:
    """Adds it to `taken`."""
    while name in taken:
        name += "_again"
    taken.add(name)
    return name
