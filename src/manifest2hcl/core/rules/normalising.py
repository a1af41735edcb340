"""Findings about what the server would not store as written, or keeps for itself."""

from manifest2hcl.core.findings import Finding
from manifest2hcl.core.rules.registry import (
    ERROR,
    FATAL,
    MENDED,
    NOTE,
    OFF,
    SILENT,
    SURPRISING,
    WARNING,
    part_of,
    rule,
)

SERVER_FIELD = rule(
    "server-field",
    MENDED,
    "The server manages status, uid, creationTimestamp and the like. Sending them fails the apply or drifts.",
    "Remove the field.",
    fixable=True,
)
ALLOCATED_VALUE = rule(
    "allocated-value",
    (NOTE, WARNING, WARNING),
    "An export holds a value that its cluster chose, such as a Service's address. It is dropped, unless --import.",
    "Remove it, so that the next cluster can choose its own.",
    fixable=True,
)
MEANINGFUL_NULL = rule(
    "meaningful-null",
    (WARNING, WARNING, ERROR),
    "kubectl would store something for this null, but kubernetes_manifest cannot send one.",
    "Write the value that you mean, or remove it.",
    fixable=True,
)
EMPTY_VALUE = rule(
    "empty-value",
    MENDED,
    "The server does not send this null, empty or zero value back, so the plan drifts or the apply fails.",
    "Remove the field: leaving it out means the same.",
    fixable=True,
)
NULL_VALUE = part_of(EMPTY_VALUE, "null-value")
QUANTITY_FORM = rule(
    "quantity-form",
    MENDED,
    "The server respells this quantity, so the apply fails and taints the object.",
    "Write it the way that the server does.",
    fixable=True,
)
# A small whole quantity works as a number. It is written as text like the others.
QUANTITY_AS_NUMBER = part_of(QUANTITY_FORM, "quantity-as-number", SILENT)
SCALAR_TYPE = rule(
    "scalar-type",
    MENDED,
    "A number or boolean is in a text field, or the reverse. The provider cuts numbers to ten digits on the way.",
    "Put text in quotes, and numbers and booleans without.",
    fixable=True,
)
INEXACT_NUMBER = rule(
    "inexact-number",
    (WARNING, WARNING, ERROR),
    "The server keeps this as a 64-bit float and sends other digits back, so the apply fails.",
    "Use the nearest number that comes back unchanged.",
    fixable=True,
)
BASE64_FORM = rule(
    "base64-form",
    MENDED,
    "The server re-encodes base64 without line breaks, so the apply fails.",
    "Write it on one line.",
    fixable=True,
)
STRING_DATA = rule(
    "string-data",
    MENDED,
    "The server folds a Secret's stringData into data and does not send it back, so the apply fails.",
    "Move the values to data, in base64.",
    fixable=True,
)
MISSING_NAMESPACE = rule(
    "missing-namespace",
    MENDED,
    "kubernetes_manifest has no default namespace, so the plan fails.",
    "Add metadata.namespace.",
    fixable=True,
)
STRAY_NAMESPACE = rule(
    "stray-namespace",
    MENDED,
    "kubectl ignores the namespace of a cluster-scoped object. With kubernetes_manifest the plan fails.",
    "Remove metadata.namespace.",
    fixable=True,
)
UNKNOWN_SCOPE = rule(
    "unknown-scope",
    (WARNING, WARNING, OFF),
    "An object has no namespace, and without its CRD there is no telling whether it needs one.",
    "Pass its CRD with --crds PATH, or add metadata.namespace if the kind is namespaced.",
)
DUPLICATE_OBJECT = rule(
    "duplicate-object",
    FATAL,
    "Two different definitions name one object. The second create fails.",
    "Remove or rename one of them.",
)
REPEATED_OBJECT = rule(
    "repeated-object",
    (OFF, WARNING, ERROR),
    "The same object is defined twice. convert emits it once; as two resources the second create fails.",
    "Remove one of the copies.",
)
ILLEGAL_OWNER = rule(
    "illegal-owner",
    FATAL,
    "The object cannot have this owner. The apply fails, or the garbage collector deletes it or never can.",
    "Remove the reference, or choose an owner in the same namespace or a cluster-scoped one.",
)
LITERAL_OWNER_UID = rule(
    "literal-owner-uid",
    (OFF, WARNING, WARNING),
    "A uid belongs to one life of one object. With a stale one the garbage collector deletes the child in seconds.",
    "Look the uid up with a kubernetes_resource data source, as convert does.",
)
DROPPED_OWNER = rule(
    "dropped-owner",
    (WARNING, OFF, OFF),
    "YAML and JSON cannot look an owner up, and an exported uid would get the child deleted in another cluster.",
    "Convert to HCL, or give the live uid with --owner REF --owner-uid UID.",
)
SELF_DELETING_JOB = rule(
    "self-deleting-job",
    SURPRISING,
    "The Job is deleted after it finishes, so every later apply creates and runs it again.",
    "Remove ttlSecondsAfterFinished, unless running again is what you want.",
)
HELM_HOOK = rule(
    "helm-hook",
    SURPRISING,
    "Helm runs a hook at one moment and may then delete it. Terraform creates it at once, and again if it is gone.",
    "If it must not run at the first apply, leave it out with --exclude.",
)
SKIPPED_HOOK = rule(
    "skipped-hook",
    (NOTE, OFF, OFF),
    "A test, delete or rollback hook is left out. Helm runs it at no install or upgrade, but Terraform would.",
    "Nothing to do. To keep one, add --include '*' --include KIND/NAME.",
)
EXPORTED_SECRET = rule(
    "exported-secret",
    (NOTE, OFF, OFF),
    "The output holds the values of a Secret from a live cluster, as base64 that anyone can decode.",
    "Keep the file out of version control, or leave Secrets out with --exclude Secret.",
)
UNICODE_FORM = rule(
    "unicode-form",
    SURPRISING,
    "Terraform stores text in Unicode NFC, so the bytes would change. convert stops, unless kubectl can carry it.",
    "If the bytes matter, put the value in a ConfigMap's binaryData or in a Secret.",
)
MANAGED_OBJECT = rule(
    "managed-object",
    (NOTE, WARNING, WARNING),
    "An exported object belongs to a controller, or every cluster makes it. convert leaves it out.",
    "Remove it from the input.",
)
EXISTING_OBJECT = rule(
    "existing-object",
    (WARNING, WARNING, OFF),
    "Every cluster already has this object, and Terraform never adopts one on create.",
    "Give it to --patch if it only sets labels or annotations, or adopt it with --import.",
)


def is_mended_by_default(finding: Finding) -> bool:
    """Whether `clean` mends a fixable finding without --all."""
    if finding.on_request:
        return False
    if finding.rule in (SERVER_FIELD, ALLOCATED_VALUE):
        return True
    # What merely warns in a Terraform file works as it is. So does a number in a text field, if in its own way.
    in_manifest_resource = bool(finding.manifest and finding.manifest.in_manifest_resource)
    return in_manifest_resource and finding.lint_level is ERROR and finding.rule is not SCALAR_TYPE
