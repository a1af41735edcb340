"""Which characters can stand in an output as they are."""

import re

# Controls, odd spaces, marks that steer the direction of text, and private use. str.isprintable would also refuse
# whatever is newer than its own Python, so that the output would differ between machines.
_INVISIBLE = (
    "[\0-\x1f\x7f-\xa0\xad\u061c\u1680\u180e\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000\ud800-\uf8ff\ufdd0-\ufdef"
    "\ufeff\ufff0-\ufffb\ufffe\uffff\U000e0000-\U000e00ff\U000f0000-\U0010ffff]"
)


def is_visible(text: str) -> bool:
    return text.isprintable() or not (text.isascii() or re.search(_INVISIBLE, text))
