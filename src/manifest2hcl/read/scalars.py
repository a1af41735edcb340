"""What a YAML scalar means to kubectl, which reads YAML 1.1 with go-yaml v2 and passes it through JSON."""

import base64
import math
import re
from functools import lru_cache
from typing import Any

WORDS: dict[str, bool | None] = {
    **dict.fromkeys(["y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"], True),
    **dict.fromkeys(["n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"], False),
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
}
NUMBER_STARTS = frozenset("0123456789+-.")
STANDARD_TAG = "tag:yaml.org,2002:"
_NOT_FINITE = {
    ".nan",
    ".NaN",
    ".NAN",
    *(sign + word for sign in ("", "+", "-") for word in (".inf", ".Inf", ".INF")),
}
_INTEGER = r"[-+]?(?:0[xX][0-9a-fA-F]+|0[oO]?[0-7]+|0[bB][01]+|[1-9][0-9]*|0)|0b[-+][01]+"
DECIMAL = r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?"
# Most text that starts like a number, such as 512Mi, is told from one without compiling a pattern.
_NUMBER_CHARACTERS = frozenset("0123456789+-._abcdefABCDEFxXoO")
_DOT_FLOAT = r"\.[0-9]+(?:_[0-9]+)*(?:[eE][-+]?[0-9]+(?:_[0-9]+)*)?"
_TAG_TYPES: dict[str, tuple[type, ...]] = {"bool": (bool,), "int": (int,), "float": (int, float), "null": (type(None),)}


# The same ports, counts and quantities come up again and again.
@lru_cache(maxsize=1024)
def plain(text: str) -> Any:
    """The value of a scalar without quotes. Raises ValueError where kubectl fails."""
    value = _typed(text)
    return json_number(value) if type(value) in (int, float) else value


def tagged(tag: str, text: str) -> Any:
    name = tag.removeprefix(STANDARD_TAG) if tag.startswith(STANDARD_TAG) else None
    if name == "binary":
        try:
            return base64.b64decode("".join(text.splitlines()), validate=True).decode()
        except ValueError:
            raise ValueError("this !!binary value is not UTF-8 text in base64") from None
    if name not in _TAG_TYPES:
        return text
    if type(_typed(text)) not in _TAG_TYPES[name]:
        raise ValueError(f"this value is not a !!{name}")
    return plain(text)


@lru_cache(maxsize=1024)
def key(text: str) -> str:
    """The key that a scalar without quotes becomes."""
    value = _typed(text)
    if value is None:
        raise ValueError("a key cannot be null; put it in quotes")
    if isinstance(value, bool):
        return str(value).lower()
    return _float_key(value) if isinstance(value, float) else str(value)


def json_number(number: float) -> int | float:
    """JSON has one type of number: whole ones come back as int64 if they fit, and all others as float64."""
    if isinstance(number, int):
        return number if -(2**63) <= number < 2**63 else float(number)
    if not math.isfinite(number):
        raise ValueError("Kubernetes has no infinity or NaN; put the value in quotes")
    if not number.is_integer() or abs(number) >= 2**63:
        return number
    digits, _, exponent = repr(number).partition("e")
    whole, _, fraction = digits.partition(".")
    return int(whole + fraction.ljust(int(exponent), "0")) if exponent else int(number)


@lru_cache(maxsize=1024)
def is_portable(text: str, value: Any) -> bool:
    """Whether Terraform's yamldecode also reads `text`, which starts like a number, as `value`."""
    if isinstance(value, str):
        if text[4:5] == "-" and re.match(r"\d{4}-\d\d?-\d\d?(?:$|[Tt ]\d)", text):
            return bool(re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", text))
        return not _is_yaml_1_2_number(text)
    if text.lstrip("+-").startswith("0") and re.fullmatch(r"[-+]?0[0-7]+", text):
        return bool(abs(value) < 8)
    return _is_yaml_1_2_number(text)


def _is_yaml_1_2_number(text: str) -> bool:
    if not _NUMBER_CHARACTERS.issuperset(text):
        return False
    if text.startswith(("0x", "0o")):
        return bool(re.fullmatch(r"0x[0-9a-fA-F]+|0o[0-7]+", text))
    return text.isdigit() or bool(re.fullmatch(DECIMAL, text))


def _typed(text: str) -> Any:
    if text in WORDS:
        return WORDS[text]
    if text[0] not in NUMBER_STARTS:
        return text
    if text in _NOT_FINITE:
        return float(text.replace(".", ""))
    if not _NUMBER_CHARACTERS.issuperset(text):
        return text
    if text.isdigit() and text[0] != "0" and len(text) < 19:
        return int(text)
    if text[0] == "." and not re.fullmatch(_DOT_FLOAT, text):
        return text
    digits = text.replace("_", "")
    if len(digits) < 1000 and "." not in digits and re.fullmatch(_INTEGER, digits):
        is_octal = digits.lstrip("+-").startswith("0") and digits.lstrip("+-").isdigit()
        whole = int(digits[2:], 2) if digits.startswith(("0b-", "0b+")) else int(digits, 8 if is_octal else 0)
        if -(2**63) <= whole < (2**63 if digits[0] == "+" else 2**64):
            return whole
    if re.fullmatch(DECIMAL, digits) and math.isfinite(number := float(digits)):
        return number
    return text


def _float_key(number: float) -> str:
    """The shortest spelling that identifies the nearest float32, in Go's %g form."""
    import ctypes

    single = ctypes.c_float(number).value
    if not math.isfinite(single):
        return {"inf": ".inf", "-inf": "-.inf"}.get(str(single), ".nan")
    spellings = (f"{single:.{places}e}" for places in range(9))
    shortest = next(text for text in spellings if ctypes.c_float(float(text)).value == single)
    return repr(float(shortest)).removesuffix(".0") if -4 <= int(shortest.partition("e")[2]) < 6 else shortest
