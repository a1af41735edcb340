"""Spell a resource quantity the way that the API server sends it back."""

import re
from functools import lru_cache
from typing import Any

_BINARY = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]
_DECIMAL = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_SUFFIXES = {power: suffix for suffix, power in _DECIMAL.items()}
_NANO = 10**9
_SYNTAX = r"([+-]?)(\d{0,99})(?:\.(\d{0,99}))?([KMGTPE]i|[eE][+-]?\d{1,2}|[numkMGTPE]?)"


@lru_cache(maxsize=4096)
def canonical(text: str, *, milli: bool = False) -> str | None:
    """None if `text` is no quantity. With `milli`, round up to thousandths as resource lists do."""
    text = text.strip()
    parts = re.fullmatch(_SYNTAX, text, re.ASCII)
    if not parts or not (parts[2] or parts[3]):
        return None
    sign, whole, fraction, suffix = parts.groups("")
    binary = suffix.endswith("i")
    power = 0 if binary else _DECIMAL[suffix] if suffix in _DECIMAL else int(suffix[1:])
    digits, scale = (whole.lstrip("0") or "0") + fraction, power - len(fraction)

    scaled: int = int(digits) * 1024 ** (_BINARY.index(suffix) if binary else 0) * 10 ** max(scale + 9, 0)
    nanos = -(-scaled // 10 ** max(-scale - 9, 0))
    if binary:
        nanos = min(nanos, (2**63 - 1) * _NANO)
    rounded = -(-nanos // 10**6) * 10**6 if milli else nanos
    if _kept_as_written(digits, scale, suffix) and not (milli and scale < -3):
        return text
    if not rounded:
        return "0"
    sign = sign.strip("+")
    if binary and rounded >= 1024 * _NANO and rounded % _NANO == 0:
        count, steps = _divide_out(rounded // _NANO, 1024)
        return f"{sign}{count}{_BINARY[steps]}"
    count, steps = _divide_out(rounded, 1000)
    power = 3 * steps - 9
    if binary or suffix in _DECIMAL:
        return f"{sign}{count}{_SUFFIXES[power]}" if power in _SUFFIXES else None
    return f"{sign}{count}e{power}" if power else f"{sign}{count}"


def amount(quantity: Any) -> float | None:
    """Near enough to compare two of them. None if it is no quantity."""
    parts = re.fullmatch(_SYNTAX, str(quantity).strip(), re.ASCII) if type(quantity) in (str, int, float) else None
    if not parts or not (parts[2] or parts[3]):
        return None
    sign, whole, fraction, suffix = parts.groups("")
    if suffix.endswith("i"):
        return float(f"{sign}{whole}.{fraction}") * (1 << 10 * _BINARY.index(suffix))
    return float(f"{sign}{whole}.{fraction}e{_DECIMAL.get(suffix, suffix[1:])}")


def _kept_as_written(digits: str, scale: int, suffix: str) -> bool:
    """apimachinery's parser keeps the text of what passes its quick test for being canonical, such as 1.234G."""
    if suffix.endswith("i"):
        return scale == 0 and len(digits) <= 14 - 3 * _BINARY.index(suffix) and int(digits) % 8 != 0
    return len(digits) <= 18 and scale >= -9 and scale % 3 == 0 and not digits.endswith("000") and digits[0] != "0"


def _divide_out(count: int, base: int) -> tuple[int, int]:
    steps = 0
    while count % base == 0:
        count, steps = count // base, steps + 1
    return count, steps
