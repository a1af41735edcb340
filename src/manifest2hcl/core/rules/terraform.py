"""Findings about what Terraform and its providers would do."""

from manifest2hcl.core.rules.registry import ERROR, FATAL, NOTE, OFF, REFUSED, SILENT, SURPRISING, WARNING, rule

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
    fixable=True,
)
STICKY_DEFAULT = rule(
    "sticky-default",
    (OFF, OFF, WARNING),
    "kubernetes_manifest keeps a default of the server by its position, so after an edit it can be in the wrong place.",
    "Write the defaults out, and apply that once before the next edit.",
    fixable=True,
)
ALLOCATION_TRAP = rule(
    "allocation-trap",
    (OFF, OFF, WARNING),
    "The server allocates or counts a value, and after an edit kubernetes_manifest expects the old one and fails.",
    "Put a null in its place and list what holds it in computed_fields, as convert does.",
    fixable=True,
)
IMMUTABLE_TRAP = rule(
    "immutable-trap",
    (OFF, OFF, WARNING),
    "Kubernetes refuses edits to a Job, a Pod, a binding's role or an immutable ConfigMap or Secret, on every apply.",
    "List a terraform_data that changes with it in replace_triggered_by, or apply with -replace=ADDRESS.",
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
CANNOT_CARRY = rule(
    "cannot-carry",
    (ERROR, OFF, WARNING),
    "None of the resource types that may be used can hold this object exactly.",
    "Convert with --resource manifest,kubectl.",
)
FALLBACK = rule(
    "fallback",
    SILENT,
    "The preferred resource type cannot hold an object exactly, so it has the next one that can.",
    "Nothing to do.",
)
UNSAFE_REGENERATION = rule(
    "unsafe-regeneration",
    FATAL,
    "The new output, or a plan, would make Terraform destroy something that is still wanted, or that cannot be told.",
    "Follow the steps in the message, or write with --force.",
)
CHANGED_OBJECTS = rule(
    "changed-objects",
    (NOTE, OFF, OFF),
    "Compared with the old output, these objects are new or will be destroyed.",
    "Nothing to do, if that is what you meant.",
)
DESTROYS_DATA = rule(
    "destroys-data",
    FATAL,
    "Terraform would delete a Namespace, CRD, claim or volume, with which much goes, or a protected object.",
    "Put it back in the input, let go of it with --retain, or destroy it with --force.",
)
HANDED_OVER = rule(
    "handed-over",
    (NOTE, OFF, OFF),
    "An object changes its resource type or API version. The next apply hands it over, and keeps it.",
    "Apply that with no other change. Once every state has been applied, regenerate with --caught-up.",
)
SHARED_FIELDS = rule(
    "shared-fields",
    REFUSED,
    "An edit removes something from an object that was taken over. The plan fails while an earlier manager owns it.",
    "Run: terraform show -json | manifest2hcl adopt - --context NAME",
)
IMMUTABLE_FIELD = rule(
    "immutable-field",
    (WARNING, ERROR, ERROR),
    "An edit changes a field that Kubernetes cannot change, so the apply fails unless the object is replaced.",
    "Undo the edit, or run terraform apply -replace=ADDRESS.",
)
EDIT_BEFORE_DEFAULTS = rule(
    "edit-before-defaults",
    FATAL,
    "The server's defaults must be applied once before an edit that moves or removes what holds them.",
    "Convert the input as it was and apply that, and then make the edit.",
)
UNKNOWN_DEFAULTS = rule(
    "unknown-defaults",
    (WARNING, OFF, OFF),
    "With no CRD at hand, an edited part is made computed, so plans no longer show outside changes to it.",
    "Pass the CRD with --crds, which restores drift detection. kubectl get crds -o yaml prints a cluster's.",
)
REPLACED_ON_EDIT = rule(
    "replaced-on-edit",
    (WARNING, OFF, WARNING),
    "If a CRD has no schema, kubernetes_manifest deletes and recreates an instance at every edit.",
    "Convert with --resource manifest,kubectl, which edits it in place.",
)
UNDECLARED_FIELD = rule(
    "undeclared-field",
    (WARNING, WARNING, ERROR),
    "The CRD allows this field without declaring it, and kubernetes_manifest refuses or discards it.",
    "Convert with --resource manifest,kubectl.",
)
CONTROLLER_FIELD = rule(
    "controller-field",
    (NOTE, OFF, OFF),
    "A controller comes to own this field, and kubectl_manifest would reset it at every edit.",
    "Nothing to do. To be rid of the note, take the field out of the input.",
)
UNKNOWN_VALUE = rule(
    "unknown-value",
    REFUSED,
    "A value in a Terraform input depends on something that only Terraform can work out.",
    "Convert the plan instead: terraform plan -out=plan && terraform show -json plan | manifest2hcl convert --to yaml",
)
MISSING_FILE = rule(
    "missing-file",
    FATAL,
    "A resource reads a file that does not exist, so the plan fails.",
    "Mend the path, or add the file.",
)
UNDECODABLE_FILE = rule(
    "undecodable-file",
    FATAL,
    "Terraform's yamldecode refuses this file, so the plan fails.",
    "Give it one YAML document.",
)
OLD_BLOCKS = rule(
    "old-blocks",
    (WARNING, OFF, OFF),
    "Objects move here from other resources of the state. Terraform refuses that while their old blocks declare them.",
    "Delete those blocks, or take these objects out of their count or for_each.",
)
IMPORT_IN_MODULE = rule(
    "import-in-module",
    (NOTE, OFF, OFF),
    "Terraform ignores the import blocks of a child module, and OpenTofu refuses them.",
    "Put the import blocks in the root module.",
)
PROVIDER_UNCONFIGURED = rule(
    "provider-unconfigured",
    REFUSED,
    "Without a block of its own, the kubectl provider uses the shell's current cluster, whatever kubernetes uses.",
    'Add a provider "kubectl" block for the same cluster.',
)
LINE_ENDS = rule(
    "line-ends",
    (WARNING, OFF, OFF),
    "If git gives a Terraform file CRLF line ends, the text in its heredocs reaches the cluster with them.",
    "Add this line to .gitattributes: *.tf text eol=lf",
)
DECLARED_TWICE = rule(
    "declared-twice",
    REFUSED,
    "Another file beside the output declares the same resource, which Terraform refuses.",
    "Remove the older file or block.",
)
PROVIDER_NEEDED = rule(
    "provider-needed",
    (NOTE, OFF, OFF),
    "Terraform cannot find alekc/kubectl unless required_providers names it.",
    "Write the output with -o or --out-dir, which adds an override file that does.",
)
