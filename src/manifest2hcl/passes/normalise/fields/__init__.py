"""Everything that depends on a field's type. The checks share one walk, since the walk is what takes the time."""

from collections.abc import Callable, Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Set
from manifest2hcl.core.model import Manifest, Path, show_path
from manifest2hcl.kube.suspects import Suspect, suspects
from manifest2hcl.passes.normalise.fields import nulls, quantities, scalars, zeros
from manifest2hcl.passes.validate import conformance

Check = Callable[[Manifest, Suspect], Finding | None]

# Each check sees the value as the one before left it.
_CHECKS: tuple[Check, ...] = (
    conformance.check_present,
    nulls.check,
    conformance.check_known,
    scalars.check_type,
    zeros.check,
    conformance.check_type,
    quantities.check,
    scalars.check_base64,
    scalars.check_precision,
    scalars.check_unicode,
    conformance.check_allowed,
    conformance.check_gate,
    conformance.check_constraints,
    conformance.check_merge_keys,
)
_EXCUSED_IF_COMPUTED = (rules.EMPTY_VALUE, rules.QUANTITY_FORM, rules.BASE64_FORM)


def mend_fields(bundle: Bundle) -> Iterator[Finding]:
    for manifest in bundle:
        for suspect in suspects(manifest.body, bundle.catalog.of(manifest).shape):
            for check in _CHECKS:
                if not (finding := check(manifest, suspect)):
                    continue
                is_excused = finding.rule in _EXCUSED_IF_COMPUTED and _is_computed(manifest, suspect.path)
                yield finding._replace(harmless=True) if is_excused else finding
                if not isinstance(finding.edit, Set):
                    break
                suspect = suspect._replace(value=finding.edit.value)


def _is_computed(manifest: Manifest, path: Path) -> bool:
    """Whether a Terraform resource tells the provider to accept any answer for this path."""
    if not manifest.in_terraform:
        return False
    listed = manifest.document.value.get("computed_fields") or ["metadata.annotations", "metadata.labels"]
    return not isinstance(listed, list) or any(show_path(path[:end]) in listed for end in range(len(path) + 1))
