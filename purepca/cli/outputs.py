"""Output files that appear whole or not at all, and never in the place of an input or of each other."""

from __future__ import annotations

import errno
import io
import os
import stat
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import IO, Any

from .terminal import inert


class Outputs:
    """Entering opens a temporary file beside each output, so that a bad path fails before any work is done.

    Leaving without an error renames them all into place; leaving with one removes them.
    """

    def __init__(self, inputs: Iterable[str], paths: dict[str, str | None]) -> None:
        """`paths` has the path for each option, or None where it was not given."""
        self._paths = {option: path for option, path in paths.items() if path is not None}
        self._paths.update({option: "-" for option, path in self._paths.items() if path == "/dev/stdout"})
        self._files: dict[str, IO[str]] = {}
        self._renames: dict[str, str] = {}
        self.standard_output_is_taken = "-" in self._paths.values()
        _refuse_clashes(list(inputs), self._paths)

    def writer(self, option: str) -> Callable[[str], object]:
        if self._paths[option] != "-":
            return self._files[option].write
        if sys.stdout.isatty():
            return lambda text: sys.stdout.write(inert(text))
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # it is a file like the others, whatever the locale
        return sys.stdout.write

    def __enter__(self) -> Outputs:
        try:
            for option, path in self._paths.items():
                if path != "-":
                    self._files[option] = self._open(option, path)
        except BaseException:
            self._discard()
            raise
        return self

    def __exit__(self, error: object, *_: object) -> None:
        try:
            if error is None:
                for file in self._files.values():
                    file.flush()
                    if file.name in self._renames:
                        os.fsync(file.fileno())
                    file.close()
                for temporary, path in self._renames.items():
                    os.replace(temporary, path)
        finally:
            self._discard()

    def _open(self, option: str, path: str) -> IO[str]:
        if not os.path.basename(path):
            raise ValueError(f"{option} needs the name of a file, not {path!r}")
        exists = os.path.exists(path)
        if exists and not os.path.isfile(path):  # a pipe or a device is written to, not replaced
            return open(path, "w", encoding="utf-8", newline="")
        if exists and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
        _exit_in_order_when_terminated()
        target = os.path.realpath(path)
        temporary = os.path.join(os.path.dirname(target), f".purepca-{os.urandom(6).hex()}.tmp")
        self._renames[temporary] = target
        try:
            file = open(temporary, "x", encoding="utf-8", newline="")  # noqa: SIM115
        except OSError as error:
            raise OSError(error.errno, error.strerror, path) from None
        if exists:
            os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
        return file

    def _discard(self) -> None:
        for file in self._files.values():
            with suppress(OSError):
                file.close()
        for temporary in self._renames:
            with suppress(OSError):
                os.remove(temporary)


def _exit_in_order_when_terminated() -> None:
    """So that `kill` and `timeout` leave no temporary file."""
    import signal

    with suppress(ValueError):  # only the main thread may ask
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


def _identity(path: str, standard: IO[Any]) -> object:
    """Equal for two names of one regular file, through links too. None for a pipe or a terminal."""
    try:
        status = os.fstat(standard.fileno()) if path == "-" else os.stat(path)
    except (OSError, ValueError, AttributeError):
        return None if path == "-" else os.path.normcase(os.path.realpath(path))
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _refuse_clashes(inputs: list[str], paths: dict[str, str]) -> None:
    if inputs.count("-") > 1:
        raise ValueError("only one input can be standard input (-)")
    printed = [option for option, path in paths.items() if path == "-"]
    if len(printed) > 1:
        raise ValueError(f"{' and '.join(printed)} cannot both go to standard output: give one a file")
    owners = {_identity(path, sys.stdin): "the input" for path in inputs}
    files = [(f"{option} {path}", path) for option, path in paths.items() if path != "-"]
    for name, path in [*files, ("standard output", "-")]:
        identity = _identity(path, sys.stdout)
        if identity is not None and identity in owners:
            raise ValueError(f"{name} is the same file as {owners[identity]}, and would overwrite it: use another name")
        owners[identity] = name
