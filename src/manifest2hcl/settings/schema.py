"""The JSON Schema of manifest2hcl.yaml. It validates the file here, and ships for editors."""

from collections.abc import Iterable
from typing import Any

from manifest2hcl.core.values import without
from manifest2hcl.settings import options
from manifest2hcl.settings.options import Option, record

Schema = dict[str, Any]

_STRINGS = {"type": "array", "items": {"type": "string"}}
_BY_FORM: dict[str, Schema] = {
    options.FLAG: {"type": "boolean"},
    options.TEXT: {"type": "string"},
    options.PATH: {"type": "string"},
    options.LIST: _STRINGS,
    options.PATHS: _STRINGS,
    options.ENTRIES: {"type": "object", "additionalProperties": {"type": ["string", "number", "boolean", "null"]}},
}


def _schema(option: Option) -> Schema:
    choices = {"enum": list(option.choices)} if option.choices else {}
    if option.form == options.RANKING:
        one = f"({'|'.join(option.choices)})"
        shape = {"anyOf": [{"type": "string", "pattern": f"^{one}(, ?{one})*$"}, {"type": "array", "items": choices}]}
    else:
        shape = option.schema or _BY_FORM[option.form] | choices
    return {"description": option.help} | shape


def _properties(listed: Iterable[Option]) -> Schema:
    return {option.key: _schema(option) for option in listed}


def _record(description: str, properties: Schema) -> Schema:
    return {"description": description} | record(**properties)


_RULE_OPTIONS = (
    Option("select", options.TEXT, "", "KIND, KIND/NAME or KIND/NAMESPACE/NAME, with globs."),
    Option("retain", options.FLAG, "", "Create and update, but never delete."),
    *options.options_in(options.RULE),
)
_RULES = {
    "description": "Settings for some of the objects. A later rule wins over an earlier one.",
    "type": "array",
    "items": _record("What to do to some of the objects.", _properties(_RULE_OPTIONS)) | {"required": ["select"]},
}
_OWN_NAMESPACE = Option("namespace", options.TEXT, "", "The chart's namespace; the conversion's unless given.")
RENDERED_INPUT = _record(
    "A chart or a kustomization.", _properties([*options.GROUPS[options.RENDERING], _OWN_NAMESPACE])
)
_PATH_OR_RENDERED = {"items": {"anyOf": [{"type": "string"}, RENDERED_INPUT]}}
_KEYS = _properties(options.OPTIONS.values()) | {"rules": _RULES}
_KEYS |= {key: _KEYS[key] | _PATH_OR_RENDERED for key in ("inputs", "crds")}
_CONVERSION = _record("One run of convert. Paths are relative to this file.", _KEYS)
_OWN_KEYS = ("inputs", "output", "helm", "kustomize", "release", "values", "repo", "version")
_DEFAULTS = _record("Keys that every conversion starts from.", without(_KEYS, *_OWN_KEYS))
_LINT_OPTIONS = (
    Option("exclude", options.LIST, "", "Globs of paths to pass over, even when they are named."),
    Option("strict", options.FLAG, "", "Fail on warnings too."),
    *options.options_in(options.LINT),
)
SCHEMA = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "manifest2hcl.yaml"} | _record(
    "Settings for manifest2hcl.",
    {
        "conversions": {
            "description": "What sync runs, by name.",
            "type": "object",
            "additionalProperties": _CONVERSION,
        },
        "defaults": _DEFAULTS,
        "lint": _record("Settings for lint and clean.", _properties(_LINT_OPTIONS)),
    },
)
# The library takes text, and so none of the keys that name files or render them.
_WITHOUT_FILES = [
    option
    for option in options.OPTIONS.values()
    if option.form not in (options.PATH, options.PATHS) and option not in options.GROUPS[options.RENDERING]
]
LIBRARY_OPTIONS = record(**_properties(_WITHOUT_FILES), rules=_RULES)
