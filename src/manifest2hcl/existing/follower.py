"""Follow an expression for as far as it is made of literals, locals and files. This evaluates no variable."""

import os
import re
import unicodedata
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import Any

from manifest2hcl.core import limits, rules
from manifest2hcl.core.expressions import Code, Expression, expressions_in, joined, parts_of
from manifest2hcl.core.findings import Failure, Finding, Place
from manifest2hcl.core.model import Files
from manifest2hcl.existing.combinations import Combination
from manifest2hcl.existing.functions import FUNCTIONS
from manifest2hcl.existing.traced import Scope, Traced, is_text
from manifest2hcl.hcl import grammar, literals
from manifest2hcl.hcl.directives import one_rendering
from manifest2hcl.hcl.exact_text import with_texts
from manifest2hcl.hcl.reader import read_template
from manifest2hcl.hcl.syntax import HclError
from manifest2hcl.read.embedded import Stretch
from manifest2hcl.read.terraform_module import ModuleBlocks

# What a function raises for arguments that Terraform would refuse, or that are not known.
_CANNOT_TELL = (TypeError, LookupError, ValueError, ZeroDivisionError, HclError)
# Following an expression, or making a member of a collection, takes far longer than copying a character.
_STEP_COST = 200
_READS_A_FILE = re.compile(r"templatefile|file(?!set|exists)\w*")
_CLASH = Expression.of("keys that turn out to be equal")
GUESS = "guess"


class TooMuch(Exception):
    """Locals can double a value at every step."""


