"""Findings about what the server refuses."""

from manifest2hcl.core.rules.registry import BROKEN, ERROR, FATAL, OFF, SURPRISING, part_of, rule

UNKNOWN_FIELD = rule(
    "unknown-field",
    BROKEN,
    "The kind has no such field. The plan fails, or inside a list the provider silently discards it.",
    "Remove it. If it is newer than Kubernetes 1.34, turn this rule off for the line.",
)
WRONG_TYPE = rule(
    "wrong-type",
    BROKEN,
    "The value is not of the field's type, so the plan or the apply fails.",
    "Check the indentation and the list dashes; kubectl explain shows the type.",
)
MISSING_FIELD = rule(
    "missing-field",
    BROKEN,
    "The server refuses the object without this field, or with an empty one.",
    "Add it; kubectl explain says what it holds.",
)
INVALID_VALUE = rule(
    "invalid-value",
    BROKEN,
    "The server refuses this name, label or value: by itself, beside another field, or for its CRD's schema.",
    "Change the value.",
)
CONFLICTING_FIELDS = part_of(INVALID_VALUE, "conflicting-fields", (OFF, ERROR, ERROR), "Change one of them.")
SCHEMA_VIOLATION = part_of(INVALID_VALUE, "schema-violation", remedy="Change the value to fit the CRD.")
INVALID_NAME = part_of(INVALID_VALUE, "invalid-name", remedy="Rename it.")
INVALID_LABEL = part_of(
    INVALID_VALUE,
    "invalid-label",
    remedy="Use at most 63 letters, digits, '-', '_' or '.', with a letter or digit at each end. A key may have a "
    "lower-case DNS prefix and a '/'.",
)
FEATURE_GATE = rule(
    "feature-gate",
    SURPRISING,
    "This field or API version is off by default. A cluster that has it off drops the field, or lacks the API.",
    "Remove it, or turn this rule off if your cluster has the feature.",
)
REMOVED_API = rule(
    "removed-api",
    BROKEN,
    "Kubernetes no longer serves this API version, so the plan fails.",
    "Move the object to a version that is served.",
)
NEWER_API = rule(
    "newer-api",
    BROKEN,
    "This API version came after the Kubernetes version that was named, so the plan fails there.",
    "Use a version that the cluster serves, or raise --kubernetes-version.",
)
UNKNOWN_VERSION = rule(
    "unknown-version",
    SURPRISING,
    "The kind is built in, but no known Kubernetes has it in this API version. Its fields are not checked.",
    "Check the spelling. If your cluster is newer and serves it, turn this rule off.",
)
UNKNOWN_KIND = rule(
    "unknown-kind",
    SURPRISING,
    "The kind cannot exist, or its built-in API group has only one that is spelled much like it.",
    "Check the spelling and the capitals.",
)
GENERATE_NAME = rule(
    "generate-name",
    FATAL,
    "kubernetes_manifest needs a fixed name, so with generateName alone the apply fails.",
    "Set metadata.name.",
)
DUPLICATE_MERGE_KEY = rule(
    "duplicate-merge-key",
    BROKEN,
    "Two list elements share the key that identifies them, such as an env name. Server-side apply refuses that.",
    "Remove or rename one of them.",
)
