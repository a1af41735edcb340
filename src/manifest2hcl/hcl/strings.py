"""Write text as a quoted string or a heredoc that evaluates to exactly that text."""

import re
import unicodedata
from functools import lru_cache

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.text import is_visible

_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_KEYWORDS = frozenset({"for", "for_each", "in", "if", "else", "endif", "endfor", "true", "false", "null"})
IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")
_UNINDENTED_LINE = r"\n[^ \t\n]"
# Terraform leaves blank lines as they are, so they get no indentation.
_START_OF_TEXT_LINE = r"\n(?=[ \t]*[^ \t\n])"


# CRDs embed the same types again and again, so most of their text repeats.
@lru_cache(maxsize=4096)
def literal(text: str, indent: str) -> str:
    """The most readable form that is exact, for a value on a line indented by `indent`."""
    return ("\n" in text and _heredoc(text, indent)) or quoted(text)


def quoted(text: str) -> str:
    if type(text) is Expression:
        return text.code or f'"{_template(text.parts, in_quotes=True)}"'
    return f'"{_inert(_escaped(text))}"'


def template_of(text: str) -> str:
    """What a template file would hold for it."""
    return _template(text.parts, in_quotes=False) if type(text) is Expression else _inert(text)


@lru_cache(maxsize=8192)
def key(name: str) -> str:
    if type(name) is Expression:
        return f"({name.code})" if name.code else quoted(name)
    if IDENTIFIER.fullmatch(name) and name not in _KEYWORDS:
        return name
    # terraform fmt aligns by grapheme clusters. With only whole letters left raw, that is the length.
    return "".join(char if char.isascii() or _stands_alone(char) else _code_point(char) for char in quoted(name))


def _heredoc(text: str, indent: str) -> str | None:
    """None if no heredoc can be exact."""
    if text.isspace() or not is_visible(text.replace("\n", " ").replace("\t", " ")):
        return None
    is_ended = text[-1] == "\n"
    body = template_of(text)
    body = "\n" + (body[:-1] if is_ended else body)
    if not body.isascii() and not all(map(_stands_alone, re.findall(r"\n[ \t]*([^\0-\x7f])", body))):
        return None  # An accent would cling to the indentation, and be stripped with it.
    marker = "EOT"
    if marker in body:
        taken = set(re.findall(r"EOT\d*", body))
        marker = next(name for number in range(len(taken) + 1) if (name := f"EOT{number or ''}") not in taken)
    # If every line is indented, <<- would strip that too.
    opener = "<<-" if re.search(_UNINDENTED_LINE, body) else "<<"
    if opener == "<<-":
        body = f"\n{indent}  ".join(re.split(_START_OF_TEXT_LINE, body))
    if is_ended:
        return f"{opener}{marker}{body}\n{indent}{marker}"
    return f"chomp({opener}{marker}{body}\n{indent}{marker}\n{indent})"


def _template(parts: tuple[str, ...], *, in_quotes: bool) -> str:
    pieces = []
    for text, code in zip(parts[::2], [*parts[1::2], None], strict=True):
        # A `$` right before `${` would turn it into an escape.
        plain = text.rstrip("$") if code else text
        pieces.append(_inert(_escaped(plain) if in_quotes else plain))
        pieces += [f'${{"{text[len(plain) :]}"}}'] if plain != text else []
        # terraform fmt would put odd spaces between `${` and a sign or a brace.
        pieces += [f"${{({code})}}" if code[0] in "-{" or code[-1] == "}" else f"${{{code}}}"] if code else []
    return "".join(pieces)


def _inert(text: str) -> str:
    return text.replace("${", "$${").replace("%{", "%%{") if "{" in text else text


def _escaped(text: str) -> str:
    if is_visible(text):
        return text.replace("\\", "\\\\").replace('"', '\\"')
    return "".join(_ESCAPES.get(char) or (char if is_visible(char) else _code_point(char)) for char in text)


def _code_point(char: str) -> str:
    return f"\\u{ord(char):04x}" if char <= "\uffff" else f"\\U{ord(char):08x}"


def _stands_alone(char: str) -> bool:
    """True if the character never joins the one before it into a grapheme cluster."""
    if char > "\uffff":
        is_emoji = "\U0001f300" <= char <= "\U0001faff" and not "\U0001f3fb" <= char <= "\U0001f3ff"
        return is_emoji or "\U0001d400" <= char <= "\U0001d7ff"
    # The one database that is the same in every Python.
    category = unicodedata.ucd_3_2_0.category(char)
    if category == "Lo":
        return not ("\u0d4e" <= char <= "\u1886" or "\ua960" <= char <= "\ua97f" or char >= "\ud7b0")
    return category[0] in "LNPSZ" and category not in ("Lm", "Sk")


def comment(text: str) -> str:
    """On one line, whatever it holds."""
    return f"# {text if is_visible(text) else _escaped(text)}"
