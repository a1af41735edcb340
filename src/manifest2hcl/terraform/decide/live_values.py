"""Look a chart's random values up in the live objects. Once one is taken over, the file lacks the value in use."""

import re
from typing import Any

from manifest2hcl.core.expressions import Expression, arguments_of, joined, substituted
from manifest2hcl.core.values import dig, grouped
from manifest2hcl.hcl.calls import call, one_line
from manifest2hcl.kube.stencil import Whereabouts, escaped
from manifest2hcl.terraform.blocks import live_objects
from manifest2hcl.terraform.decide.random_field import RandomField
from manifest2hcl.terraform.decide.random_values import SHORTEST_TELLING, RandomValues, may_be_live
from manifest2hcl.terraform.subject import Subject


def look_up_live_values(kept: RandomValues) -> set[Subject]:
    """Gives the objects that have to be looked up."""
    fields = [field for field in kept.fields if may_be_live(field.subject)]
    fields += [field for field in kept.checksums if _is_live_checksum(field)]
    holders = grouped([field for field in fields if field.stencil.is_whole], lambda field: field.stencil.text)
    for field in fields:
        sources = [field, *(other for other in holders.get(field.stencil.text, ()) if other is not field)][:2]
        # An ejected Secret is one variable, and none of its text may stay in the file.
        if field.stencil.is_whole or (field.subject.settings.eject and field.subject.manifest.is_secret):
            _try(field, *(_live(source, is_base64=field.is_base64) for source in sources))
        else:
            _try(field, _spliced(field, holders, kept.earlier))
    # A hook, or an object that has come since, needs the password that is in use too.
    for field in kept.fields:
        if not may_be_live(field.subject) and (held := _held_in(field.stencil.text, holders)):
            _try(field, _from_others(field, held, kept.earlier))
    return {field.subject for field in fields}


def _is_live_checksum(field: RandomField) -> bool:
    """One that an edit has changed stays changed, or the pods would not roll."""
    subject = field.subject
    is_newly_adopted = subject.is_adopted and not (subject.old and subject.old.was_adopted)
    was_live = arguments_of(field.old_value, "try") is not None
    return (is_newly_adopted or was_live) and subject.facts.built_in and not subject.is_run


def _try(field: RandomField, *look_ups: str) -> None:
    field.set(call("try", *look_ups, field.subject.manifest.get(*field.path)))


def _spliced(field: RandomField, holders: dict[str, list[RandomField]], earlier: dict[str, str]) -> Any:
    """Text that is random in part follows the chart, with those parts taken from what is live."""

    def live_part(part: str, where: Whereabouts) -> str:
        found: list[str] = [_live(holders[part][0], is_base64=False)] if part in holders else _in_own_text(field, where)
        # One part that is new must not cost the others their live values.
        found += [earlier.get(part, part)] if field.stencil.parts[1:] else []
        return call("try", *found) if found[1:] else found[0]

    return field.value_of(field.stencil.filled(live_part))


def _in_own_text(field: RandomField, where: Whereabouts) -> list[str]:
    text = _live(field, is_base64=False)
    pattern = _with_values(where.line_pattern, field)
    line = (
        _element(call("regexall", pattern, text), where.occurrence)
        if where.occurrence
        else call("regex", pattern, text)
    )
    nearby = [call("one", call("regexall", near, text)) for near in where.near_patterns]
    return [_element(line, where.group), *(_element(match, 0) for match in nearby)]


def _element(listed: Expression, index: int) -> Expression:
    return Expression.of(f"{one_line(listed)}[{index}]")


def _with_values(pattern: str, field: RandomField) -> str:
    """The live text has the value of each variable."""
    codes = {escaped(str(Expression.of(code))): joined("\\Q", Expression.of(code), "\\E") for code in field.codes}
    return substituted(pattern, codes)


def _held_in(text: str, holders: dict[str, list[RandomField]]) -> dict[str, str]:
    """The look-up of each live value that is in the text. A short one may be there by chance."""
    found = [value for value in holders if value == text or (len(value) >= SHORTEST_TELLING and value in text)]
    return {value: _live(holders[value][0], is_base64=False) for value in found}


def _from_others(field: RandomField, held: dict[str, str], earlier: dict[str, str]) -> Any:
    look_ups = {earlier.get(value, value): look_up for value, look_up in held.items()}
    return field.value_of(field.stencil.filled(lambda part, _: substituted(earlier.get(part, part), look_ups)))


def _live(field: RandomField, *, is_base64: bool) -> Expression:
    """The code for its place in the live object, which fails if there is none."""
    code, holder = f"{live_objects(field.subject.name)}[0]", field.subject.manifest.body
    for step in field.path:
        holder = dig(holder, step)
        if isinstance(step, int) and (name := dig(holder, "name")):
            code = f"[for item in {code} : item if item.name == {one_line(name)}][0]"
        else:
            code += f".{step}" if re.fullmatch(r"[A-Za-z]\w*", str(step), re.ASCII) else f"[{one_line(step)}]"
    # The data source has a null for each field that the object lacks, which `try` would take for a value.
    live = call("coalesce", Expression.of(code))
    if field.is_base64 == is_base64:
        return live
    return call("base64encode" if is_base64 else "base64decode", live)
