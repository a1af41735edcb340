"""Secrets as kubernetes_secret_v1, the one resource of this provider that keeps values out of plans."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression, arguments_of
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.text import exact_text_in, is_visible, text_in_base64
from manifest2hcl.core.values import Path, dig, show_path, without
from manifest2hcl.hcl.calls import base64_of, one_line
from manifest2hcl.hcl.writer import Block, Call
from manifest2hcl.terraform.subject import Subject
from manifest2hcl.terraform.types.base import Declaration, Sharing
from manifest2hcl.terraform.types.typed.common import CommonDraft

_FIELDS = {"apiVersion": str, "kind": str, "metadata": dict, "type": str, "immutable": bool}
_FIELDS |= {"data": dict, "stringData": dict}
_METADATA = {"name": str, "namespace": str, "labels": dict, "annotations": dict}
_TOKEN_TYPE = "kubernetes.io/service-account-token"
SECRET = "kubernetes_secret_v1"


class SecretDraft(CommonDraft):
    block_type = SECRET

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.obstacles = [*self.obstacles, *_obstacles(subject)]

    def declare(self, sharing: Sharing) -> Declaration:
        return Declaration(partial(_body, self.subject))

    def path_in_block(self, path: Path) -> Path:
        if path[0] == "metadata":
            return ("metadata", 0, *path[1:])
        return (self._content_attribute(), *path[1:]) if path[0] == "data" else path

    def content_at(self, address: str) -> Expression:
        return Expression.of(f"merge({address}.{self._content_attribute()})")

    def _content_attribute(self) -> str:
        return "data" if self.members.get("immutable") else "binary_data"


def _obstacles(subject: Subject) -> Iterator[Finding]:
    secret = subject.manifest
    if path := _inexpressible(secret):
        yield Finding(rules.CANNOT_CARRY, f"{SECRET} cannot express {show_path(path)}", secret, path)
    elif subject.is_imported_as(SECRET) and secret.get("immutable") and _split(secret)[1]:
        message = f"{SECRET} would replace an immutable Secret with binary values, not adopt it"
        yield Finding(rules.CANNOT_CARRY, message, secret, ("immutable",))
    elif subject.is_imported_as(SECRET) and not secret.is_export and _has_binary_value(secret):
        message = "it has a binary value, so the plan that imports it cannot be saved and applied later"
        yield Finding(rules.BINARY_IMPORT, message, secret, ("data",), harmless=True)


def _body(subject: Subject) -> list[dict[str, Any] | Block]:
    secret = subject.manifest
    settings: dict[str, Any] = {key: secret.body[key] for key in ("type", "immutable") if key in secret.body}
    if secret.get("type") == _TOKEN_TYPE:
        settings["wait_for_service_account_token"] = False  # kubectl does not wait either.
    text, binary = _split(secret, is_ejected=subject.settings.eject)
    # An import reads binary values into `data` as text, which a saved plan cannot hold. This takes them out again,
    # along with any key that the input lacks, so it is safe only for an export.
    is_imported = subject.is_imported_as(SECRET) or bool(subject.old and subject.old.formers and subject.old.has_import)
    is_cleared = is_imported and secret.is_export and _has_binary_value(secret)
    metadata = {key: secret.metadata[key] for key in _METADATA if key in secret.metadata}
    return [
        Block("metadata", (), [metadata]),
        settings,
        {"data": text} if text or is_cleared else {},
        {"binary_data": binary} if binary else {},
    ]


def read(values: Mapping[str, Any]) -> dict[str, Any]:
    """The Secret in a block, or in the values that a state holds for one."""
    metadata = dig(values.get("metadata"), 0)
    if type(metadata) is dict:
        metadata = {key: metadata[key] for key in _METADATA if metadata.get(key)}
        metadata.setdefault("namespace", "default")
    fields = {key: values[key] for key in ("type", "immutable") if values.get(key)}
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, **fields}
    text, binary = values.get("data") or {}, values.get("binary_data") or {}
    if type(text) is not dict or type(binary) is not dict:
        return secret | ({"stringData": text} if text else {}) | ({"data": binary} if binary else {})
    data = {key: _encoded(value) for key, value in text.items()}
    for key, value in binary.items():
        plain = arguments_of(value, "base64encode")
        data[key] = _encoded(plain[0]) if plain else value
    return secret | {"data": data} if data else secret


def _encoded(value: Any) -> str:
    return base64_of(value if isinstance(value, str) else one_line(value))


def _inexpressible(secret: Manifest) -> Path | None:
    for holder, known in (((), _FIELDS), (("metadata",), _METADATA)):
        for key, value in secret.mapping(*holder).items():
            if key not in known or not isinstance(value, known[key] | Expression):
                return (*holder, key)
    # Values are merged by key, which takes both maps written out.
    is_merged = "stringData" in secret.body
    if is_merged and Expression in (type(secret.get("data")), type(secret.get("stringData"))):
        return ("stringData",)
    odd_keys = [key for key, text in secret.mapping("stringData").items() if not isinstance(text, str)]
    return ("stringData", odd_keys[0]) if odd_keys else None


def _split(secret: Manifest, *, is_ejected: bool = False) -> tuple[dict[str, Any], Any]:
    """The values for `data`, in plain text, and for `binary_data`, in base64.

    binary_data is the better home: the provider then leaves alone the keys that a controller adds, as kubectl does.
    But an import fills `data`, and moving a value out of it would replace an immutable Secret.
    """
    encoded = secret.get("data") or {}
    if not isinstance(encoded, dict):
        return {}, encoded
    # stringData is still there if the settings keep it.
    encoded = encoded | {key: _encoded(text) for key, text in secret.mapping("stringData").items()}
    readable = {key: plain for key, value in encoded.items() if (plain := _plain(value)) is not None}
    if secret.get("immutable"):
        # Where --eject has put a variable, the value must stay in the argument that had it.
        texts = {key: arguments_of(value, "base64encode") for key, value in encoded.items() if is_ejected}
        readable |= {key: text[0] for key, text in texts.items() if text}
        return readable, without(encoded, *readable)
    # What was written as text stays readable, and what was not stays as it was.
    as_text = [key for key in readable if secret.has_written(("stringData", key))]
    return {}, encoded | {key: Call("base64encode", readable[key]) for key in as_text}


def _has_binary_value(secret: Manifest) -> bool:
    return any(type(value) is str and text_in_base64(value) is None for value in secret.mapping("data").values())


def _plain(value: Any) -> str | None:
    """The text that some base64 stands for, if it can be written as it is."""
    text = exact_text_in(value) if isinstance(value, str) else None
    return text if text is not None and is_visible("".join(text.split())) else None
