"""The values of Secrets: stringData is folded into data, as the server would."""

from collections.abc import Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.computed_fields import may_be_computed
from manifest2hcl.core.findings import REMOVE, Finding, Set
from manifest2hcl.hcl.calls import base64_of


def fold_string_data(bundle: Bundle) -> Iterator[Finding]:
    for secret in bundle:
        plain = secret.mapping("stringData") if secret.is_secret else {}
        if not plain:
            continue
        finding = Finding(rules.STRING_DATA, "stringData is not sent back", secret, ("stringData",))
        if may_be_computed(secret, ("stringData",)):
            # It applies and plans clean as it is, and base64encode would fail on a value that is null.
            yield finding._replace(harmless=True, advice="A later change to it fails to apply. Move it to data.")
        elif all(isinstance(value, str) for value in plain.values()) and isinstance(secret.get("data"), dict | None):
            data = secret.mapping("data") | {key: base64_of(value) for key, value in plain.items()}
            yield finding._replace(edit=REMOVE, also=((("data",), Set(data, after="stringData")),))
        else:
            yield finding


def note_exported_secrets(bundle: Bundle) -> Iterator[Finding]:
    for secret in bundle:
        if secret.is_export and secret.is_secret and str in map(type, secret.mapping("data").values()):
            yield Finding(rules.EXPORTED_SECRET, "the output holds this Secret's live values", secret)
