"""Write text as a quoted string or a heredoc that evaluates to exactly that text."""

import re
from functools import lru_cache

from manifest2hcl.model import Expression

_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_KEYWORDS = frozenset({"for", "for_each", "in", "if", "else", "endif", "endfor", "true", "false", "null"})
IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")


def quoted(text: str) -> str:
    if type(text) is Expression:
        return text.code or f'"{_template(text.parts, in_quotes=True)}"'
    return f'"{_inert(_escaped(text))}"'


@lru_cache(maxsize=8192, typed=True)
def key(name: str) -> str:
    if type(name) is Expression:
        return f"({name.code})" if name.code else quoted(name)
    if IDENTIFIER.fullmatch(name) and name not in _KEYWORDS:
        return name
    # terraform fmt aligns by grapheme clusters. With only whole letters left raw, that is the length.
    return "".join(char if char.isascii() or _stands_alone(char) else _code_point(char) for char in quoted(name))


def heredoc(text: str, indent: str) -> str | None:
    """A heredoc that starts on a line indented by `indent`, or None if none can be exact."""
    parts = text.parts if type(text) is Expression else (text,)
    if not text.strip() or not text.replace("\n", "").replace("\t", "").isprintable():
        return None
    body = _template(parts, in_quotes=False) if len(parts) > 1 else _inert(text)
    lines = body.removesuffix("\n").split("\n")
    marker = "EOT"
    if marker in body:
        endings = {word for line in lines for word in re.findall(r"EOT\d*", line)}
        marker = next(name for number in range(len(endings) + 1) if (name := f"EOT{number or ''}") not in endings)
    if not body.isascii() and not all(line.isascii() or _stands_alone(line[0]) for line in lines):
        return None  # An accent would cling to the indentation, and be stripped with it.
    if any(line and line[0] not in " \t" for line in lines):
        inner = indent + "  "
        # Terraform leaves blank lines as they are, so they get no indentation.
        opener, body = "<<-", "\n".join([inner + line if line.strip() else line for line in lines])
    else:
        opener, body = "<<", "\n".join(lines)  # <<- would also strip the indentation that every line has.
    if text.endswith("\n"):
        return f"{opener}{marker}\n{body}\n{indent}{marker}"
    return f"chomp({opener}{marker}\n{body}\n{indent}{marker}\n{indent})"


def _template(parts: tuple[str, ...], *, in_quotes: bool) -> str:
    pieces = []
    for text, code in zip(parts[::2], [*parts[1::2], None], strict=True):
        # A `$` right before `${` would turn it into an escape.
        literal = text.rstrip("$") if code else text
        pieces.append(_inert(_escaped(literal) if in_quotes else literal))
        pieces += [f'${{"{text[len(literal) :]}"}}'] if literal != text else []
        pieces += [f"${{{code}}}"] if code else []
    return "".join(pieces)


def _inert(text: str) -> str:
    return text.replace("${", "$${").replace("%{", "%%{") if "{" in text else text


def _escaped(text: str) -> str:
    if text.isprintable():
        return text.replace("\\", "\\\\").replace('"', '\\"')
    return "".join(_ESCAPES.get(char) or (char if char.isprintable() else _code_point(char)) for char in text)


def _code_point(char: str) -> str:
    return f"\\u{ord(char):04x}" if char <= "\uffff" else f"\\U{ord(char):08x}"


def _stands_alone(char: str) -> bool:
    """True if the character never joins the one before it into a grapheme cluster."""
    import unicodedata

    category = unicodedata.category(char)
    if category == "Lo":
        return not ("\u0d4e" <= char <= "\u11ff" or "\ua960" <= char <= "\ua97f" or char >= "\ud7b0")
    return category[0] in "LNPSZ" and category not in ("Lm", "Sk") and not "\U0001f1e6" <= char <= "\U0001f1ff"
