"""Follow an expression for as far as it is made of literals, locals and files. This evaluates no variable."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from manifest2hcl.core import limits, rules
from manifest2hcl.core.expressions import Code, Expression, joined
from manifest2hcl.core.findings import Finding, Place
from manifest2hcl.core.model import Files
from manifest2hcl.existing.decoding import Undecodable, decode_all
from manifest2hcl.existing.functions import FUNCTIONS, as_text
from manifest2hcl.existing.operators import Combination, member_of
from manifest2hcl.existing.traced import Guessing, Scope, Stretch, Traced
from manifest2hcl.hcl import exact_text, literals
from manifest2hcl.hcl.calls import base64_of
from manifest2hcl.hcl.directives import one_rendering
from manifest2hcl.hcl.reader import read_template
from manifest2hcl.hcl.syntax import HclError

# What a function raises for arguments that Terraform would refuse, or that are not known.
_CANNOT_TELL = (TypeError, AttributeError, LookupError, ValueError, ZeroDivisionError, HclError)
# Following an expression, or making a member of a collection, takes far longer than copying a character.
_STEP_COST = 200


class TooMuch(Exception):
    """Locals can double a value at every step."""


class Follower:
    """For one module."""

    def __init__(
        self,
        folder: str,
        named: Callable[[str], Traced | None],
        files: Files | None,
        *,
        guessing: Guessing,
        is_root: Callable[[], bool],
    ) -> None:
        """`named` gives what `local.NAME`, `data.TYPE.NAME` or `TYPE.NAME` is declared as."""
        self.folder = os.path.abspath(folder)
        self.named = named
        self.files = files
        self.guessing = guessing
        self.is_root = is_root
        self.findings: list[Finding] = []
        self._budget = limits.MAX_FOLLOWED_COST
        self._followed: dict[str, Traced | None] = {}

    def follow(self, written: Traced, scope: Scope) -> Traced:
        value = written.value
        if type(value) is Expression:
            result = self._code(value.code, written, scope) if value.code else self._template(value, written, scope)
            size = len(result.value) if isinstance(result.value, str | list | dict) else 0
            is_built = value.code and value.code.function and not isinstance(result.value, str)
            self.spend(_STEP_COST + size * (_STEP_COST if is_built else 1))
            return result
        if not _has_expression(value):
            return written
        if isinstance(value, list):
            return written.holding([self.follow(item, scope) for _, item in written.items()])
        return written.holding(
            {self._key(key, written, scope): self.follow(written.member(key), scope) for key in value}
        )

    def text(self, written: Traced, scope: Scope) -> Traced:
        """Like `follow`, and the result knows the heredoc that it comes from, if it does."""
        result = self.follow(written, scope)
        if result.stretch or result.encodes or not isinstance(result.value, str):
            return result
        node, source = result.document.node_at(result.path), result.document.source
        if not source.is_terraform or not (opener := literals.HEREDOC.match(source.text, node.start)):
            return result
        stretch = Stretch(source, range(opener.end(), source.text.rfind("\n", 0, node.end) + 1), is_template=True)
        if type(result.value) is Expression and result.value.code:
            with suppress(HclError):
                result = self._rendered(literals.heredoc_body(source.text, opener)[0], result, scope)
        return result._replace(stretch=stretch)

    def spend(self, cost: int) -> None:
        self._budget -= cost + 1
        if self._budget < 0:
            raise TooMuch

    def _key(self, key: str, holder: Traced, scope: Scope) -> str:
        return as_text(self.follow(holder.here(key), scope).value) or key

    def _template(self, template: Expression, written: Traced, scope: Scope) -> Traced:
        pieces = list(template.parts)
        for index, code in enumerate(template.codes):
            unknown = Expression.of(code)
            text = as_text(self.follow(written.here(unknown), scope).value)
            pieces[2 * index + 1] = unknown if text is None else text
        return written.here(joined(*pieces))

    def _rendered(self, template: str, written: Traced, scope: Scope) -> Traced:
        plain = one_rendering(template) if self.guessing and "%{" in template else template
        return self.follow(written.here(read_template(plain)), scope)

    def _code(self, code: Code, written: Traced, scope: Scope) -> Traced:
        def argument(index: int, inner: Scope = scope) -> Traced:
            unfollowed = Traced(code.arguments[index], written.document, (*written.path, index))
            return (self.text if "decode" in (code.function or "") else self.follow)(unfollowed, inner)

        try:
            if code.skeleton:
                return Combination(written, argument, self.guessing).result(code.skeleton, scope)
            if code.function == "try":
                return self._attempt(lambda: argument(0), written)
            if (exact := exact_text.read(written.value)) is not None:
                return written._replace(encodes=self.follow(written.here(exact), scope))
            if code.function:
                arguments = [argument(index) for index in range(len(code.arguments))]
                return self._call(code.function, written, arguments) or written
            return self._reference(code.split("."), written, scope) or written
        except Undecodable as error:
            self.findings += filter(None, [error.finding])
        except _CANNOT_TELL:
            pass
        return written

    def _attempt(self, first: Callable[[], Traced], whole: Traced) -> Traced:
        """`try` swallows the errors of its first argument."""
        count = len(self.findings)
        result = first()
        del self.findings[count:]
        return result if result.is_known else whole

    def _reference(self, steps: list[str], written: Traced, scope: Scope) -> Traced | None:
        if steps[0] in scope:
            found, rest = scope.get(steps[0]), steps[1:]
        elif steps[0] == "path":
            return written.here(self.folder) if steps[1] == "module" or self.is_root() else None
        else:
            steps = steps[1:] if steps[0] == "resource" else steps
            length = 3 if steps[0] == "data" else 2
            found, rest = self._declared(".".join(steps[:length])), steps[length:]
        for step in rest:
            found = found and member_of(found, step)
        return found

    def _declared(self, name: str) -> Traced | None:
        if name not in self._followed:
            self._followed[name] = None  # A cycle is unknown.
            declared = self.named(name)
            if declared and name.startswith("local."):
                self._followed[name] = self.text(declared, {})
            elif declared and not declared.value.keys() & {"count", "for_each"}:
                self._followed[name] = self._attributes(name.rpartition(".")[0], declared)
        return self._followed[name]

    def _attributes(self, block_type: str, block: Traced) -> Traced | None:
        """Of the blocks that only pass files and text on, as people use them to feed kubectl_manifest."""

        def argument(name: str) -> Traced:
            return self.text(block.member(name), {})

        match block_type:
            case "local_file" | "local_sensitive_file":
                return block.holding({"content": argument("content")})
            case "data.kubectl_filename_list":
                return block.here({"matches": self._glob(argument("pattern"))})
            case "data.kubectl_file_documents":
                return self._documents(block_type, block, [argument("content")])
            case "data.kubectl_path_documents":
                given = [argument(name) for name in ("vars", "sensitive_vars") if name in block.value]
                values = FUNCTIONS["merge"](block, *given) or block.here({})
                pattern = argument("pattern")
                texts = [self._templatefile(block, pattern.here(path), values) or block for path in self._glob(pattern)]
                return self._documents(block_type, block, texts)
        return None

    def _documents(self, block_type: str, block: Traced, texts: list[Traced]) -> Traced:
        unknown = block.here(Expression.of(block_type))
        documents = [unknown._replace(encodes=item) for text in texts for item in decode_all(text)]
        manifests = {str(index): document for index, document in enumerate(documents)}
        return block.holding({"documents": block.holding(documents), "manifests": block.holding(manifests)})

    def _glob(self, pattern: Traced) -> list[str]:
        if not self.files or not (path := self._path(pattern)):
            raise TypeError
        folder = os.path.dirname(path.partition("*")[0])
        if not (names := self.files.matching(folder, os.path.relpath(path, folder))):
            raise LookupError  # The pattern may be meant for another root module.
        return [os.path.join(folder, name) for name in names]

    def _call(self, name: str, call: Traced, arguments: list[Traced]) -> Traced | None:
        on_files: Mapping[str, Callable[..., Traced | None]] = {
            "abspath": lambda call, path: call.here(found) if (found := self._path(path)) else None,
            "file": self._file,
            "filebase64": self._filebase64,
            "fileset": self._fileset,
            "templatefile": self._templatefile,
        }
        function = FUNCTIONS.get(name) or on_files.get(name)
        return function(call, *arguments) if function else None

    def _path(self, path: Traced) -> str | None:
        if type(path.value) is not str or path.value.startswith("~"):
            return None
        return os.path.normpath(os.path.join(self.folder, path.value))

    def _file(self, call: Traced, path: Traced) -> Traced | None:
        if not self.files or not (found := self._path(path)):
            return None
        if source := self.files.read(found):
            return call.here(source.text)._replace(stretch=Stretch(source, range(len(source.text))))
        # Terraform takes a relative path from the root module, which may be elsewhere.
        is_ours = path.value.startswith(self.folder) if os.path.isabs(path.value) else self.is_root()
        if is_ours and not self.files.exists(found):
            node = call.document.node_at(call.path)
            message = f"there is no file {os.path.relpath(found, self.folder)} in the module"
            self.findings.append(Finding(rules.MISSING_FILE, message, at=Place(call.document.source, node.start)))
        return None

    def _filebase64(self, call: Traced, path: Traced) -> Traced | None:
        text = self._file(call, path)
        return text and call.here(base64_of(text.value))

    def _fileset(self, call: Traced, folder: Traced, pattern: Traced) -> Traced | None:
        if not self.files or not (found := self._path(folder)) or type(pattern.value) is not str:
            return None
        names = self.files.matching(found, pattern.value)
        return call.here(names) if names or os.path.isabs(folder.value) or self.is_root() else None

    def _templatefile(self, call: Traced, path: Traced, values: Traced) -> Traced | None:
        if not (file := self._file(call, path)) or not file.stretch:
            return None
        scope = dict(values.items()) if isinstance(values.value, dict) else {}
        return self._rendered(file.value, call, scope)._replace(stretch=file.stretch._replace(is_template=True))


def _has_expression(value: Any) -> bool:
    if type(value) is dict:
        return Expression in map(type, value) or any(
            type(item) is not str and _has_expression(item) for item in value.values()
        )
    return any(map(_has_expression, value)) if type(value) is list else type(value) is Expression
