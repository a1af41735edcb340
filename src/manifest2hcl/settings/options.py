"""Every option of a conversion, declared once. The flags and the JSON Schema are both made from this table."""

from typing import Any, NamedTuple

FILE_NAME = "manifest2hcl.yaml"
# How a value is given. PATH and PATHS are TEXT and LIST that name files. ENTRIES is a mapping, or KEY=VALUE for each
# use of the flag. RANKING is some of the choices in order, as a list or with commas between them.
FLAG, TEXT, LIST, PATH, PATHS, ENTRIES, RANKING = "flag", "text", "list", "path", "paths", "entries", "ranking"
# Where a key is allowed besides a conversion: in one of its rules, and in the settings and flags of lint and clean.
RULE, LINT = "rule", "lint"


class Option(NamedTuple):
    key: str
    form: str
    # The spellings of the flag and then the name of its value, if any. Empty if only the settings file has it.
    usage: str
    help: str
    choices: tuple[str, ...] = ()
    also_in: tuple[str, ...] = ()
    # For a value with structure: what to add to its JSON Schema.
    schema: dict[str, Any] | None = None


# The options under this heading may also make up an entry of `inputs`.
RENDERING = "Helm and kustomize"
RESOURCE_TYPES = ("manifest", "typed", "kubectl")


def record(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "additionalProperties": False}


_STRING = {"type": "string"}
_DURATION = _STRING | {"description": "Such as 90s or 10m.", "pattern": r"^([0-9.]+(ms|s|m|h))+$"}
_CONDITION = record(
    type=_STRING | {"description": "The condition's type."},
    status=_STRING | {"description": 'Its status; "True" unless given.'},
)
_WAIT = record(
    rollout={"description": "Wait for the rollout to finish.", "type": "boolean"},
    fields={
        "description": "Paths, each with a pattern that its value must match.",
        "type": "object",
        "additionalProperties": _STRING,
    },
    conditions={"description": "Status conditions.", "type": "array", "items": _CONDITION | {"required": ["type"]}},
)
_TIMEOUTS = record(create=_DURATION, update=_DURATION, delete=_DURATION)

