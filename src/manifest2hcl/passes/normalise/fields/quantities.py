"""Write quantities canonically. Custom resources have none in this sense: the server leaves theirs alone."""

from manifest2hcl.core import rules
from manifest2hcl.core.findings import Finding, Set
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import show_path
from manifest2hcl.kube.quantity import canonical
from manifest2hcl.kube.unusual_values import UnusualValue


def check(manifest: Manifest, unusual: UnusualValue) -> Finding | None:
    path, value, shape, _ = unusual
    if not shape or not shape.kind.endswith("quantity"):
        return None
    written = _as_json(value) if isinstance(value, float) else str(value)
    wanted = canonical(written, milli=shape.kind == "milliquantity")
    if wanted == value:
        return None
    name = show_path(path)
    if wanted is None:
        advice = "Write a number with an optional suffix, such as 250m, 2 or 512Mi."
        return Finding(rules.WRONG_TYPE, f'{name} is "{written}", which is no quantity', manifest, path, advice=advice)
    # The provider turns a number into text with ten significant digits.
    if wanted == written and len(written) <= 10:
        return Finding(rules.QUANTITY_AS_NUMBER, f"{name} is a number", manifest, path, Set(wanted))
    message = f'{name} is {written}, which the server sends back as "{wanted}"'
    return Finding(rules.QUANTITY_FORM, message, manifest, path, Set(wanted), advice=f'Write "{wanted}".')


def _as_json(number: float) -> str:
    """As kubectl sends it. That matters, since a quantity with an exponent keeps one."""
    text = repr(number)
    if "e" not in text or not 1e-6 <= abs(number) < 1e21:
        return text
    from decimal import Decimal

    return format(Decimal(text), "f")
