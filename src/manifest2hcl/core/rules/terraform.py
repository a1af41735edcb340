"""Findings about what Terraform and its providers would do."""

from manifest2hcl.core.rules.registry import ERROR, NOTE, OFF, REFUSED, SURPRISING, WARNING, rule

CRD_WITH_INSTANCE = rule(
    "crd-with-instance",
    (NOTE, WARNING, WARNING),
    "The provider asks the cluster about a kind while it plans, so a CRD and its instance take two applies.",
    "Apply the CRD first with -target, keep CRDs in a root module of their own, or use --resource kubectl.",
)
EXPOSED_SECRET = rule(
    "exposed-secret",
    (OFF, OFF, WARNING),
    "kubernetes_manifest prints a Secret's values in plans, even through sensitive().",
    "Use kubernetes_secret_v1, as convert does.",
)
MISSING_COMPUTED_FIELD = rule(
    "missing-computed-field",
    (OFF, OFF, ERROR),
    "The server adds members to this field, so the apply fails unless computed_fields lists it.",
    "List it in computed_fields, with metadata.annotations and metadata.labels.",
)
TOKEN_VOLUME = rule(
    "token-volume",
    SURPRISING,
    "The server adds a token volume to a bare Pod. kubernetes_manifest cannot accept a longer list of volumes, "
    "even in computed_fields, so the apply fails.",
    "Set automountServiceAccountToken: false, run the Pod from a Job or Deployment, or use --resource kubectl.",
)
RETAINED_AT_RISK = rule(
    "retained-at-risk",
    (WARNING, OFF, OFF),
    "Kubernetes deletes a retained object along with its Namespace, CRD or owner.",
    "Retain that object too.",
)
INEXPRESSIBLE = rule(
    "inexpressible",
    REFUSED,
    "The chosen output has no way to say this.",
    "Choose another output or resource type.",
)
UNSAFE_REGENERATION = rule(
    "unsafe-regeneration",
    REFUSED,
    "Against the existing output, the new one would make Terraform destroy an object that is still in the input.",
    "Take the old address out of the state first.",
)
DECLARED_TWICE = rule(
    "declared-twice",
    (WARNING, OFF, OFF),
    "Another file beside the output declares the same resource, which Terraform refuses.",
    "Remove the older file or block.",
)
PROVIDER_NEEDED = rule(
    "provider-needed",
    (NOTE, OFF, OFF),
    "Terraform cannot find alekc/kubectl unless required_providers names it.",
    "Write the output with -o or --out-dir, which adds an override file that does.",
)
