"""The rule reference, for the terminal and for the manual."""

import textwrap

from manifest2hcl.core.findings import Level, Rule
from manifest2hcl.core.rules import PARTS, RULES

_SETTINGS = ("convert", "lint, YAML and JSON", "lint, Terraform")


def listing() -> str:
    width = max(map(len, RULES))
    return "\n".join(
        f"{rule.id:{width}}  {rule.explanation.partition('. ')[0].rstrip('.')}." for _, rule in sorted(RULES.items())
    )


def explanation(rule: Rule) -> str:
    levels = "\n".join(f"  {where + ':':21} {level}" for where, level in zip(_SETTINGS, _levels(rule), strict=True))
    fix = "\n\n`manifest2hcl clean` can mend it." if rule.fixable else ""
    return f"{rule.id}\n\n{textwrap.fill(rule.explanation, 80)}\n\n{textwrap.fill(rule.remedy, 80)}\n\n{levels}{fix}"


def markdown_table() -> str:
    rows = [["Rule", *_SETTINGS, "What it means", "Remedy"], ["---"] * 6]
    for _, rule in sorted(RULES.items()):
        rows.append([f"`{rule.id}`{' *' * rule.fixable}", *_levels(rule), rule.explanation + _parts(rule), rule.remedy])
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |\n" for row in rows)


def _parts(rule: Rule) -> str:
    ids = [f"`{part.part}`" for part in PARTS.values() if part.id == rule.id]
    return f" To turn only a part of it off, ignore {' or '.join(ids)}." if ids else ""


def _levels(rule: Rule) -> list[str]:
    names = [
        level.name.lower() if level else "-" for level in (rule.in_convert, rule.in_yaml, rule.in_manifest_resource)
    ]
    return ["mends it", *names[1:]] if rule.fixable and rule.in_convert is Level.OFF else names
