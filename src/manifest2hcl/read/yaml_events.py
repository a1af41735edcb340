"""Events from ruamel.yaml's C parser, for text prepared the way kubectl prepares it."""

from collections.abc import Callable
from typing import Any

from _ruamel_yaml import CParser
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from manifest2hcl.read.parsed import Unreadable

__all__ = ["YAMLError", "events", "explain"]


def events(text: str) -> Callable[[], Any]:
    """A function that gives the next event. Offsets in its marks are offsets in `text`."""
    if "\ufeff" in text:
        # Joined files have a byte-order mark at each seam. These swaps keep the length.
        for seam in ("\n", "\r\n"):
            text = text.replace(f"---{seam}\ufeff", f"--- {seam}")
        text = text.replace("\n\ufeff---", "\n\n---")
    # kubectl ends every line, which gives a final block scalar its line break.
    parser = CParser((text if text.endswith("\n") else text + "\n").encode())
    parser.get_event()
    return parser.get_event  # type: ignore[no-any-return]


def explain(error: Any, text: str) -> Unreadable:
    if not isinstance(error, MarkedYAMLError):
        offset = len(text.encode()[: error.position].decode(errors="ignore"))
        return Unreadable("YAML cannot hold this control character; is the file binary?", offset)
    offset = min(error.problem_mark.index, len(text))
    if text.startswith("\t", offset):
        return Unreadable("YAML cannot be indented with tabs", offset)
    if text.startswith("```", offset):
        return Unreadable("this is a Markdown code fence, not YAML", offset)
    lines_above = text.rfind("\n", 0, max(text.rfind("\n", 0, offset), 0)) + 1
    if (space := text.find("\xa0", lines_above, offset + 1)) >= 0:
        return Unreadable("this is a no-break space, which YAML does not take for a space", space)
    if error.context_mark and error.context.endswith(("quoted scalar", "simple key")):
        offset = error.context_mark.index
    return Unreadable(f"broken YAML: {' '.join(filter(None, [error.problem, error.context]))}", offset)
