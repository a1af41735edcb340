"""Replace the objects that cannot be edited and hold nothing of their own, whenever they change."""

from typing import Any

from manifest2hcl.core.expressions import expressions_in, joined
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import dig, without
from manifest2hcl.hcl.calls import call
from manifest2hcl.kube.catalog import KindFacts
from manifest2hcl.kube.defaults import Reach, with_defaults
from manifest2hcl.kube.kinds import BINDINGS, CONFIGURATION, JOB, RUNNING_KINDS, traits_of
from manifest2hcl.terraform.digests import digest_of

_CONTENT = ("immutable", "type", "data", "binaryData")


def replace_trigger(group_kind: str, body: dict[str, Any], *, had_one: bool = False) -> Any:
    """A value that changes with what Kubernetes cannot change. None if the object is not to be replaced unasked."""
    if group_kind in BINDINGS:
        parts = [dig(body, "roleRef", key) for key in ("kind", "name")]
        is_named = all(isinstance(part, str) for part in parts)
        return joined(parts[0], "/", parts[1]) if is_named else digest_of(body.get("roleRef"))
    if group_kind in RUNNING_KINDS:
        spec = body.get("spec")
        if group_kind == JOB and isinstance(spec, dict):
            spec = without(spec, *traits_of(JOB).mutable.split())
        return digest_of(spec)
    # An object that has once been immutable cannot go back either.
    if group_kind in CONFIGURATION and (body.get("immutable") or had_one):
        digest = digest_of([body.get(key) for key in _CONTENT])
        return call("sensitive", digest) if group_kind == "Secret" else digest
    return None


def is_refused(old: dict[str, Any], new: Manifest, facts: KindFacts) -> bool:
    """Whether the server refuses the edit, in an object of a kind that is replaced for that."""
    kind = new.group_kind
    if replace_trigger(kind, old) is None:
        return False
    before, after = (with_defaults(body, facts, Reach.ALL) for body in (old, new.body))
    # A Pod's images can change, and what is not known yet may stay.
    if kind == "Pod" or any(expressions_in(after.get("spec") or after.get("data"))):
        return False
    return bool(replace_trigger(kind, before) != replace_trigger(kind, after, had_one=True))
