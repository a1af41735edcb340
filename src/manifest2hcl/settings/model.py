"""The one settings model. Flags, manifest2hcl.yaml and the library all fill it, with the same keys."""

import re
from collections.abc import Mapping
from enum import Enum
from typing import Any, NamedTuple

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import expressions_in
from manifest2hcl.core.findings import Failure, Finding, did_you_mean
from manifest2hcl.hcl.interpolations import read_template
from manifest2hcl.hcl.strings import IDENTIFIER
from manifest2hcl.kube import table
from manifest2hcl.kube.names import entry_problem, name_problem
from manifest2hcl.settings import overrides
from manifest2hcl.settings.options import FLAG, OPTIONS, RESOURCE_TYPES, TEXT
from manifest2hcl.settings.overrides import Assignment, ImageChange
from manifest2hcl.settings.selectors import FieldPath, Selector

Options = Mapping[str, Any]
_ADDRESS = r'[A-Za-z_][\w-]*(?:\.[A-Za-z_][\w-]*|\[\d+\]|\["[\w./-]+"\])+'
_RESERVED_VARIABLES = ("source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals")


class Target(Enum):
    """What a conversion writes. It picks the passes."""

    RESOURCES = "Terraform resources"
    BARE_MAPS = "HCL maps"
    MANIFESTS = "YAML or JSON"


class Owner(NamedTuple):
    reference: Selector
    uid: str | None
    controller: bool
    block_owner_deletion: bool


class ObjectSettings(NamedTuple):
    """What to do to the objects that `select` matches, or to all. The settings file calls these rules."""

    select: Selector | None
    # A value of None removes the key.
    labels: Mapping[str, str | None]
    annotations: Mapping[str, str | None]
    pod_templates: bool
    owner: Owner | None
    # None if it is left to the chart.
    retain: bool | None
    # Resource types in order of preference; empty if none is asked for.
    resource: tuple[str, ...]
    strip: tuple[FieldPath, ...]
    keep: tuple[FieldPath, ...]
    computed_fields: tuple[FieldPath, ...]
    # Selectors, and Terraform addresses as text.
    depends_on: tuple[Selector | str, ...]
    wait: Options
    timeouts: Mapping[str, str]
    force_conflicts: bool | None
    prevent_destroy: bool
    # Whether every conversion has it, so that it need not match anything here.
    is_default: bool


class Settings(NamedTuple):
    to: str = "hcl"
    map_only: bool = False
    split: str | None = None
    namespace: str | None = None
    kubernetes_version: str | None = None
    include: tuple[Selector, ...] = ()
    exclude: tuple[Selector, ...] = ()
    name_template: str | None = None
    provider: str | None = None
    kubectl_provider: str | None = None
    resource: tuple[str, ...] = ()
    secrets: str = "typed"
    adopt: bool = False
    force: bool = False
    caught_up: bool = False
    eject: bool = False
    lean_crds: bool = False
    api_versions: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    per_object: tuple[ObjectSettings, ...] = ()
    assignments: tuple[Assignment, ...] = ()
    images: tuple[ImageChange, ...] = ()
    force_namespace: str | None = None
    roll_on_change: bool = False
    # Ids of rules to say nothing of.
    ignore: frozenset[str] = frozenset()

    @property
    def cluster(self) -> str:
        """The alias of its providers."""
        return (self.provider or self.kubectl_provider or "").partition(".")[2]

    @property
    def target(self) -> Target:
        if self.to != "hcl":
            return Target.MANIFESTS
        return Target.BARE_MAPS if self.map_only else Target.RESOURCES


def settings_from(options: Options) -> Settings:
    """`options` has the keys and types of a conversion in manifest2hcl.schema.json."""
    try:
        return _checked(_with_overrides(_settings(options), options))
    except ValueError as error:
        raise Failure(Finding(rules.INVALID_SETTING, str(error))) from None


