"""The `purepca` command. docs/command.md is its manual.

`options` parses the arguments, and `fit` or one of `commands` does the work. What a command does not need is not
imported, because on a small file starting up is most of the time.
"""

from __future__ import annotations

import atexit
import gc
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module

from ..linalg import ConvergenceError
from .options import parse
from .terminal import notice, prepare_streams

FAILED, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141  # the last two as a shell reports SIGINT and SIGPIPE


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    if argv is None and sys.implementation.name == "cpython":
        # The process is ours. Rows make no cycles, and searching for them costs a small fit a tenth of its time.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    try:
        prepare_streams()
        status = _run(sys.argv[1:] if argv is None else list(argv))
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        notice("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would fail to flush it on exit
        return PIPE_CLOSED
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error, BAD_INPUT)
    except (ValueError, ImportError) as error:
        return _fail(_with_option_names(str(error)), BAD_INPUT)
    except ConvergenceError as error:
        return _fail(_with_option_names(str(error)), FAILED)
    except MemoryError:
        return _fail("out of memory: use fewer columns or a sample of the rows", FAILED)


def _run(argv: list[str]) -> int:
    if argv[:1] == ["prove"]:  # it parses its own arguments
        return import_module(".commands", __name__).prove(argv[1:])  # type: ignore[no-any-return]
    try:
        args = parse(argv)
    except SystemExit as stop:
        return int(stop.code or 0)
    module = import_module(".fit" if args.command == "fit" else ".commands", __name__)
    return getattr(module, args.command)(args) or 0


def _fail(message: object, status: int) -> int:
    notice(f"error: {message}")
    return status


def _with_option_names(message: str) -> str:
    """The library's messages name its keywords; here the cure is an option."""
    message = re.sub(r"\b(missing|scale|solver)='(\w+)'", r"--\1 \2", message).replace(' (missing="keep")', "")
    return re.sub(r"\bn_components='?([\w.]+)'?", r"-k \1", message)
