"""Seeded generators of awkward text and values, for the property tests and the fuzzer."""

import unicodedata
from random import Random
from typing import Any

_FRAGMENTS = [
    *("a", "pear", "for", "null", "true", "y", "EOT", "EOT1", "<<-EOT", "<<", "---", "...", "0", "1e3", "0644", "5m"),
    *("$", "$$", "%", "%%", "{", "}", "${", "%{", "$${", "%%{", "${a}", "%{if a}", "~", "\\", "\\n", '"', "'", "`"),
    *("#", "//", "/*", "*/", ":", ": ", " #", "- ", "-", "?", "&", "*", "!", "|", ">", "=", ",", "[", "]", "(", ")"),
    *(" ", " ", "  ", "\t", "\n", "\n", "\n", "\n", "\n\n", "\n  ", " \n", "@", "/", "_", "."),
    *("é", "ß", "日本", "한", "😀", "🇩🇪", "\u0301", "\u0e33", "\U0001f3fb", "\u1100", "\u0d4e", "\uff9e", "→"),
]
_UNPRINTABLE = ["\r", "\r\n", "\0", "\x1b", "\x7f", "\x85", "\xa0", "\u2028", "\u200d", "\ufeff", "\u202e", "\u3000"]
_NUMBER_PARTS = [
    *"0011789",
    "0x",
    "0o",
    "0b",
    "0X",
    "_",
    ".",
    "e",
    "E",
    "-",
    "+",
    "f",
    ":",
    "12345678901",
    "2001-01-02",
]
_WORDS = [
    "y",
    "N",
    "yes",
    "No",
    "oN",
    "off",
    "OFF",
    "True",
    "tRUE",
    "~",
    "null",
    "Null",
    "nULL",
    "=",
    "<<",
    "nan",
    "inf",
]
_NUMBERS = [0, -1, 420, 2**53 + 1, 2**63 - 1, -(2**63), 0.5, -1.25, 1e-7, 3.141592653589793, 1.5e300]


def text(random: Random) -> str:
    """In NFC, the only form that Terraform can hold."""
    alphabet = _FRAGMENTS + _UNPRINTABLE * (random.random() < 0.2)
    return unicodedata.normalize("NFC", "".join(random.choices(alphabet, k=random.randint(0, 9))))


def value(random: Random, depth: int = 4) -> Any:
    choice = random.random() if depth else 1
    if choice < 0.3:
        return mapping(random, depth - 1)
    if choice < 0.45:
        return [value(random, depth - 1) for _ in range(random.randint(0, 4))]
    return text(random) if random.random() < 0.8 else random.choice([*_NUMBERS, True, False])


def mapping(random: Random, depth: int = 4) -> dict[str, Any]:
    return {text(random): value(random, depth) for _ in range(random.randint(0, 5))}


def plain_scalar(random: Random) -> str:
    """Something that YAML takes without quotes, and that is or nearly is a number, boolean or null."""
    if random.random() < 0.1:
        return random.choice(_WORDS)
    scalar = "".join(random.choices(_NUMBER_PARTS, k=random.randint(1, 5)))
    return plain_scalar(random) if scalar == "-" or scalar.endswith(":") else scalar


def quantity(random: Random) -> str:
    whole = random.choice(["0", "1", "01", "5", "10", "1000", "1024", "1500", "2048", str(random.randrange(10**9))])
    fraction = random.choice(["", "", "", ".0", ".5", ".1", ".250", ".001", ".0001", ".1234567891"])
    suffix = random.choice(["", "", "n", "u", "m", "k", "M", "G", "Ki", "Mi", "Gi", "Ti", "e3", "E2", "e-3", "e-5"])
    return random.choice(["", "", "", "", "+", "-"]) + whole + fraction + suffix


def hcl_literal(random: Random) -> str:
    """The source of a quoted string or heredoc, as a person might type it."""
    common = ["a", " ", "  ", "$${", "%%{", "}", "$a", "%a", "#", "é", "\\\\", "\\n", '\\"', "\\u00e9", "\\t"]
    if random.random() < 0.4:
        return '"' + "".join(random.choices(common, k=random.randint(0, 6))) + '"'
    body = "".join(random.choices([*common, "\n", "\n  ", "\n    ", "\t", '"', "\n\n"], k=random.randint(0, 9)))
    heredoc = f"{random.choice(['<<', '<<-', '<<-'])}END\n{body}\n{random.choice(['', '  '])}END\n"
    return f"chomp({heredoc})" if random.random() < 0.3 else heredoc.removesuffix("\n")
