"""A short value that changes whenever some part of an object does, also through a variable."""

import binascii
import json
from typing import Any

from manifest2hcl.core.expressions import Expression, expressions_in
from manifest2hcl.hcl.calls import call

_LENGTH = 8


def digest_of(value: Any) -> str:
    """It must stay the same from release to release, or upgrading would replace objects."""
    text = json.dumps(value, sort_keys=True).encode()
    # It need only differ from the last one, and hashlib is slow to import.
    literal = f"{binascii.crc32(text):08x}"
    codes = dict.fromkeys(code for expression in expressions_in(value) for code in expression.codes)
    if not codes:
        return literal
    return call("substr", call("sha1", call("jsonencode", [literal, *map(Expression.of, codes)])), 0, _LENGTH)
