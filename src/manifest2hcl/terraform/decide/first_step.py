"""What to apply with -target before Terraform can plan the rest."""

from collections.abc import Mapping

from manifest2hcl.kube.kinds import CRD
from manifest2hcl.terraform.decide.graph import Graph
from manifest2hcl.terraform.resources import Placement
from manifest2hcl.terraform.subject import Subject


def first_step(graph: Graph, placements: Mapping[Subject, Placement]) -> list[Subject]:
    """-target takes dependencies along. So one CRD is made to depend on the others, to keep the command short."""
    instances = [
        item for item in placements if item.manifest in item.peers.crd_of and placements[item].type.plans_online
    ]
    early: dict[Subject, None] = {}
    for instance in instances:
        # Without a schema the provider plans by dry run, which needs the namespace.
        kinds = (CRD,) if instance.facts.shape.kind == "struct" else (CRD, "Namespace")
        early |= {other: None for other in graph.direct(instance) if other.manifest.group_kind in kinds}
    if not early:
        return []
    lead, *others = sorted(early, key=lambda subject: subject.name if subject.manifest.group_kind == CRD else "~")
    return [lead, *(other for other in others if not graph.follow(lead, other))]
