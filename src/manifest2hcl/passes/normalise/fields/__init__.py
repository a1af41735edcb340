"""Everything that depends on a field's type. The checks share one walk, since the walk is what takes the time."""

from collections.abc import Callable, Iterator
from itertools import accumulate

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.computed_fields import may_be_computed
from manifest2hcl.core.findings import Finding, Set
from manifest2hcl.core.model import Manifest
from manifest2hcl.kube.catalog import KindFacts
from manifest2hcl.kube.placeholders import is_placeholder
from manifest2hcl.kube.shapes import Shape
from manifest2hcl.kube.unusual_values import ABSENT, UnusualValue, unusual_values
from manifest2hcl.passes.normalise.fields import exactness, nulls, quantities, zeros
from manifest2hcl.passes.validate import conformance

Check = Callable[[Manifest, UnusualValue], Finding | None]

# Each check sees the value as the one before left it.
_CHECKS: tuple[Check, ...] = (
    conformance.check_present,
    nulls.check,
    conformance.check_known,
    exactness.check_type,
    zeros.check,
    conformance.check_type,
    quantities.check,
    exactness.check_base64,
    exactness.check_precision,
    exactness.check_unicode,
    conformance.check_digits,
    conformance.check_allowed,
    conformance.check_gate,
    conformance.check_constraints,
    conformance.check_merge_keys,
)
_EXCUSED_IF_COMPUTED = (rules.EMPTY_VALUE, rules.QUANTITY_FORM, rules.BASE64_FORM)


def mend_fields(bundle: Bundle) -> Iterator[Finding]:
    for manifest in bundle:
        facts = bundle.catalog.of(manifest)
        for unusual in unusual_values(manifest.body, facts.shape):
            if manifest.in_manifest_resource and _is_workaround(manifest, unusual):
                continue
            for check in _CHECKS:
                if not (finding := check(manifest, unusual)) or _goes_unchecked(finding, facts):
                    continue
                yield _weighed(finding, manifest, facts)
                # A required field that is empty still goes, so the apply works wherever the server does without it.
                if finding.rule is rules.MISSING_FIELD and unusual.value is not ABSENT:
                    continue
                if not isinstance(finding.edit, Set):
                    break
                unusual = unusual._replace(value=finding.edit.value)


def _goes_unchecked(finding: Finding, facts: KindFacts) -> bool:
    """Server-side apply knows of no keys below an untyped field, such as `items` in the schema of a CRD."""
    if finding.rule is not rules.DUPLICATE_MERGE_KEY:
        return False
    return any(shape.kind == "any" for shape in accumulate(finding.path[:-1], Shape.inside, initial=facts.shape))


def _weighed(finding: Finding, manifest: Manifest, facts: KindFacts) -> Finding:
    if finding.rule in _EXCUSED_IF_COMPUTED and may_be_computed(manifest, finding.path):
        return finding._replace(harmless=True)
    if finding.is_loss and finding.rule is rules.MEANINGFUL_NULL and not (facts.built_in or facts.crd):
        return finding._replace(is_loss=nulls.is_surely_stored(finding.path))
    return finding


def _is_workaround(manifest: Manifest, unusual: UnusualValue) -> bool:
    """A null or zero that is there to make the provider plan a computed part anew."""
    return not unusual.value and is_placeholder(manifest, unusual.path) and may_be_computed(manifest, unusual.path)
