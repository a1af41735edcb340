"""The commonest refusals that no schema holds, because they depend on more than one value."""

from collections.abc import Iterator
from typing import Any

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.values import Members, Path
from manifest2hcl.kube.alternatives import alternatives_in
from manifest2hcl.kube.refusals import networking, others, pods, workloads
from manifest2hcl.kube.refusals.checks import CONFLICT, MISSING, Refusal, is_set
from manifest2hcl.kube.shapes import Shape

_CHECKS = pods.CHECKS | workloads.CHECKS | networking.CHECKS | others.CHECKS
# A CRD's schema is most of a large input, and the server does not look at an autoscaler's selectors.
_PASSED_OVER = ("JSONSchemaProps", "MetricIdentifier")


def refusals(value: Any, shape: Shape, path: Path = ()) -> Iterator[Refusal]:
    """Each has its whole path. A value that only Terraform can work out is taken to be right."""
    if type(value) is list and shape.kind == "list" and shape.member:
        for index, element in enumerate(value):
            yield from refusals(element, shape.member, (*path, index))
        return
    struct = shape.name.rpartition(".")[2]
    if type(value) is not dict or not struct or struct in _PASSED_OVER or Expression in map(type, value):
        return
    if struct == "StatefulSetSpec":
        value = workloads.with_claims_as_volumes(value)
    found = [*_among_alternatives(value, shape), *(_CHECKS[struct](value) if struct in _CHECKS else ())]
    yield from (refusal._replace(path=(*path, *refusal.path)) for refusal in found)
    for key, member in value.items():
        if type(member) in (dict, list) and key in shape.fields:
            yield from refusals(member, shape.fields[key], (*path, key))


def _among_alternatives(members: Members, shape: Shape) -> Iterator[Refusal]:
    if not (alternatives := alternatives_in(shape)):
        return
    given = [key for key in members if key in alternatives.fields and is_set(members[key])]
    # An expression may come to null.
    sure = [key for key in given if type(members[key]) is not Expression]
    if len(sure) > 1:
        yield Refusal(CONFLICT, (sure[1],), f"cannot be set together with {sure[0]}")
    # A field that is not known may be an alternative that came later.
    if alternatives.is_needed and not given and members.keys() <= shape.fields.keys():
        choice = ", ".join(alternatives.fields) if len(alternatives.fields) < 7 else "the kinds of volume"
        yield Refusal(MISSING, (), f"needs one of {choice}")
