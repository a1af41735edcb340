"""Every kind of finding. `manifest2hcl rules` and docs/rules.md are both printed from here."""

from manifest2hcl.findings import Finding, Level, Rule

OFF, NOTE, WARNING, ERROR = Level
RULES: dict[str, Rule] = {}


def _rule(id: str, levels: tuple[Level, Level, Level], explanation: str, remedy: str, fixable: bool = False) -> Rule:
    RULES[id] = Rule(id, *levels, explanation, remedy, fixable)
    return RULES[id]


# Levels in convert, in lint on YAML, and in lint on Terraform files.
_FATAL = (ERROR, ERROR, ERROR)
_REFUSED = (ERROR, OFF, OFF)
_MENDED = (OFF, WARNING, ERROR)
_BROKEN = (WARNING, ERROR, ERROR)
_SURPRISING = (WARNING, WARNING, WARNING)
_SILENT = (OFF, OFF, OFF)

# Reading

UNREADABLE_INPUT = _rule(
    "unreadable-input",
    _FATAL,
    "A file, folder or URL cannot be read as text.",
    "Check the path and its permissions.",
)
INVALID_SYNTAX = _rule(
    "invalid-syntax",
    _FATAL,
    "The text is not YAML or JSON that kubectl can read, or not HCL.",
    "Check the indentation, quotes and brackets here and on the lines above.",
)
UNRENDERED_TEMPLATE = _rule(
    "unrendered-template",
    _FATAL,
    "The file is a Helm or Go template, not yet a manifest.",
    "Render it first: helm template CHART | manifest2hcl convert.",
)
OVER_LIMIT = _rule(
    "over-limit",
    _FATAL,
    "The input is past the limit on size, nesting or alias expansion.",
    "Split the input, or write the repeated parts out.",
)
INCOMPLETE_OBJECT = _rule(
    "incomplete-object",
    _FATAL,
    "A document looks like a manifest but lacks apiVersion, kind or a name. Skipping it would destroy the object.",
    "Give it apiVersion, kind and metadata.name, or keep the file out of the input.",
)
MISSING_SEPARATOR = _rule(
    "missing-separator",
    _FATAL,
    "Two objects run together in one document. kubectl would keep only the last.",
    "Put a line with --- between the objects.",
)
COLLIDING_KEYS = _rule(
    "colliding-keys",
    _FATAL,
    "Kubernetes reads two differently spelled keys as one, so a value would be lost.",
    "Put both keys in quotes.",
)
REPEATED_KEY = _rule(
    "repeated-key",
    _SURPRISING,
    "A key appears twice with different values. The last one wins, as with kubectl.",
    "Remove the one that you do not want.",
)
NON_TEXT_KEY = _rule(
    "non-text-key",
    _SURPRISING,
    "Kubernetes reads an unquoted key such as y or 1.10 as a boolean or number, and respells it.",
    "Put the key in quotes to keep its spelling.",
)
IGNORED_TAG = _rule(
    "ignored-tag",
    _SURPRISING,
    "An unquoted word that starts with ! is a YAML tag. kubectl drops tags that it does not know.",
    "If the ! is part of the text, put the value in quotes.",
)
AMBIGUOUS_SCALAR = _rule(
    "ambiguous-scalar",
    (OFF, WARNING, OFF),
    "kubectl and Terraform's yamldecode read this differently: 0644 is 420 to one and 644 to the other.",
    "Write numbers in plain decimal, and put dates in quotes.",
    fixable=True,
)
ENCRYPTED_FILE = _rule(
    "encrypted-file",
    _REFUSED,
    "The file is encrypted with SOPS. Its ciphertext would become the values.",
    "Decrypt it first: sops -d FILE | manifest2hcl convert",
)
NOT_AN_OBJECT = _rule(
    "not-an-object",
    (NOTE, OFF, OFF),
    "A file or document holds no cluster object, and is passed over.",
    "If it should be an object, give it apiVersion, kind and metadata.",
)
KUSTOMIZATION = _rule(
    "kustomization",
    (NOTE, OFF, OFF),
    "A kustomization is a build file. Labels or annotations that it adds do not reach the output.",
    "To have it applied, run: kustomize build DIR | manifest2hcl convert",
)
KUSTOMIZE_NEEDED = _rule(
    "kustomize-needed",
    _REFUSED,
    "A kustomization changes the objects in its folder, so the files alone are not what the cluster should get.",
    "Run: kustomize build DIR | manifest2hcl convert",
)
NO_OBJECTS = _rule(
    "no-objects",
    _REFUSED,
    "There is nothing to convert. An empty output would make Terraform destroy everything.",
    "Check the paths, the selectors, and the command that feeds standard input.",
)

