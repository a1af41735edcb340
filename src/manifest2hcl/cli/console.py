"""Standard input, output and error."""

import contextlib
import errno
import functools
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TextIO

from manifest2hcl.cli import exit_codes
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Failure, Finding
from manifest2hcl.core.model import Source
from manifest2hcl.report import terminal
from manifest2hcl.sources.find import unreadable
from manifest2hcl.sources.load import decode, from_stream
from manifest2hcl.sources.write import PRIVATE_SUFFIX, Change, unsafe, write_all

_SECONDS_BEFORE_PROGRESS = 2


class Console:
    def __init__(self, color: str, verbose: bool, stdin_name: str) -> None:
        self.color = color
        self.verbose = verbose
        self.stdin_name = stdin_name

    def painter(self, stream: TextIO) -> terminal.Paint:
        wanted = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        return terminal.painter(wanted if self.color == "auto" else self.color == "always")

    def read_stdin(self) -> Source:
        if not sys.stdin or sys.stdin.isatty():
            advice = "Name a file or folder, or pipe manifests in."
            raise Failure(unreadable(self.stdin_name, "there is no input, and standard input is a terminal", advice))
        source = from_stream(self.stdin_name, sys.stdin.buffer)
        if not source.text or source.text.isspace():
            # Most likely the command before the pipe failed.
            raise Failure(Finding(rules.NO_OBJECTS, "standard input is empty"))
        return source

    def out(self, document: str) -> None:
        self.out_bytes([document.encode()])

    def out_lines(self, lines: Iterable[str]) -> None:
        self.out_bytes(f"{line}\n".encode() for line in lines)

    def out_bytes(self, pieces: Iterable[bytes]) -> None:
        try:
            # Our own buffer, since PYTHONUNBUFFERED would allow partial writes.
            with open(sys.stdout.fileno(), "wb", buffering=2**16, closefd=False) as stream:
                stream.writelines(pieces)
        except BrokenPipeError:
            raise
        except OSError as error:
            advice = "Check that it is open, and the free space."
            raise unsafe("<stdout>", f"cannot write: {error.strerror}", advice) from None

    def say(self, lines: Iterable[str]) -> None:
        sys.stderr.write("".join(f"{line}\n" for line in lines))

    def notify(self, findings: Sequence[Finding]) -> None:
        self.say(terminal.notices(findings, self.verbose, self.painter(sys.stderr)))

    def carry_out(self, files: Sequence[Change], *, check: bool, diff: bool, announce: bool) -> bool:
        """Write the files that differ, or only tell of them. True if there are any."""
        changes = [change for change in files if change.old != change.new]
        if diff:
            from manifest2hcl.report.diff import unified_diff

            for path, old, new in changes:
                if not path.endswith(PRIVATE_SUFFIX):
                    self.out_lines(unified_diff(decode(path, old or b""), decode(path, new or b"")))
        if check or diff:
            self.say(
                f"would {'remove' if new is None else 'write'} {terminal.printable(path)}" for path, _, new in changes
            )
        else:
            write_all(changes)
            if announce:
                self.say(
                    f"{'removed' if new is None else 'wrote'} {terminal.printable(path)}" for path, _, new in changes
                )
        return bool(changes)

    @contextlib.contextmanager
    def progress(self, activity: str) -> Iterator[None]:
        """On a terminal, show that long work is still going."""
        if not sys.stderr.isatty():
            yield
            return
        import threading

        done = threading.Event()

        def tick() -> None:
            seconds = _SECONDS_BEFORE_PROGRESS
            if not done.wait(seconds):
                while not done.is_set():
                    os.write(2, f"\r{activity}... {seconds} s".encode())
                    seconds += not done.wait(1)
                os.write(2, b"\r\x1b[K")

        ticker = threading.Thread(target=tick, daemon=True)
        ticker.start()
        try:
            yield
        finally:
            done.set()
            ticker.join()


def with_console(command: Callable[..., int]) -> Callable[..., int]:
    """Hand the command a console in place of the options that make one, and report its failure."""

    @functools.wraps(command)
    def wrapper(color: str = "auto", verbose: bool = False, stdin_filename: str = "<stdin>", **options: Any) -> int:
        console = Console(color, verbose, stdin_filename)
        try:
            return command(console, **options)
        except Failure as failure:
            console.notify(failure.findings)
        except BrokenPipeError:
            raise
        except OSError as error:  # Such as an output folder that cannot be listed.
            if error.errno in (errno.EMFILE, errno.ENFILE, errno.ENOMEM):
                raise  # No path is at fault.
            console.notify([unreadable(str(error.filename or "."), str(error.strerror))])
        return exit_codes.FAILED

    return wrapper
