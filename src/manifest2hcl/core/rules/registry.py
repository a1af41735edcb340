"""How a rule is declared."""

from manifest2hcl.core.findings import Level, Rule

OFF, NOTE, WARNING, ERROR = Level
RULES: dict[str, Rule] = {}
PARTS: dict[str, Rule] = {}


def rule(id: str, levels: tuple[Level, Level, Level], explanation: str, remedy: str, fixable: bool = False) -> Rule:
    RULES[id] = Rule(id, *levels, explanation, remedy, fixable)
    return RULES[id]


def part_of(whole: Rule, id: str, levels: tuple[Level, Level, Level] | None = None, remedy: str = "") -> Rule:
    """It is reported as `whole`, since it asks the same of the user."""
    PARTS[id] = Rule(whole.id, *(levels or whole[1:4]), whole.explanation, remedy or whole.remedy, whole.fixable, id)
    return PARTS[id]


# Levels in convert, in lint on YAML, and in lint on Terraform files.
FATAL = (ERROR, ERROR, ERROR)
REFUSED = (ERROR, OFF, OFF)
MENDED = (OFF, WARNING, ERROR)
BROKEN = (WARNING, ERROR, ERROR)
SURPRISING = (WARNING, WARNING, WARNING)
SILENT = (OFF, OFF, OFF)
