"""The JSON Schema of manifest2hcl.yaml. It validates the file here, and ships for editors."""

from typing import Any

Schema = dict[str, Any]


def _text(description: str, **constraints: Any) -> Schema:
    return {"description": description, "type": "string", **constraints}


def _flag(description: str) -> Schema:
    return {"description": description, "type": "boolean"}


def _list(description: str, items: Schema | None = None) -> Schema:
    return {"description": description, "type": "array", "items": items or {"type": "string"}}


def _map(description: str, values: Schema) -> Schema:
    return {"description": description, "type": "object", "additionalProperties": values}


def _record(description: str, properties: Schema, **constraints: Any) -> Schema:
    return _map(description, {}) | {"properties": properties, "additionalProperties": False, **constraints}


_TEXT_OR_REMOVAL = {"type": ["string", "number", "boolean", "null"]}
_DURATION = _text("Such as 90s or 10m.", pattern=r"^([0-9.]+(ms|s|m|h))+$")
_CONDITION = _record(
    "A status condition.",
    {"type": _text("Its type."), "status": _text('Its status; "True" unless given.')},
    required=["type"],
)
_CRDS = _list("CRDs that are read for scope and schema, but not emitted.")
_IGNORE = _list("Ids of rules to say nothing of.")
_NAMESPACE = _text("For namespaced objects that have none.")
_PER_OBJECT = {
    "labels": _map("Labels to set; null removes one.", _TEXT_OR_REMOVAL),
    "annotations": _map("Annotations to set; null removes one.", _TEXT_OR_REMOVAL),
    "pod_templates": _flag("Change the labels and annotations of pod templates too."),
    "owner": _text("The owner, as KIND/NAME or KIND/NAMESPACE/NAME."),
    "owner_uid": _text("The owner's live uid, for YAML and JSON."),
    "controller": _flag("Mark the owner as the controller."),
    "block_owner_deletion": _flag("Make a foreground deletion of the owner wait for these objects."),
    "strip": _list("More paths to remove, such as spec.ports[*].nodePort."),
    "keep": _list("Paths that no pass may change."),
    "computed_fields": _list("More paths for which the provider accepts any answer."),
    "depends_on": _list("Terraform addresses, or KIND/NAME selectors of objects in the input."),
    "wait": _record(
        "What to wait for after an apply. Give one of the three.",
        {
            "rollout": _flag("Wait for the rollout to finish."),
            "fields": _map("Paths, each with a pattern that its value must match.", {"type": "string"}),
            "conditions": _list("Status conditions.", _CONDITION),
        },
    ),
    "timeouts": _record("How long Terraform waits.", dict.fromkeys(("create", "update", "delete"), _DURATION)),
    "force_conflicts": _flag("Take fields over from other managers."),
    "prevent_destroy": _flag("Make Terraform refuse any plan that destroys these objects."),
}
_RULE = _record(
    "What to do to some of the objects.",
    {
        "select": _text("KIND, KIND/NAME or KIND/NAMESPACE/NAME, with globs."),
        "retain": _flag("Create and update, but never delete."),
        **_PER_OBJECT,
    },
    required=["select"],
)
OPTIONS = {
    "to": _text("The output format.", enum=["hcl", "yaml", "json"]),
    "map_only": _flag("Write bare HCL maps, not resources."),
    "namespace": _NAMESPACE,
    "include": _list("Selectors of the objects to emit."),
    "exclude": _list("Selectors of the objects to leave out."),
    "name_template": _text("A Jinja template for resource names."),
    "provider": _text("The kubernetes provider's alias, such as kubernetes.staging."),
    "kubectl_provider": _text("The kubectl provider's alias."),
    "resource": _text("The resource type.", enum=["manifest", "kubectl"]),
    "secrets": _text("The resource type for Secrets.", enum=["typed", "manifest"]),
    "import": _flag("Add import blocks, to adopt live objects."),
    "vars": _list("Names whose ${...} become Terraform variables."),
    "retain": _list("Selectors of objects to create and update, but never delete."),
    "ignore": _IGNORE,
    **_PER_OBJECT,
    "rules": _list("Settings for some of the objects. A later rule wins over an earlier one.", _RULE),
}
_CONVERSION = _record(
    "One run of convert. Paths are relative to this file.",
    {
        "inputs": _list("Files, folders and URLs."),
        "patches": _list("Files of label and annotation patches."),
        "crds": _CRDS,
        "output": _text("The file to write."),
        "out_dir": _text("The folder to write one file for each input file to."),
        **OPTIONS,
    },
)
_LINT = _record(
    "Settings for lint and clean.",
    {
        "exclude": _list("Globs of paths to pass over, even when they are named."),
        "ignore": _IGNORE,
        "strict": _flag("Fail on warnings too."),
        "crds": _CRDS,
        "namespace": _NAMESPACE,
    },
)
SCHEMA = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "manifest2hcl.yaml"} | _record(
    "Settings for manifest2hcl.", {"conversions": _map("What sync runs, by name.", _CONVERSION), "lint": _LINT}
)
