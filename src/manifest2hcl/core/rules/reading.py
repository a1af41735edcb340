"""Findings about files and their syntax."""

from manifest2hcl.core.rules.registry import ERROR, FATAL, NOTE, OFF, REFUSED, SURPRISING, WARNING, part_of, rule

UNREADABLE_INPUT = rule(
    "unreadable-input",
    FATAL,
    "A file, folder or URL cannot be read as text.",
    "Check the path and its permissions.",
)
INVALID_SYNTAX = rule(
    "invalid-syntax",
    FATAL,
    "The text is not YAML or JSON that kubectl can read, or not HCL.",
    "Check the indentation, quotes and brackets here and on the lines above.",
)
UNRENDERED_TEMPLATE = rule(
    "unrendered-template",
    (ERROR, NOTE, OFF),
    "The file is a template, not yet a manifest, so it cannot be converted or checked.",
    "Render it first. For a Helm chart: manifest2hcl convert --helm CHART",
)
OVER_LIMIT = rule(
    "over-limit",
    FATAL,
    "The input is past the limit on size, nesting or alias expansion.",
    "Split the input, or write the repeated parts out.",
)
INCOMPLETE_OBJECT = rule(
    "incomplete-object",
    FATAL,
    "A document looks like a manifest but lacks apiVersion, kind or a name. Skipping it would destroy the object.",
    "Give it apiVersion, kind and metadata.name, or keep the file out of the input.",
)
MISSING_SEPARATOR = rule(
    "missing-separator",
    FATAL,
    "Two objects run together in one document. kubectl would keep only the last.",
    "Put a line with --- between the objects.",
)
COLLIDING_KEYS = rule(
    "colliding-keys",
    FATAL,
    "Kubernetes reads two differently spelled keys as one, so a value would be lost.",
    "Put both keys in quotes.",
)
REPEATED_KEY = rule(
    "repeated-key",
    SURPRISING,
    "A key appears twice with different values. The last one wins, as with kubectl.",
    "Remove the one that you do not want.",
)
NON_TEXT_KEY = rule(
    "non-text-key",
    SURPRISING,
    "Kubernetes reads an unquoted key such as y or 1.10 as a boolean or number, and respells it.",
    "Put the key in quotes to keep its spelling.",
)
IGNORED_TAG = rule(
    "ignored-tag",
    SURPRISING,
    "An unquoted word that starts with ! is a YAML tag. kubectl drops tags that it does not know.",
    "If the ! is part of the text, put the value in quotes.",
)
AMBIGUOUS_SCALAR = rule(
    "ambiguous-scalar",
    (OFF, WARNING, ERROR),
    "kubectl and Terraform's yamldecode read this differently: 0644 is 420 to one and 644 to the other.",
    "Write numbers in plain decimal, and put dates in quotes.",
    fixable=True,
)
ENCRYPTED_FILE = rule(
    "encrypted-file",
    REFUSED,
    "The file is encrypted with SOPS. Its ciphertext would become the values.",
    "Decrypt it first: sops -d FILE | manifest2hcl convert",
)
NOT_AN_OBJECT = rule(
    "not-an-object",
    (NOTE, OFF, OFF),
    "A file or document holds no cluster object, and is passed over.",
    "If it should be an object, give it apiVersion, kind and metadata.",
)
KUSTOMIZE_NEEDED = rule(
    "kustomize-needed",
    REFUSED,
    "A kustomization changes the objects in its folder, so the files alone are not what the cluster should get.",
    "Let kustomize build the folder: manifest2hcl convert -k DIR",
)
# A folder of CRDs is read as it is, without the labels or annotations that its kustomization adds.
KUSTOMIZATION = part_of(KUSTOMIZE_NEEDED, "kustomization", (NOTE, OFF, OFF))
RENDER_FAILED = rule(
    "render-failed",
    REFUSED,
    "helm or kustomize is missing, or has failed. Nothing is written.",
    "Mend what the program's own message names.",
)
NO_OBJECTS = rule(
    "no-objects",
    REFUSED,
    "An input gives no object. Terraform would destroy whatever it gave last time.",
    "Check the paths, the selectors, and the command that feeds standard input.",
)
