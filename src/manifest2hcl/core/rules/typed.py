"""Findings about typed resources. With the first two, the object takes the next type unless the rule is ignored."""

from manifest2hcl.core.rules.registry import OFF, REFUSED, WARNING, rule

TYPED_DIFFERENCE = rule(
    "typed-difference",
    (WARNING, OFF, OFF),
    "A typed resource would store an object that means the same but is not equal, such as verbs in another order.",
    "To have the typed resource all the same, convert with --ignore typed-difference.",
)
TYPED_WAIT = rule(
    "typed-wait",
    (WARNING, OFF, OFF),
    "A typed resource waits for a controller although the settings do not ask it to, or cannot wait as they ask.",
    "To have the typed resource all the same, convert with --ignore typed-wait.",
)
TYPED_EDIT = rule(
    "typed-edit",
    REFUSED,
    "A typed resource cannot make this edit in place: it keeps the old value, or replaces the object.",
    "Make that edit with kubectl first, or replace the object.",
)
UNKNOWN_ACCOUNT = rule(
    "unknown-account",
    (WARNING, OFF, OFF),
    "A typed pod mounts its token even if its ServiceAccount says not to, and that account is not in the input.",
    "Set automountServiceAccountToken in the pod, or add the ServiceAccount to the input.",
)
BINARY_IMPORT = rule(
    "binary-import",
    (WARNING, OFF, OFF),
    "kubernetes_secret_v1 imports a binary value as text, which a saved plan cannot hold.",
    "Import it with a plain terraform apply, or convert an export of the live Secret.",
)
