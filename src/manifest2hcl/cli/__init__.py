"""The command line: the only place that knows click, streams and exit codes."""

import contextlib
import gc
import os
import sys
from typing import NoReturn

from manifest2hcl.cli import exit_codes


def run() -> NoReturn:
    # One run builds millions of objects and frees almost none, so collecting and tearing down are pure cost.
    gc.disable()
    # A stream that the caller closed is None. Messages then go nowhere, and writing the output is a clear error.
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    sys.stdout = sys.stdout or open(os.open(os.devnull, os.O_RDONLY), "w")  # noqa: SIM115
    try:
        from manifest2hcl.cli.main import main

        code = main(sys.argv[1:])
        sys.stdout.flush()
        sys.stderr.flush()
    except KeyboardInterrupt:
        code = exit_codes.INTERRUPTED
    except BrokenPipeError:
        code = exit_codes.CLOSED_PIPE
    except OSError as error:  # Help could not be written, or there is no file descriptor left.
        code = _failed(f"error: {error.strerror}\n".encode())
    except (MemoryError, SystemError):  # Python raises the second if it has no memory for the first.
        code = _failed(b"error: there is not enough memory for this input\n")
    os._exit(code)


def _failed(message: bytes) -> int:
    with contextlib.suppress(OSError):
        os.write(2, message)
    return exit_codes.FAILED