class Follower:
    """For one module."""

    def __init__(self, blocks: ModuleBlocks, files: Files | None, *, guesses: bool) -> None:
        self.blocks = blocks
        self.files = files
        self.guesses = guesses
        # What it met on its way: the names of locals, the paths of files, findings about those, and GUESS.
        self.met: set[str | Finding] = set()
        self._budget = limits.MAX_FOLLOWED_COST
        self._results: dict[Hashable, tuple[Traced | None, set[str | Finding]]] = {}

    def follow(self, written: Traced, scope: Scope) -> Traced:
        value = written.value
        if type(value) is Expression:
            self.spend(_STEP_COST)
            if any(reference.partition(".")[0] in scope for reference in value.references):
                return self._expression(written, scope)
            key = (value, written.document, written.path)
            return self._once(key, lambda: self._expression(written, scope)) or written
        if not any(expressions_in(value)):
            return self._normalised(written)
        if isinstance(value, list):
            return written.holding([self.follow(item, scope) for _, item in written.items()])
        keys = [literals.as_text(self.follow(written.here(key), scope).value) or key for key in value]
        members = dict(zip(keys, (self.follow(written.member(key), scope) for key in value), strict=True))
        return written.holding(members) if len(members) == len(value) else written.here(dict.fromkeys(value, _CLASH))

    def text(self, written: Traced, scope: Scope) -> Traced:
        """Like `follow`, and the result knows the heredoc that it comes from, if it does."""
        result = self.follow(written, scope)
        if result.stretch or result.encodes or not isinstance(result.value, str):
            return result
        node, source = result.document.node_at(result.path), result.document.source
        if not source.is_terraform or not (opener := literals.HEREDOC.match(source.text, node.start)):
            return result
        stretch = Stretch(source, range(opener.end(), source.text.rfind("\n", 0, node.end) + 1), is_template=True)
        if not is_text(result.value):
            with suppress(HclError):
                result = self._rendered(literals.heredoc_body(source.text, opener)[0], result, scope)
        return result._replace(stretch=stretch)

    def may_guess(self) -> bool:
        """That a switch is on, a filter keeps its element, or a directive its text. It can check an object."""
        self.met.add(GUESS)
        return self.guesses

    def spend(self, cost: int) -> None:
        self._budget -= cost + 1
        if self._budget < 0:
            raise TooMuch

    def copy(self, value: Any) -> Any:
        """Its cost is that of the whole value, however much of it is shared."""
        self.spend(len(value) if isinstance(value, str) else 32)
        if isinstance(value, dict):
            return {key: self.copy(member) for key, member in value.items()}
        return [self.copy(element) for element in value] if isinstance(value, list) else value

    def meet_file(self, path: Any) -> str | None:
        """Its absolute path, if that is known. Otherwise a `*` stands for each unknown part in what was met."""
        if not is_text(path) or path.startswith("~"):
            return None
        parts = list(parts_of(path))
        if parts[:2] == ["", "path.module"] or (parts[:2] == ["", "path.root"] and self.blocks.is_root):
            parts[:3] = [f".{parts[2]}"]
        found = os.path.normpath(os.path.join(self.blocks.folder, "*".join(parts[::2])))
        self.met.add(found)
        return found if len(parts) == 1 else None

    def _once(self, key: Hashable, work: Callable[[], Traced | None]) -> Traced | None:
        if key not in self._results:
            outer, self.met = self.met, set()
            self._results[key] = None, set()  # A cycle is unknown.
            try:
                self._results[key] = work(), self.met
            finally:
                self.met = outer
        self.met |= self._results[key][1]
        return self._results[key][0]

    def _normalised(self, result: Traced) -> Traced:
        """Terraform holds all text in NFC. `lint` warns of that, so it needs the text as it was."""
        if self.guesses:
            return result
        members = {step: self._normalised(member) for step, member in result.members.items()}
        return result._replace(value=with_texts(result.value, partial(unicodedata.normalize, "NFC")), members=members)

    def _expression(self, written: Traced, scope: Scope) -> Traced:
        if written.value.code:
            try:
                return self._code(written.value.code, written, scope) or written
            except Failure as failure:
                self.met.update(failure.findings)
            except _CANNOT_TELL:
                pass
            return written
        pieces = list(written.value.parts)
        for index, unknown in enumerate(map(Expression.of, written.value.codes)):
            text = literals.as_text(self.follow(written.here(unknown), scope).value)
            pieces[2 * index + 1] = unknown if text is None else text
        self.spend(sum(map(len, pieces)))
        return self._normalised(written.here(joined(*pieces)))

    def _rendered(self, template: str, written: Traced, scope: Scope) -> Traced:
        plain = one_rendering(template) if "%{" in template and self.may_guess() else template
        return self.follow(written.here(read_template(plain)), scope)

    def _code(self, code: Code, written: Traced, scope: Scope) -> Traced | None:
        def argument(index: int, inner: Scope = scope) -> Traced:
            unfollowed = Traced(code.arguments[index], written.document, (*written.path, index))
            return (self.text if re.search("decode|split", code.function or "") else self.follow)(unfollowed, inner)

        before = set(self.met) if "?" in (code.skeleton or "") or code.function in ("try", "can") else None
        result: Traced | None
        if code.skeleton:
            tree = grammar.tree_of(code.skeleton)
            result = Combination(written, argument, self.may_guess).value(tree, scope) if tree else written
            if result is written and self.guesses:
                list(map(argument, range(len(code.arguments))))  # For the files and locals that it may use.
        elif code.function:
            result = self._call(code.function, written, list(map(argument, range(len(code.arguments)))))
        else:
            return self._reference(code.split("."), scope)
        if before is not None:
            # Terraform does not mind an error that it catches, or one in a branch that it does not take.
            self.met = {item for item in self.met if isinstance(item, str) or item in before}
        return result

    def _reference(self, steps: list[str], scope: Scope) -> Traced | None:
        length = 1 if steps[0] in scope else 4 if steps[0] == "data" else 2
        name = ".".join(steps[:length])
        found = scope[name] if name in scope else self._once(name, lambda: self._declared(name))
        for step in steps[length:]:
            found = found and found.at(step)
        return found

    def _declared(self, name: str) -> Traced | None:
        if not (declaration := self.blocks.declaration_of(name)):
            return None
        document, key = declaration
        declared = Traced(document.value, document).member(key)
        self.met.add(name)
        result = self.text(declared, {})
        self.copy(result.value)
        return self._call("file", declared, [result]) if name.startswith("data.") else result

    def _call(self, name: str, call: Traced, arguments: list[Traced]) -> Traced | None:
        if name in ("split", "toset") and not self.guesses:
            # An unknown part may hold the separator, or make two elements equal.
            unknown = {code for item in expressions_in([item.value for item in arguments]) for code in item.codes}
            if unknown and (name, unknown) != ("toset", {"path.module"}):
                return None
        if _READS_A_FILE.fullmatch(name):
            result = self._file(name, call, *arguments)
        elif name == "fileset":
            result = self._fileset(call, *arguments)
        else:
            result = FUNCTIONS[name](call, *arguments) if name in FUNCTIONS else None
        if result and isinstance(result.value, str | list | dict):
            self.spend(len(result.value) * (1 if isinstance(result.value, str) else _STEP_COST))
        return self._normalised(result) if result and re.search("decode|encode|file", name) else result

    def _file(self, function: str, call: Traced, path: Traced, values: Traced | None = None) -> Traced | None:
        if not (found := self.meet_file(path.value)) or not self.files:
            return None
        if not self.files.exists(found) and self._is_anchored(path) and found.startswith(self.blocks.folder):
            message = f"there is no file {os.path.relpath(found, self.blocks.folder)} in the module"
            place = Place(call.document.source, call.document.node_at(call.path).start)
            raise Failure(Finding(rules.MISSING_FILE, message, at=place))
        if not (source := self.files.read(found)) or (text := self.files.exact_text(found)) is None:
            return None
        stretch = Stretch(source, range(len(source.text)), is_template=values is not None)
        if function == "templatefile" and values:
            given = values.items() if type(values.value) is dict else []
            text = self._rendered(source.text, call, {key.value: value for key, value in given}).value
        elif function != "file" or values:
            return None
        return call.here(text)._replace(stretch=stretch) if isinstance(text, str) else None

    def _fileset(self, call: Traced, folder: Traced, pattern: Traced) -> Traced | None:
        if not self.files or not isinstance(folder.value, str) or type(pattern.value) is not str:
            return None
        found = self.meet_file(joined(folder.value, "/"))
        names = self.files.matching(found, pattern.value) if found else None
        is_sure = names is not None and (names or self._is_anchored(folder))
        return call.here(names)._replace(is_set=True) if is_sure else None

    def _is_anchored(self, path: Traced) -> bool:
        """Terraform takes a relative path from the root module, which may be elsewhere."""
        return type(path.value) is Expression or self.blocks.is_root