def _settings(options: Options) -> Settings:
    variables = tuple(dict.fromkeys(options.get("vars", ())))
    # retain is a list of selectors, or one answer for all objects.
    for_all = {key: options[key] for key in options if key != "retain" or isinstance(options[key], bool)}
    selectors = () if "retain" in for_all else options.get("retain") or ()
    retained = [{"select": selector, "retain": True} for selector in selectors]
    # For Terraform that people own, a typed resource is worth a difference without effect.
    accepted = [rules.TYPED_DIFFERENCE.id] if options.get("eject") else []
    # A text or flag needs no line here, if Settings has a field of the same name.
    plain = [key for key in Settings._fields if key in OPTIONS and OPTIONS[key].form in (TEXT, FLAG)]
    return Settings(**{key: options[key] for key in plain if options.get(key) is not None})._replace(
        resource=_resource_types(options.get("resource")),
        include=tuple(map(Selector.parse, options.get("include", ()))),
        exclude=tuple(map(Selector.parse, options.get("exclude", ()))),
        adopt=bool(options.get("import")),
        namespace=_live(options.get("namespace"), variables),
        variables=variables,
        eject=bool(options.get("eject")),
        caught_up=bool(options.get("caught_up")),
        api_versions=tuple(map(_api_version, options.get("api_versions", ()))),
        per_object=tuple(_object_settings(rule, variables) for rule in [for_all, *retained, *options.get("rules", ())]),
        ignore=frozenset(map(known_rule, [*options.get("ignore", ()), *accepted])),
    )


def _with_overrides(settings: Settings, options: Options) -> Settings:
    namespace = settings.force_namespace
    if not (options.get("set") or options.get("image") or namespace):
        return settings
    settings = settings._replace(
        assignments=tuple(overrides.assignment(text, settings.variables) for text in options.get("set", ())),
        images=tuple(overrides.image_change(text, settings.variables) for text in options.get("image", ())),
        force_namespace=namespace and overrides.live_text(namespace, settings.variables, "--force-namespace"),
    )
    live = list(
        expressions_in([settings.force_namespace, settings.images, [item.codes for item in settings.assignments]])
    )
    if live and settings.target is Target.MANIFESTS:
        raise ValueError(f"${{...}} is live only in HCL, and not with --to {settings.to}. For the text ${{, write $${{")
    references = [reference for expression in live for reference in expression.references]
    for reference in references:
        if reference.startswith("var."):
            _check_variable(reference.removeprefix("var."))
    return settings


def _check_variable(name: str) -> None:
    if not IDENTIFIER.fullmatch(name) or name in _RESERVED_VARIABLES:
        raise ValueError(f'Terraform does not allow "{name}" as the name of a variable')


def known_rule(rule_id: str) -> str:
    if rule_id not in rules.RULES and rule_id not in rules.PARTS:
        raise ValueError(f'there is no rule "{rule_id}". {did_you_mean(rule_id, rules.RULES) or ""}'.strip())
    return rule_id


def _resource_types(given: Any) -> tuple[str, ...]:
    if given is None:
        return ()
    names = [str(name).strip() for name in (given if isinstance(given, list) else str(given).split(","))]
    for name in names:
        if name not in RESOURCE_TYPES:
            raise ValueError(f'"{name}" is no resource type. Choose from {", ".join(RESOURCE_TYPES)}')
    return tuple(dict.fromkeys(names))


def _live(value: Any, variables: tuple[str, ...]) -> str | None:
    return None if value is None else read_template(str(value), variables)[0]


def _entries(options: Options, section: str, variables: tuple[str, ...]) -> dict[str, str | None]:
    entries = {key: _live(value, variables) for key, value in options.get(section, {}).items()}
    for key, value in entries.items():
        if problem := entry_problem(section, key, value if type(value) is str else None):
            raise ValueError(f"{problem}. {rules.INVALID_LABEL.remedy}")
    return entries