# By the heading under which `convert --help` shows them.
# fmt: off
GROUPS: dict[str, tuple[Option, ...]] = {
    "Input": (
        Option("inputs", PATHS, "", "Files, folders, URLs, charts and kustomizations."),
        Option("crds", PATHS, "--crds PATH", "CRDs to read for scope and schema only: manifests, a chart or a .tf.",
               also_in=(LINT,)),
        Option("kubernetes_version", TEXT, "--kubernetes-version VERSION",
               "The cluster to judge by, such as 1.33; the newest unless given.", also_in=(LINT,)),
        Option("api_versions", LIST, "--api-versions GROUP/VERSION[/KIND]", "More APIs for a chart to see."),
        Option("include", LIST, "--include SELECTOR", "Emit only these objects."),
        Option("exclude", LIST, "--exclude SELECTOR", "Leave these objects out."),
    ),
    RENDERING: (
        Option("kustomize", PATH, "-k --kustomize DIR", "Build this kustomization."),
        Option("helm", PATH, "--helm CHART", "Render this chart: a folder, an archive, an address, or a name."),
        Option("release", TEXT, "--release NAME", "The release's name; the chart's unless given."),
        Option("values", PATHS, "--values FILE", "Values for the chart. The settings file takes mappings too.",
               schema={"type": "array", "items": {"anyOf": [_STRING, {"type": "object"}]}}),
        Option("repo", TEXT, "--repo URL", "The repository that has the chart."),
        Option("version", TEXT, "--chart-version VERSION", "The chart's version, if it is not a local one."),
    ),
    "Output": (
        Option("output", PATH, "-o --output FILE", "Write to this file."),
        Option("out_dir", PATH, "--out-dir DIR", "Write one file for each input file into this folder."),
        Option("split", TEXT, "--split", "With --out-dir, write one file for each object or kind.", ("object", "kind")),
        Option("to", TEXT, "--to", "The output format; hcl unless given.", ("hcl", "yaml", "json")),
        Option("map_only", FLAG, "-M --map-only", "Write bare HCL maps, Secrets included, and no resources."),
        Option("force", FLAG, "--force", "Write although regenerating would stop."),
    ),
    "Changing objects": (
        Option("namespace", TEXT, "-n --namespace NAME", "For namespaced objects that have none.", also_in=(LINT,)),
        Option("force_namespace", TEXT, "--force-namespace NAME",
               "Move the objects to this namespace, with the references to them."),
        Option("set", LIST, "--set SELECTOR:PATH=VALUE", "Set a field to YAML, in which ${...} is live Terraform."),
        Option("image", LIST, "--image NAME=REF", "Replace an image wherever it runs."),
        Option("roll_on_change", FLAG, "--roll-on-change",
               "Restart a workload when a ConfigMap or Secret that it uses changes."),
        Option("labels", ENTRIES, "--label K=V|K-", "Set or remove a label.", also_in=(RULE,)),
        Option("annotations", ENTRIES, "--annotation K=V|K-", "Set or remove an annotation.", also_in=(RULE,)),
        Option("pod_templates", FLAG, "--pod-templates", "Give pod templates those labels and annotations too.",
               also_in=(RULE,)),
        Option("patches", PATHS, "--patch PATH", "Files of label and annotation patches."),
        Option("lean_crds", FLAG, "--lean-crds", "Drop the descriptions of CRDs, and keep their schemas out of plans."),
        Option("strip", LIST, "", "More paths to remove, such as spec.ports[*].nodePort.", also_in=(RULE,)),
        Option("keep", LIST, "", "Paths that normalising may not change.", also_in=(RULE,)),
    ),
    "Owners": (
        Option("owner", TEXT, "--owner KIND/NAME", "Add an ownerReference to this object.", also_in=(RULE,)),
        Option("owner_uid", TEXT, "--owner-uid UID", "The owner's live uid, for YAML and JSON.", also_in=(RULE,)),
        Option("controller", FLAG, "--controller", "Mark the owner as the controller.", also_in=(RULE,)),
        Option("block_owner_deletion", FLAG, "--block-owner-deletion",
               "Make a foreground deletion of the owner wait for these objects.", also_in=(RULE,)),
    ),
    "Terraform": (
        Option("resource", RANKING, "--resource TYPE[,TYPE...]",
               "Resource types in order of preference: manifest, typed, kubectl.", RESOURCE_TYPES, also_in=(RULE,)),
        Option("secrets", TEXT, "--secrets", "The type for Secrets. With manifest, plans print their values.",
               ("typed", "manifest")),
        Option("vars", LIST, "--var NAME", "Make ${NAME} in the input a Terraform variable."),
        Option("import", FLAG, "--import", "Add import blocks, to adopt live objects."),
        Option("state", PATH, "--state FILE", "What terraform show -json prints. Its objects are taken over."),
        Option("retain", LIST, "--retain SELECTOR", "Create and update these objects, but never delete them.",
               schema={"anyOf": [{"type": "array", "items": _STRING}, {"enum": [False]}]}),
        Option("name_template", TEXT, "--name-template JINJA",
               "Resource names, such as '{{ kind | snake }}_{{ name }}'."),
        Option("provider", TEXT, "-p --provider kubernetes.ALIAS", "The provider for every block."),
        Option("kubectl_provider", TEXT, "--kubectl-provider kubectl.ALIAS", "The provider for kubectl_manifest."),
        Option("computed_fields", LIST, "", "More paths for which the provider accepts any answer.", also_in=(RULE,)),
        Option("depends_on", LIST, "", "Terraform addresses, or KIND/NAME selectors of objects in the input.",
               also_in=(RULE,)),
        Option("wait", TEXT, "", "What to wait for after an apply. Give one of the three.", also_in=(RULE,),
               schema=_WAIT),
        Option("timeouts", TEXT, "", "How long Terraform waits.", also_in=(RULE,), schema=_TIMEOUTS),
        Option("force_conflicts", FLAG, "", "Take fields over from other managers.", also_in=(RULE,)),
        Option("prevent_destroy", FLAG, "", "Make Terraform refuse any plan that destroys these objects.",
               also_in=(RULE,)),
    ),
    "Messages": (
        Option("ignore", LIST, "--ignore RULE", "Turn a rule off.", also_in=(LINT,)),
    ),
}
# fmt: on
OPTIONS = {option.key: option for group in GROUPS.values() for option in group}


def options_in(place: str) -> list[Option]:
    return [option for option in OPTIONS.values() if place in option.also_in]