# What convert mends

SERVER_FIELD = _rule(
    "server-field",
    _MENDED,
    "The server manages status, uid, creationTimestamp and the like. Sending them fails the apply or drifts.",
    "Remove the field.",
    fixable=True,
)
ALLOCATED_VALUE = _rule(
    "allocated-value",
    (NOTE, WARNING, WARNING),
    "An export holds a value that its cluster chose, such as a Service's address. It is dropped, unless --import.",
    "Remove it, so that the next cluster can choose its own.",
    fixable=True,
)
NULL_VALUE = _rule(
    "null-value",
    _MENDED,
    "The provider never sends a null, and then waits for it to come back: the plan drifts or the apply fails.",
    "Remove the field.",
    fixable=True,
)
MEANINGFUL_NULL = _rule(
    "meaningful-null",
    (WARNING, WARNING, ERROR),
    "kubectl would store something for this null, but kubernetes_manifest cannot send one.",
    "Write the value that you mean, or remove it.",
    fixable=True,
)
EMPTY_VALUE = _rule(
    "empty-value",
    _MENDED,
    "The server does not send this empty or zero value back, so the apply fails and taints the object.",
    "Remove the field: leaving it out means the same.",
    fixable=True,
)
QUANTITY_FORM = _rule(
    "quantity-form",
    _MENDED,
    "The server respells this quantity, so the apply fails and taints the object.",
    "Write it the way that the server does.",
    fixable=True,
)
QUANTITY_AS_NUMBER = _rule(
    "quantity-as-number",
    _SILENT,
    "A small whole quantity works as a number. It is written as text like the others.",
    "Nothing to do.",
)
SCALAR_TYPE = _rule(
    "scalar-type",
    _MENDED,
    "A number or boolean is in a text field, or the reverse. The provider cuts numbers to ten digits on the way.",
    "Put text in quotes, and numbers and booleans without.",
    fixable=True,
)
INEXACT_NUMBER = _rule(
    "inexact-number",
    (WARNING, WARNING, ERROR),
    "The server keeps this as a 64-bit float and sends other digits back, so the apply fails.",
    "Use the nearest number that comes back unchanged.",
    fixable=True,
)
BASE64_FORM = _rule(
    "base64-form",
    _MENDED,
    "The server re-encodes base64 without line breaks, so the apply fails.",
    "Write it on one line.",
    fixable=True,
)
STRING_DATA = _rule(
    "string-data",
    _MENDED,
    "The server folds a Secret's stringData into data and does not send it back, so the apply fails.",
    "Move the values to data, in base64.",
    fixable=True,
)
MISSING_NAMESPACE = _rule(
    "missing-namespace",
    _MENDED,
    "kubernetes_manifest has no default namespace, so the plan fails.",
    "Add metadata.namespace.",
    fixable=True,
)
STRAY_NAMESPACE = _rule(
    "stray-namespace",
    _MENDED,
    "kubectl ignores the namespace of a cluster-scoped object. With kubernetes_manifest the plan fails.",
    "Remove metadata.namespace.",
    fixable=True,
)

# What no pass can mend

