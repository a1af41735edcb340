"""Events from ruamel.yaml's parser, for text prepared the way kubectl prepares it."""

import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.events import ScalarEvent

from manifest2hcl.read.parsed import Unreadable

try:
    from _ruamel_yaml import CParser
except ImportError:  # It has no wheel for the newest Pythons. The parser in Python is many times slower.
    CParser = None

NextEvent = Callable[[], Any]
Result = TypeVar("Result")

# What the parsers say to `{image: nginx:1.25}` and to "\'", which kubectl reads.
_TOO_STRICT = ("found unexpected ':'", "found unknown escape character")
# A colon inside a word, or the backslash of \'. A verbatim tag and an escaped backslash are matched to be skipped.
_HIDDEN = r"""!<[^\s>]*>|\\\\(?!\ *:)|(?P<backslash>\\)(?=')|(?<=[^\s"'\[\]{},])\ *(?P<colon>:+)(?=\S)"""


def parse(text: str, consume: Callable[[NextEvent], Result]) -> Result:
    """`consume` may be called a second time. Offsets in the marks of its events are offsets in `text`."""
    text = _prepared(text)
    try:
        try:
            return consume(_events(text) if CParser else _lenient_events(text))
        except MarkedYAMLError as error:
            if error.problem not in _TOO_STRICT:
                raise
            return consume(_lenient_events(text))
    except YAMLError as error:
        raise _explain(error, text) from None


def _prepared(text: str) -> str:
    if "\ufeff" in text:
        # Joined files have a byte-order mark at each seam. These swaps keep the length.
        for seam in ("\n", "\r\n"):
            text = text.replace(f"---{seam}\ufeff", f"--- {seam}")
        text = text.replace("\n\ufeff---", "\n\n---")
    # kubectl ends every line, which gives a final block scalar its line break.
    return text if text.endswith("\n") else text + "\n"


def _events(text: str) -> NextEvent:
    next_event: NextEvent
    if CParser:
        next_event = CParser(text.encode()).get_event
    else:
        from manifest2hcl.read.python_parser import python_events

        next_event = python_events(text).__next__
    next_event()
    return next_event


def _lenient_events(text: str) -> NextEvent:
    """The parser sees stand-ins for what it would refuse, so that such text is read at nearly its full speed."""
    unused = _unused_characters(text)
    colon, backslash = next(unused), next(unused)

    def hide(found: re.Match[str]) -> str:
        if found["backslash"]:
            return backslash
        return found[0].replace(":", colon) if found["colon"] else found[0]

    next_event = _events(re.sub(_HIDDEN, hide, text))

    def restored() -> Any:
        event = next_event()
        if type(event) is ScalarEvent and not event.value.isascii():
            event.value = event.value.replace(colon, ":").replace(backslash, "" if event.style == '"' else "\\")
        return event

    return restored


def _unused_characters(text: str) -> Iterator[str]:
    """Private-use characters that the text holds neither raw nor as an escape."""
    taken = {ord(char) for char in re.findall("[\ue000-\uf8ff]", text)}
    taken |= {int(digits, 16) for digits in re.findall(r"\\(?:u|U0000)([EeFf][0-9A-Fa-f]{3})", text)}
    yield from (chr(code) for code in range(0xE000, 0xF900) if code not in taken)
    raise Unreadable("the text uses every private-use character", 0)


def _explain(error: Any, text: str) -> Unreadable:
    if not isinstance(error, MarkedYAMLError):
        control = re.search("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]", text)
        offset = control.start() if control else 0
        return Unreadable("YAML cannot hold this control character; is the file binary?", offset)
    offset = min(error.problem_mark.index, len(text) - 1)
    if text.startswith("\t", offset):
        return Unreadable("YAML cannot be indented with tabs", offset)
    if text.startswith("```", offset):
        return Unreadable("this is a Markdown code fence, not YAML", offset)
    lines_above = text.rfind("\n", 0, max(text.rfind("\n", 0, offset), 0)) + 1
    if (space := text.find("\xa0", lines_above, offset + 1)) >= 0:
        return Unreadable("this is a no-break space, which YAML does not take for a space", space)
    offset = error.problem_mark.index
    if error.context_mark and error.context.endswith(("quoted scalar", "simple key")):
        offset = error.context_mark.index
    # The parser in Python quotes the text at fault, which may be part of a password.
    problem = (
        re.sub(r""",? (?:but (?:found|got) )?['"].*(?<!':')$""", "", error.problem) if not CParser else error.problem
    )
    return Unreadable(f"broken YAML: {' '.join(filter(None, [problem, error.context]))}", offset)
