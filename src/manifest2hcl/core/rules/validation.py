"""Findings about what the server refuses."""

from manifest2hcl.core.rules.registry import BROKEN, FATAL, SURPRISING, rule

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
SCHEMA_VIOLATION = rule(
    "schema-violation",
    BROKEN,
    "A custom resource breaks its CRD's schema, so the server refuses it.",
    "Change the value to fit the CRD.",
)
REMOVED_API = rule(
    "removed-api",
    BROKEN,
    "Kubernetes no longer serves this API version, so the plan fails.",
    "Move the object to a version that is served.",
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
INVALID_NAME = rule(
    "invalid-name",
    BROKEN,
    "Kubernetes does not allow this name or namespace, so the apply fails.",
    "Rename it.",
)
INVALID_LABEL = rule(
    "invalid-label",
    BROKEN,
    "Kubernetes does not allow this label or annotation, so the apply fails.",
    "Use at most 63 letters, digits, '-', '_' or '.', with a letter or digit at each end. A key may have a "
    "lower-case DNS prefix and a '/'.",
)
