"""Find out by dry runs which fields a server asks for, which values it allows, and which fields it drops.

OpenAPI alone would not do: it calls fields required that the server fills in, and lacks most rules for values.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from devtools import probe, specimens
from devtools.cluster import Cluster
from manifest2hcl.kube.formats import FORMATS
from manifest2hcl.kube.shapes import Shape
from manifest2hcl.kube.table import Kind, Table

# The server asks for these, although OpenAPI does not say so. Each is tried like those that OpenAPI lists.
ALSO_REQUIRED = """
    APIService.spec ConfigMapEnvSource.name ConfigMapKeySelector.name ConfigMapProjection.name
    ConfigMapVolumeSource.name Container.image CronJob.spec CustomResourceDefinitionVersion.schema DaemonSet.spec
    Deployment.spec HorizontalPodAutoscaler.spec Ingress.spec IngressClass.spec IngressClassSpec.controller
    IngressServiceBackend.port Job.spec JobTemplateSpec.spec PersistentVolume.spec PersistentVolumeClaim.spec
    PersistentVolumeClaimSpec.accessModes PersistentVolumeClaimSpec.resources PersistentVolumeSpec.accessModes
    PersistentVolumeSpec.capacity Pod.spec PodDNSConfigOption.name PodTemplateSpec.spec ReplicaSet.spec
    ReplicaSetSpec.template RuleWithOperations.apiGroups RuleWithOperations.apiVersions RuleWithOperations.operations
    RuleWithOperations.resources SecretEnvSource.name SecretKeySelector.name SecretProjection.name
    SecretVolumeSource.secretName Service.spec StatefulSet.spec VolumeResourceRequirements.requests
""".split()  # noqa: SIM905
# What the server asks of these depends on other fields, so one specimen says nothing about the next.
CONDITIONAL = """
    AzureDiskVolumeSource.diskURI HorizontalPodAutoscalerSpec.minReplicas
    NodeSelectorRequirement.key ObjectFieldSelector.fieldPath PodCertificateProjection.signerName
    ResourceFieldSelector.resource SleepAction.seconds StorageClass.provisioner Subject.name
""".split()  # noqa: SIM905
# A specimen is refused without this, but only since it has no other version to store.
ONE_MUST_BE_TRUE = "CustomResourceDefinitionVersion.storage"
_NONSENSE = "No such value!"
# Between them, these tell each format from the others.
_TEXTS = [
    *("a", "A", "1a", "1", "a-", "a_b", "a.b", "a.b.", "*.a.b", "a/b", "a:b", "/a", "5%", "a" * 16, "a" * 64),
    *("192.0.2.1", "192.0.2.0/24", "192.0.2.0/28"),
]
_UPPER_LIMITS = (30, 100, 511, 65535)


class Place(NamedTuple):
    """A field in a specimen."""

    known: Kind
    root: Shape
    path: probe.Path
    struct: Shape

    @property
    def field(self) -> tuple[str, str]:
        return self.struct.name, str(self.path[-1])

    def specimen(self, value: Any = specimens.SAMPLE) -> Any:
        return specimens.with_field(specimens.plain(self.known), self.root, self.path, value)


def places(table: Table) -> dict[tuple[str, str], list[Place]]:
    """Each field in each kind, under each field that holds its struct. The server's rules can differ among them."""
    found: dict[tuple[str, str], dict[Any, Place]] = defaultdict(dict)
    for known in specimens.kinds(table):
        root = table.shape(known.struct)
        for path, struct in specimens.fields(root, _is_probed_in(known)):
            place = Place(known, root, path, struct)
            if path not in (("apiVersion",), ("kind",)):
                holder = [step for step in path if step != 0][-2:]
                found[place.field].setdefault((known, *holder), place)
    return {field: list(by_holder.values()) for field, by_holder in found.items()}


def _is_probed_in(known: Kind) -> Callable[[Shape], bool]:
    skipped = ["ObjectMeta", "JSONSchemaProps", "EphemeralContainer"]
    # The other workloads have the same rules for a pod as a Deployment has.
    skipped += [] if known.kind in ("Pod", "Deployment") else ["PodSpec"]
    return lambda struct: specimens.struct_name(struct) not in skipped


class Trials:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster

    def answer(self, place: Place, value: Any = specimens.SAMPLE) -> tuple[bool, Any]:
        return specimens.dry_run(self.cluster, place.known, place.specimen(value))

    def is_required(self, field: list[Place]) -> bool:
        valid = [place for place in field if self.answer(place)[0]]
        return bool(valid) and not any(self.answer(place, probe.ABSENT)[0] for place in valid)

    def drops(self, field: list[Place]) -> bool:
        answers = [(place, *self.answer(place)) for place in field]
        echoes = [probe.dig(echo, place.path) for place, is_valid, echo in answers if is_valid]
        return bool(echoes) and all(echo is probe.ABSENT for echo in echoes)

    def allowed(self, field: list[Place], choices: list[str]) -> str:
        """What the field allows wherever it stands, in the spelling of formats.py. `choices` are OpenAPI's."""
        spellings = {spelling for place in field if (spelling := self._allowed_at(place, choices)) is not None}
        if "" in spellings or any(re.match(r"@|\d+\.\.", spelling) for spelling in spellings):
            return spellings.pop() if len(spellings) == 1 else ""
        return "|".join(sorted({choice for spelling in spellings for choice in spelling.split("|")}))

    def _allowed_at(self, place: Place, choices: list[str]) -> str | None:
        """None if the server takes no value here, which says nothing about the field."""
        shape = place.struct.fields[place.field[1]]
        is_list = shape.kind == "list"
        kind = shape.member.kind if is_list else shape.kind

        def ask(value: Any) -> tuple[bool, Any]:
            return self.answer(place, [value] if is_list else value)

        if kind == "integer":
            return _range(lambda number: ask(number)[0], shape.drops_zero)
        if kind not in ("string", "int-or-string"):
            return ""
        is_valid, refusal = ask(_NONSENSE)
        if is_valid:
            return ""
        if choices := choices or _listed(refusal["message"]):
            return "|".join(choices) if any(ask(choice)[0] for choice in choices) else None
        values = _TEXTS if kind == "string" else [*_TEXTS, -1, 1, 100]
        verdicts = [ask(value)[0] for value in values]
        return next(_formats(values, verdicts), "") if any(verdicts) else None


def _listed(message: str) -> list[str]:
    found = re.search(rf'"{_NONSENSE}": supported values: ((?:"[^"]*"(?:, )?)+)', message)
    return re.findall(r'"([^"]*)"', found[1]) if found else []


def _formats(values: list[Any], verdicts: list[bool]) -> Iterator[str]:
    for name, allowed in FORMATS.items():
        if (name in ("port", "count-or-share")) != (-1 in values):
            continue
        if [bool(allowed.accepts(value)) for value in values] == verdicts:
            yield f"@{name}"


def _range(accepts: Callable[[int], bool], drops_zero: bool) -> str | None:
    if accepts(-1):
        return ""
    if not (accepts(1) or accepts(2)):
        return None
    # Where 0 stands for no value, it is never looked at.
    low = 1 if not accepts(0) and not drops_zero else 0
    high = next((limit for limit in _UPPER_LIMITS if accepts(limit) and not accepts(limit + 1)), "")
    return f"{1 if high == 65535 and drops_zero else low}..{high}"
