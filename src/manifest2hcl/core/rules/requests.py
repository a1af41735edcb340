"""Findings about flags, settings and the files that they name."""

from manifest2hcl.core.rules.registry import FATAL, NOTE, OFF, SILENT, WARNING, rule

REQUESTED_CHANGE = rule(
    "requested-change",
    SILENT,
    "A change that a flag, a patch or the settings file asked for.",
    "Nothing to do.",
)
OWNER_PASSED_OVER = rule(
    "owner-passed-over",
    (NOTE, OFF, OFF),
    "An object cannot legally have the owner given with --owner, and is left without it.",
    "Nothing to do, unless the object should be deleted with the owner.",
)
LITERAL_TEMPLATE = rule(
    "literal-template",
    (WARNING, OFF, OFF),
    "Text looks like Terraform, but is not an expression over the names of --var. It stays literal.",
    "Declare each name with --var, or rewrite the text.",
)
OLD_NAMESPACE = rule(
    "old-namespace",
    (WARNING, OFF, OFF),
    "Text still names a namespace that --force-namespace has moved the objects out of.",
    "If it should follow them, give the new text with --set.",
)
RANDOM_VALUE = rule(
    "random-value",
    (WARNING, OFF, OFF),
    "A chart makes this value anew each time. Regenerating resources keeps it, so every environment has the same one.",
    "Fix it in the chart's values, or with --set.",
)
HELM_DIFFERENCE = rule(
    "helm-difference",
    (NOTE, OFF, OFF),
    "A chart asks about the cluster, which only Helm sees. It is rendered as for a first install.",
    "Give what it looks up as values, and the APIs that it asks about with --crds or --api-versions.",
)
UNUSED_SETTING = rule(
    "unused-setting",
    (WARNING, OFF, OFF),
    "A selector or variable matches nothing in the input.",
    "Check its spelling, or remove it.",
)
INVALID_SETTING = rule(
    "invalid-setting",
    FATAL,
    "A flag or an entry of manifest2hcl.yaml cannot be used.",
    "See manifest2hcl convert --help.",
)
UNSAFE_OUTPUT = rule(
    "unsafe-output",
    FATAL,
    "A file cannot be written, or writing it would lose something. It is left as it was.",
    "Choose another output, or move the file away.",
)
UNEDITED_FILE = rule(
    "unedited-file",
    FATAL,
    "clean could not make its change without altering something else, so the file is left as it was.",
    "Run lint on the file, and make the changes by hand.",
)
