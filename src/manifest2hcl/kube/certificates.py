"""Tell which certificates belong together."""

import binascii
import re
from contextlib import suppress

# "-----BEGIN" in base64.
PEM_START = "LS0tLS1CRUdJT"
_CERTIFICATE = r"-----BEGIN CERTIFICATE-----([A-Za-z0-9+/=\s]+)-----END"
_VERSION_TAG = 0xA0


def issuers_in(pem: str) -> set[str]:
    """A name for the CA of each certificate. A CA is its own issuer."""
    issuers = set()
    for encoded in re.findall(_CERTIFICATE, pem):
        with suppress(ValueError, IndexError):
            certificate = _elements(binascii.a2b_base64(encoded))[0][1]
            fields = [content for tag, content in _elements(_elements(certificate)[0][1]) if tag != _VERSION_TAG]
            # RFC 5280: the serial number and the algorithm come first.
            issuers.add(fields[2].hex())
    return issuers


def _elements(der: bytes) -> list[tuple[int, bytes]]:
    """Each tag, with its content."""
    elements = []
    while der:
        tag, length, start = der[0], der[1], 2
        if length > 127:
            start += length - 128
            length = int.from_bytes(der[2:start])
        elements.append((tag, der[start : start + length]))
        der = der[start + length :]
    return elements
