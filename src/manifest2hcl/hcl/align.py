"""Line up the `=` of neighbouring attributes, as `terraform fmt` does."""

import re

from manifest2hcl.hcl.literals import QUOTED_STRING

_ATTRIBUTE = rf"( *(?:[\w-]+|{QUOTED_STRING})) *= (.*)"
_STRING_OR_COMMENT = rf"{QUOTED_STRING}|#.*|//.*"


def align(text: str) -> str:
    lines = text.split("\n")
    run: list[tuple[int, re.Match[str]]] = []
    marker = None
    for number, line in enumerate([*lines, ""]):
        if marker:
            marker = None if line.strip() == marker else marker
            continue
        code = re.sub(_STRING_OR_COMMENT, "", line)
        marker = heredoc[1] if (heredoc := re.search(r"<<-?([\w-]+)\s*$", code)) else None
        attribute = re.fullmatch(_ATTRIBUTE, line)
        if attribute and sum(map(code.count, "([{")) == sum(map(code.count, ")]}")):
            run.append((number, attribute))
            continue
        for index, member in run:
            lines[index] = f"{member[1].ljust(max(len(other[1]) for _, other in run))} = {member[2]}"
        run = []
    return "\n".join(lines)
