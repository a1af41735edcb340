"""Tell which certificates belong together."""

import binascii
import re
from contextlib import suppress

# "-----BEGIN" in base64.
PEM_START = "LS0tLS1CRUdJT"
_CERTIFICATE = r"-----BEGIN CERTIFICATE-----([A-Za-z0-9+/=\s]+)-----END"
# In DER: the extension subjectKeyIdentifier, which a CA has, or authorityKeyIdentifier, which repeats that of the CA.
_KEY_ID = rb"(?s)\x06\x03\x55\x1d(?:\x0e\x04.\x04|\x23\x04.\x30.\x80).(.{20})"


def key_ids_in(pem: str) -> set[str]:
    """A CA has one in common with each certificate that it signs."""
    found: set[str] = set()
    for encoded in re.findall(_CERTIFICATE, pem):
        with suppress(ValueError):
            found.update(key_id.hex() for key_id in re.findall(_KEY_ID, binascii.a2b_base64(encoded)))
    return found
