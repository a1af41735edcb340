"""What a built-in field allows: `@FORMAT`, a range `LOW..HIGH` or `LOW..`, or a choice `A|B`."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from manifest2hcl.kube import names


class Allowed:
    def __init__(self, accepts: Callable[[Any], object], wording: str, choices: tuple[str, ...] = ()) -> None:
        self.accepts = accepts
        # To follow "should be".
        self.wording = wording
        self.choices = choices


def _is_port_name(text: str) -> bool:
    return len(text) <= 15 and names.is_dns_label(text) and "--" not in text and not text.replace("-", "").isdigit()


def _is_port(value: int | str) -> bool:
    return _is_port_name(value) if isinstance(value, str) else 1 <= value <= 65535


def _is_count_or_share(value: int | str) -> bool:
    return value.endswith("%") and value[:-1].isdigit() if isinstance(value, str) else value >= 0


def _is_address(text: str) -> bool:
    """Only the plain mistakes. Servers differ on the finer points, such as leading zeros."""
    if ":" in text:
        return bool(re.fullmatch(r"[0-9a-fA-F:.]+", text))
    return bool(re.fullmatch(r"\d{1,3}(\.\d{1,3}){3}", text, re.ASCII)) and max(map(int, text.split("."))) < 256


def _is_block(text: str) -> bool:
    address, _, length = text.strip().partition("/")
    return _is_address(address) and length.isdecimal() and int(length[:9]) <= (128 if ":" in address else 32)


_DNS_RULES = "lower-case letters, digits and {}, with a letter or digit at each end"
_DNS_LABEL = "at most 63 " + _DNS_RULES.format("'-'")
_SUBDOMAIN = _DNS_RULES.format("'-' or '.'")
_PORT_NAME = "at most 15 lower-case letters, digits and '-', with a letter among them"
FORMATS = {
    "dns-label": Allowed(names.is_dns_label, _DNS_LABEL),
    "word": Allowed(lambda text: names.is_dns_label(text) and text[0].isalpha(), f"{_DNS_LABEL}, and a letter first"),
    "subdomain": Allowed(names.is_subdomain, _SUBDOMAIN),
    "host": Allowed(lambda text: names.is_subdomain(text.removeprefix("*.")), "a host name in lower case"),
    "port-name": Allowed(_is_port_name, _PORT_NAME),
    "port": Allowed(_is_port, f"a number from 1 to 65535, or a name of {_PORT_NAME}"),
    "count-or-share": Allowed(_is_count_or_share, "a whole number, or a percentage such as 25%"),
    "data-key": Allowed(names.is_data_key, "letters, digits, '-', '_' and '.'"),
    "label-key": Allowed(lambda text: not names.entry_problem("labels", text, None), "a valid key for a label"),
    "address": Allowed(_is_address, "an IP address"),
    "cidr": Allowed(_is_block, "a block of addresses, such as 10.0.0.0/8"),
}


@cache
def allowed_by(spelling: str) -> Allowed:
    if spelling.startswith("@"):
        return FORMATS[spelling[1:]]
    low, dots, high = spelling.partition("..")
    if dots and high:
        return Allowed(range(int(low), int(high) + 1).__contains__, f"from {low} to {high}")
    if dots:
        return Allowed(int(low).__le__, f"at least {low}")
    choices = tuple(spelling.split("|"))
    return Allowed(frozenset(choices).__contains__, f"one of: {', '.join(filter(None, choices))}", choices)