def _object_settings(options: Options, variables: tuple[str, ...]) -> ObjectSettings:
    if len(options.get("wait", {})) > 1:
        raise ValueError('"wait" takes one of rollout, fields and conditions, since the provider allows only one')
    return ObjectSettings(
        select=Selector.parse(options["select"]) if "select" in options else None,
        labels=_entries(options, "labels", variables),
        annotations=_entries(options, "annotations", variables),
        pod_templates=bool(options.get("pod_templates")),
        owner=_owner(options),
        retain=options.get("retain"),
        resource=_resource_types(options.get("resource")),
        strip=tuple(map(_strippable, options.get("strip", ()))),
        keep=tuple(map(_keepable, options.get("keep", ()))),
        computed_fields=tuple(map(FieldPath.parse, options.get("computed_fields", ()))),
        depends_on=tuple(map(_dependency, options.get("depends_on", ()))),
        wait=options.get("wait", {}),
        timeouts=options.get("timeouts", {}),
        force_conflicts=options.get("force_conflicts"),
        prevent_destroy=bool(options.get("prevent_destroy")),
        is_default=bool(options.get("is_default")),
    )


def _owner(options: Options) -> Owner | None:
    uid, controller, blocks = (options.get(key) for key in ("owner_uid", "controller", "block_owner_deletion"))
    if options.get("owner") is None:
        if uid or controller or blocks:
            raise ValueError("--owner-uid, --controller and --block-owner-deletion need --owner")
        return None
    reference = Selector.parse(options["owner"])
    if {*reference.text} & {*"*?["} or "/" not in reference.text:
        raise ValueError(f'the owner "{reference.text}" must be one object: KIND/NAME or KIND/NAMESPACE/NAME')
    if uid is not None and not re.fullmatch(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", uid):
        raise ValueError(f'"{uid}" is not a uid; kubectl get KIND NAME -o jsonpath={{.metadata.uid}} shows it')
    return Owner(reference, uid, bool(controller), bool(blocks))


def _strippable(text: str) -> FieldPath:
    path = FieldPath.parse(text)
    if any(path.overlaps(needed) for needed in (("apiVersion",), ("kind",), ("metadata", "name"))):
        raise ValueError(f'stripping "{text}" would leave the object without its identity')
    return path


def _keepable(text: str) -> FieldPath:
    if (path := FieldPath.parse(text)).picks:
        raise ValueError(f'keep takes [0] or [*] for the elements of a list, and so not "{text}"')
    return path


def _dependency(text: str) -> Selector | str:
    if "/" in text.partition("[")[0]:
        return Selector.parse(text)
    if not re.fullmatch(_ADDRESS, text, re.ASCII):
        raise ValueError(f'depends_on takes a Terraform address or KIND/NAME, and "{text}" is neither')
    return text


def _api_version(text: str) -> str:
    if not re.fullmatch(r"[\w.-]+(?:/[\w.-]+){0,2}", text, re.ASCII):
        raise ValueError(f'"{text}" is not GROUP/VERSION or GROUP/VERSION/KIND')
    return text


def _checked(settings: Settings) -> Settings:
    if settings.kubernetes_version is not None and not table.facts_version(settings.kubernetes_version):
        raise ValueError(f'"{settings.kubernetes_version}" is no Kubernetes version from {table.VERSIONS[0]} on')
    for namespace in (settings.namespace, settings.force_namespace):
        if type(namespace) is str and (problem := name_problem("", "Namespace", namespace)):
            raise ValueError(f'the namespace "{namespace}" {problem}')
    for alias in (settings.provider, settings.kubectl_provider):
        if alias is not None and not re.fullmatch(rf"{IDENTIFIER.pattern}(?:\.{IDENTIFIER.pattern})?", alias):
            raise ValueError(f'"{alias}" is not a provider reference such as kubernetes.staging')
    for name in settings.variables:
        _check_variable(name)
    if settings.to != "hcl" and (settings.variables or settings.map_only):
        raise ValueError(f"--var and --map-only are for HCL, not for --to {settings.to}")
    retains = any(entry.retain for entry in settings.per_object)
    chooses_types = any(set(entry.resource) - {"manifest"} for entry in settings.per_object)
    if settings.target is not Target.RESOURCES and (retains or settings.adopt or settings.eject or chooses_types):
        raise ValueError(
            "--import, --eject, --retain and --resource need Terraform resources, so not --to or --map-only"
        )
    return settings
