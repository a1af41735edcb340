"""Keep text, digits and bytes exact on their way through Terraform."""

import binascii
import re
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Set
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.text import is_nfc
from manifest2hcl.core.values import show_path
from manifest2hcl.kube.kinds import CRD
from manifest2hcl.kube.unusual_values import UnusualValue

# The largest float64 whose digits the provider can send as an int64.
_LARGEST_SENDABLE = 9223372036854775000


def check_type(manifest: Manifest, unusual: UnusualValue) -> Finding | None:
    path, value, shape, _ = unusual
    kind = shape.kind if shape else None
    mended: Any
    if kind in ("string", "bytes") and isinstance(value, int | float):
        converted = str(value).lower()
        # HCL has made 0.5 of 0.50 before the provider sees it, and that is what a working file means.
        mended = converted if manifest.document.syntax == "hcl" else manifest.spelling(path) or converted
        harmless = mended == converted and len(converted) <= 10
        problem = f"is text, but is written as {'a boolean' if isinstance(value, bool) else 'a number'}"
    elif kind in ("integer", "number") and isinstance(value, str) and re.fullmatch(r"0|-?[1-9][0-9]{0,17}", value):
        mended, harmless, problem = int(value), True, "is a number, but is written as text"
    elif kind == "boolean" and value in ("true", "false"):
        mended, harmless, problem = value == "true", True, "is a boolean, but is written as text"
    else:
        return None
    return Finding(rules.SCALAR_TYPE, f"{show_path(path)} {problem}", manifest, path, Set(mended), harmless=harmless)


def check_base64(manifest: Manifest, unusual: UnusualValue) -> Finding | None:
    path, value, shape, _ = unusual
    if not shape or shape.kind != "bytes":
        return None
    try:
        raw = binascii.a2b_base64(value.replace("\r", "").replace("\n", ""), strict_mode=True)
    except ValueError:
        advice = "Encode it with base64, or in a Secret move it to stringData."
        return Finding(rules.WRONG_TYPE, f"{show_path(path)} is not base64", manifest, path, advice=advice)
    wanted = binascii.b2a_base64(raw, newline=False).decode()
    if wanted == value:
        return None
    return Finding(rules.BASE64_FORM, f"{show_path(path)} is not canonical base64", manifest, path, Set(wanted))


def check_precision(manifest: Manifest, unusual: UnusualValue) -> Finding | None:
    path, value, shape, _ = unusual
    if not isinstance(value, int | float) or abs(value) <= 2**53 or not shape:
        return None
    if shape.kind != "number" or shape.schema is not None:
        if isinstance(value, int):
            return None
        message = f"{show_path(path)} is a whole number beyond 64 bits, which the provider cannot send"
        return Finding(rules.WRONG_TYPE, message, manifest, path, advice="Use a smaller number, or text.")
    from decimal import Decimal

    # The bounds in a CRD's schema are the built-in floats.
    wanted = max(-_LARGEST_SENDABLE, min(int(Decimal(repr(float(value)))), _LARGEST_SENDABLE))
    if wanted == value and isinstance(value, int):
        return None
    message = f"{show_path(path)} is {value}; the nearest number that the provider can apply is {wanted}"
    return Finding(rules.INEXACT_NUMBER, message, manifest, path, Set(wanted))


def check_unicode(manifest: Manifest, unusual: UnusualValue) -> Finding | None:
    if not isinstance(unusual.value, str) or unusual.value.isascii() or unusual.path[0] == "stringData":
        return None
    if is_nfc(unusual.value):
        return None
    message = (
        f"{show_path(unusual.path)} is not in Unicode NFC: Terraform will merge letters with their combining accents"
    )
    is_description = manifest.group_kind == CRD and unusual.path[-1] == "description"
    return Finding(rules.UNICODE_FORM, message, manifest, unusual.path, is_loss=not is_description)