UNKNOWN_SCOPE = _rule(
    "unknown-scope",
    (WARNING, WARNING, OFF),
    "An object has no namespace, and without its CRD there is no telling whether it needs one.",
    "Pass its CRD with --crds PATH, or add metadata.namespace if the kind is namespaced.",
)
UNKNOWN_FIELD = _rule(
    "unknown-field",
    _BROKEN,
    "The kind has no such field. The plan fails, or inside a list the provider silently discards it.",
    "Remove it. If it is newer than Kubernetes 1.34, turn this rule off for the line.",
)
WRONG_TYPE = _rule(
    "wrong-type",
    _BROKEN,
    "The value is not of the field's type, so the plan or the apply fails.",
    "Check the indentation and the list dashes; kubectl explain shows the type.",
)
SCHEMA_VIOLATION = _rule(
    "schema-violation",
    _BROKEN,
    "A custom resource breaks its CRD's schema, so the server refuses it.",
    "Change the value to fit the CRD.",
)
REMOVED_API = _rule(
    "removed-api",
    _BROKEN,
    "Kubernetes no longer serves this API version, so the plan fails.",
    "Move the object to a version that is served.",
)
UNKNOWN_KIND = _rule(
    "unknown-kind",
    _SURPRISING,
    "The kind cannot exist, or its built-in API group has only one that is spelled much like it.",
    "Check the spelling and the capitals.",
)
GENERATE_NAME = _rule(
    "generate-name",
    _FATAL,
    "kubernetes_manifest needs a fixed name, so with generateName alone the apply fails.",
    "Set metadata.name.",
)
DUPLICATE_OBJECT = _rule(
    "duplicate-object",
    _FATAL,
    "Two different definitions name one object. The second create fails.",
    "Remove or rename one of them.",
)
REPEATED_OBJECT = _rule(
    "repeated-object",
    (OFF, WARNING, ERROR),
    "The same object is defined twice. convert emits it once; as two resources the second create fails.",
    "Remove one of the copies.",
)
DUPLICATE_MERGE_KEY = _rule(
    "duplicate-merge-key",
    _BROKEN,
    "Two list elements share the key that identifies them, such as an env name. Server-side apply refuses that.",
    "Remove or rename one of them.",
)
INVALID_NAME = _rule(
    "invalid-name",
    _BROKEN,
    "Kubernetes does not allow this name or namespace, so the apply fails.",
    "Rename it.",
)
INVALID_LABEL = _rule(
    "invalid-label",
    _BROKEN,
    "Kubernetes does not allow this label or annotation, so the apply fails.",
    "Use at most 63 letters, digits, '-', '_' or '.', with a letter or digit at each end. A key may have a "
    "lower-case DNS prefix and a '/'.",
)
ILLEGAL_OWNER = _rule(
    "illegal-owner",
    _FATAL,
    "The object cannot have this owner. The apply fails, or the garbage collector deletes it or never can.",
    "Remove the reference, or choose an owner in the same namespace or a cluster-scoped one.",
)
LITERAL_OWNER_UID = _rule(
    "literal-owner-uid",
    (OFF, WARNING, WARNING),
    "A uid belongs to one life of one object. With a stale one the garbage collector deletes the child in seconds.",
    "Look the uid up with a kubernetes_resource data source, as convert does.",
)
DROPPED_OWNER = _rule(
    "dropped-owner",
    (WARNING, OFF, OFF),
    "YAML and JSON cannot look an owner up, and an exported uid would get the child deleted in another cluster.",
    "Convert to HCL, or give the live uid with --owner REF --owner-uid UID.",
)
CRD_WITH_INSTANCE = _rule(
    "crd-with-instance",
    (NOTE, WARNING, WARNING),
    "The provider asks the cluster about a kind while it plans, so a CRD and its instance take two applies.",
    "Apply the CRD first with -target, keep CRDs in a root module of their own, or use --resource kubectl.",
)
SELF_DELETING_JOB = _rule(
    "self-deleting-job",
    _SURPRISING,
    "The Job is deleted after it finishes, so every later apply creates and runs it again.",
    "Remove ttlSecondsAfterFinished, unless running again is what you want.",
)
HELM_HOOK = _rule(
    "helm-hook",
    _SURPRISING,
    "Helm runs a hook at one moment and may then delete it. Terraform creates it at once, and again if it is gone.",
    "Render with helm template --no-hooks or --skip-tests, or leave it out with --exclude.",
)
EXPOSED_SECRET = _rule(
    "exposed-secret",
    (OFF, OFF, WARNING),
    "kubernetes_manifest prints a Secret's values in plans, even through sensitive().",
    "Use kubernetes_secret_v1, as convert does.",
)
MISSING_COMPUTED_FIELD = _rule(
    "missing-computed-field",
    (OFF, OFF, ERROR),
    "The server adds members to this field, so the apply fails unless computed_fields lists it.",
    "List it in computed_fields, with metadata.annotations and metadata.labels.",
)
TOKEN_VOLUME = _rule(
    "token-volume",
    _SURPRISING,
    "The server adds a token volume to a bare Pod. kubernetes_manifest cannot accept a longer list of volumes, "
    "even in computed_fields, so the apply fails.",
    "Set automountServiceAccountToken: false, run the Pod from a Job or Deployment, or use --resource kubectl.",
)
UNICODE_FORM = _rule(
    "unicode-form",
    _SURPRISING,
    "Terraform stores text in Unicode NFC, so the cluster gets other bytes than the input has.",
    "If the bytes matter, put the value in a ConfigMap's binaryData or in a Secret.",
)
MANAGED_OBJECT = _rule(
    "managed-object",
    (NOTE, WARNING, WARNING),
    "An exported object belongs to a controller, or every cluster makes it. convert leaves it out.",
    "Remove it from the input.",
)
EXISTING_OBJECT = _rule(
    "existing-object",
    (WARNING, WARNING, OFF),
    "Every cluster already has this object, and Terraform never adopts one on create.",
    "Give it to --patch if it only sets labels or annotations, or adopt it with --import.",
)

