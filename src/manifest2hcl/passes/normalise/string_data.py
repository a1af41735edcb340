"""Fold a Secret's stringData into data, as the server would."""

import binascii
from collections.abc import Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import REMOVE, Finding, Set
from manifest2hcl.core.model import Expression
from manifest2hcl.hcl.strings import quoted


def fold_string_data(bundle: Bundle) -> Iterator[Finding]:
    for secret in bundle:
        plain = secret.mapping("stringData") if secret.group_kind == "Secret" else {}
        if not plain:
            continue
        finding = Finding(rules.STRING_DATA, "stringData is not sent back", secret, ("stringData",))
        if all(isinstance(value, str) for value in plain.values()) and isinstance(secret.get("data"), dict | None):
            data = secret.mapping("data") | {key: _encoded(value) for key, value in plain.items()}
            yield finding._replace(edit=REMOVE)
            # The second half of the same change, which needs no report of its own.
            yield Finding(rules.STRING_DATA, "", secret, ("data",), Set(data, after="stringData"))
        else:
            yield finding


def _encoded(text: str) -> str:
    if type(text) is Expression:
        return Expression.of(f"base64encode({quoted(text)})")
    return binascii.b2a_base64(text.encode(), newline=False).decode()
