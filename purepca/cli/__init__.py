"""The `purepca` command. docs/command.md is its manual.

Each command is the module of its name, with `add_options(parser)` and `run(args)`, which may return an exit status.
Only the command that runs is imported, because on a small file starting up is most of the time.
"""

from __future__ import annotations

import argparse
import atexit
import gc
import os
import re
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import NoReturn

from .. import __version__
from ..linalg import ConvergenceError
from .terminal import notice, prepare_streams

FAILED, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141  # the last two as a shell reports SIGINT and SIGPIPE
COMMANDS = {
    "fit": "analyse a table and print a summary",
    "transform": "give the scores of new rows under a saved model",
    "verify": "check a certificate against its data",
    "explain": "walk through the algorithm on your own data",
    "eig": "find a symmetric matrix's eigenvalues and eigenvectors, or trace a solver on it",
    "prove": "check a derivation in Markdown and LaTeX, or those behind purepca",
    "export": "write a saved model in C, JavaScript, Python or SQL",
    "bundle": "write the core as one Python file",
}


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


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


def _run(argv: list[str]) -> int:
    layout = partial(argparse.HelpFormatter, max_help_position=28, width=100)
    parser = _Parser(
        prog="purepca",
        description="Principal component analysis, with answers that can be proved right.",
        epilog="Start with: purepca fit FILE.csv --scale standard",
        formatter_class=layout,
    )
    parser.add_argument("--version", action="version", version=f"purepca {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    chosen = [name for name in argv[:1] if name in COMMANDS]
    for name in chosen or COMMANDS:
        options = commands.add_parser(name, help=COMMANDS[name], description=COMMANDS[name], formatter_class=layout)
        if chosen:
            command = import_module(f".{name}", __name__)
            command.add_options(options)
    while "--na" in argv[:-1]:  # argparse would take a value such as -200,-999 for an option
        at = argv.index("--na")
        argv[at : at + 2] = [f"--na={argv[at + 1]}"]
    try:
        args = parser.parse_args(argv or ["--help"])
    except SystemExit as stop:
        return int(stop.code or 0)
    return command.run(args) or 0


def _fail(message: object, status: int) -> int:
    notice(f"error: {message}")
    return status


def _with_option_names(message: str) -> str:
    """The library's messages name its keywords; here the cure is an option."""
    message = re.sub(r"\b(missing|scale|solver)='(\w+)'", r"--\1 \2", message).replace(' (missing="keep")', "")
    return re.sub(r"\bn_components='?([\w.]+)'?", r"-k \1", message)
