"""Secrets as kubernetes_secret_v1, the one resource of this provider that keeps values out of plans."""

import binascii
import re
from collections.abc import Iterator
from typing import Any

from manifest2hcl import rules
from manifest2hcl.findings import Finding
from manifest2hcl.hcl.writer import Block
from manifest2hcl.model import Expression, Manifest, Path, show_path
from manifest2hcl.terraform.resources import MANIFEST, SECRET, Resource, Resources

_FIELDS = {"apiVersion": str, "kind": str, "metadata": dict, "type": str, "immutable": bool, "data": dict}
_METADATA = {"name": str, "namespace": str, "labels": dict, "annotations": dict}
_TOKEN_TYPE = "kubernetes.io/service-account-token"
_WAYS_ON = "Use --resource kubectl, or --secrets manifest, which prints the values in plans."


def check_typed_secrets(resources: Resources, adopt: bool) -> Iterator[Finding]:
    for resource in resources:
        if resource.type != SECRET:
            continue
        secret = resource.manifest
        if path := _inexpressible(secret):
            if secret.get("data") or secret.get("stringData"):
                message = f"{SECRET} cannot express {show_path(path)}"
                yield Finding(rules.INEXPRESSIBLE, message, secret, path, advice=_WAYS_ON)
            else:
                resource.type = MANIFEST
        elif adopt and secret.get("immutable") and _split(secret)[1]:
            message = f"{SECRET} would replace an immutable Secret with binary values, not adopt it"
            yield Finding(rules.INEXPRESSIBLE, message, secret, ("immutable",), advice=_WAYS_ON)


def secret_body(resource: Resource) -> list[dict[str, Any] | Block]:
    secret = resource.manifest
    settings: dict[str, Any] = {key: secret.body[key] for key in ("type", "immutable") if key in secret.body}
    if secret.get("type") == _TOKEN_TYPE:
        settings["wait_for_service_account_token"] = False  # kubectl does not wait either.
    text, binary = _split(secret)
    metadata = {key: secret.metadata[key] for key in _METADATA if key in secret.metadata}
    return [
        Block("metadata", (), [metadata]),
        settings,
        {"data": text} if text else {},
        {"binary_data": binary} if binary else {},
    ]


def _inexpressible(secret: Manifest) -> Path | None:
    for holder, known in (((), _FIELDS), (("metadata",), _METADATA)):
        for key, value in secret.mapping(*holder).items():
            if key not in known or not isinstance(value, known[key] | Expression):
                return (*holder, key)
    return None


def _split(secret: Manifest) -> tuple[dict[str, Any], Any]:
    """The values that are exact as plain text, and the rest in base64."""
    encoded = secret.get("data") or {}
    # The provider compares all of `data` with the cluster, where the token controller adds keys.
    if not isinstance(encoded, dict) or secret.get("type") == _TOKEN_TYPE:
        return {}, encoded
    text = {key: plain for key, value in encoded.items() if (plain := _plain(value)) is not None}
    return text, {key: value for key, value in encoded.items() if key not in text}


def _plain(value: Any) -> str | None:
    if type(value) is Expression:
        call = re.fullmatch(r"base64encode\(([^()]*)\)", value.code or "")
        return Expression.of(call[1]) if call else None
    import unicodedata

    try:
        text = binascii.a2b_base64(value, strict_mode=True).decode()
    except (ValueError, TypeError):
        return None
    return text if unicodedata.is_normalized("NFC", text) and "".join(text.split()).isprintable() else None