# Options and output

REQUESTED_CHANGE = _rule(
    "requested-change",
    _SILENT,
    "A change that a flag, a patch or the settings file asked for.",
    "Nothing to do.",
)
OWNER_PASSED_OVER = _rule(
    "owner-passed-over",
    (NOTE, OFF, OFF),
    "An object cannot legally have the owner given with --owner, and is left without it.",
    "Nothing to do, unless the object should be deleted with the owner.",
)
RETAINED_AT_RISK = _rule(
    "retained-at-risk",
    (WARNING, OFF, OFF),
    "Kubernetes deletes a retained object along with its Namespace, CRD or owner.",
    "Retain that object too.",
)
LITERAL_TEMPLATE = _rule(
    "literal-template",
    (WARNING, OFF, OFF),
    "Text looks like templatefile syntax, but is not an expression over declared variables. It stays literal.",
    "Declare each name with --var, or rewrite the text.",
)
UNUSED_SETTING = _rule(
    "unused-setting",
    (WARNING, OFF, OFF),
    "A selector or variable matches nothing in the input.",
    "Check its spelling, or remove it.",
)
INVALID_SETTING = _rule(
    "invalid-setting",
    _FATAL,
    "A flag or an entry of manifest2hcl.yaml cannot be used.",
    "See manifest2hcl convert --help.",
)
INEXPRESSIBLE = _rule(
    "inexpressible",
    _REFUSED,
    "The chosen output has no way to say this.",
    "Choose another output or resource type.",
)
UNSAFE_REGENERATION = _rule(
    "unsafe-regeneration",
    _REFUSED,
    "Against the existing output, the new one would make Terraform destroy an object that is still in the input.",
    "Take the old address out of the state first.",
)
UNSAFE_OUTPUT = _rule(
    "unsafe-output",
    _FATAL,
    "A file cannot be written, or writing it would lose something. It is left as it was.",
    "Choose another output, or move the file away.",
)
DECLARED_TWICE = _rule(
    "declared-twice",
    (WARNING, OFF, OFF),
    "Another file beside the output declares the same resource, which Terraform refuses.",
    "Remove the older file or block.",
)
UNEDITED_FILE = _rule(
    "unedited-file",
    _FATAL,
    "clean could not make its change without altering something else, so the file is left as it was.",
    "Run lint on the file, and make the changes by hand.",
)
PROVIDER_NEEDED = _rule(
    "provider-needed",
    (NOTE, OFF, OFF),
    "Terraform cannot find alekc/kubectl unless required_providers names it.",
    "Write the output with -o or --out-dir, which adds an override file that does.",
)


def is_mended_by_default(finding: Finding) -> bool:
    """Whether `clean` mends a fixable finding without --all."""
    return finding.rule in (SERVER_FIELD, ALLOCATED_VALUE) or bool(finding.manifest and finding.manifest.in_terraform)
