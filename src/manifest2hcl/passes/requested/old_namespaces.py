"""Say where a namespace that --force-namespace has left is still named. Text is too free to be rewritten."""

import re
from collections.abc import Iterator

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.expressions import strings_in
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.text import text_in_base64
from manifest2hcl.core.values import Path, dig, show_path
from manifest2hcl.kube.kinds import CRD
from manifest2hcl.passes.requested.relocation import origin_of


def find_old_namespaces(bundle: Bundle) -> Iterator[Finding]:
    names_in: dict[str, set[str]] = {}
    for manifest in bundle:
        if type(origin := origin_of(bundle, manifest)) is str and origin != bundle.settings.force_namespace:
            names_in.setdefault(origin, set()).add(manifest.as_given.name)
    if not names_in:
        return
    words = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, names_in))})(?![\w-])")
    for manifest in bundle:
        for path, text in _texts(manifest):
            if not words.search(text):
                continue
            found = (word[0] for word in words.finditer(text) if _is_namespace(manifest, path, word, names_in[word[0]]))
            if namespace := next(found, None):
                message = f'{show_path(path)} still names the namespace "{namespace}"'
                yield Finding(rules.OLD_NAMESPACE, message, manifest, path)


def _is_namespace(manifest: Manifest, path: Path, word: re.Match[str], moved_names: set[str]) -> bool:
    """A product's namespace is often spelled like its labels, images and API groups, so the word alone says little."""
    before, after = word.string[max(word.start() - 300, 0) : word.start()], word.string[word.end() : word.end() + 300]
    if host := re.search(r"([\w-]+)\.$", before):
        is_short_name = not after.startswith((".", "/")) and word[0] != "default"
        return bool(re.match(r"\.(svc|pod)\b", after)) or is_short_name or host[1] in moved_names
    if (name := re.match(r"/([\w.-]+)(?![\w.:@/-])", after)) and not before.endswith("/"):
        return name[1] in moved_names and path[-1] != "image"
    if re.search(r"""(?i)(?:namespaces?|serviceaccounts?|\bns|\s-n)[\w-]*["']?[\s=:/~\["'-]+(?:[\w-]+, ?)*$""", before):
        return True
    return not re.search(r"[^\w,-]", before + after) and "namespace" in _meaning(manifest, path)


def _meaning(manifest: Manifest, path: Path) -> str:
    """The words that say what a value is: its keys, its variable's name, or the flag before it."""
    words = [step for step in path if isinstance(step, str)][-3:]
    if isinstance(path[-1], int) and path[-1] and str(flag := manifest.get(*path[:-1], path[-1] - 1)).startswith("-"):
        words.append("namespace" if flag == "-n" else flag)
    elif path[-1] == "value":
        words.append(str(manifest.get(*path[:-1], "name")))
    return " ".join(words).lower()


def _texts(manifest: Manifest) -> Iterator[tuple[Path, str]]:
    for key, value in manifest.body.items():
        if key == "data" and manifest.is_secret:
            yield from ((path, text_in_base64(encoded) or "") for path, encoded in strings_in(value, (key,)))
        elif key == "spec" and manifest.group_kind == CRD:
            yield from strings_in(dig(value, "conversion"), (key, "conversion"))
        elif key != "apiVersion":
            yield from strings_in(value, (key,))
