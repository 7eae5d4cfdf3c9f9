"""The lines of a file or a stream, once or as often as it allows."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain, islice
from typing import Any

SAMPLE_CHARACTERS, SAMPLE_LINES = 16_000, 50
_ROW_LIKE = r'(?![#%@!])(\W*\d|.*?([,;|\t]"?[-+.]?\d|\d\s*$))'  # no comment, and with a cell that starts as a number


class Source:
    """`sample` holds the first lines, to work out the layout. Prose hardly fills it, so it reaches past a preamble."""

    def __init__(self, file: Any, encoding: str | None, whole: bool) -> None:
        self._file, self._encoding, self._passes = file, encoding or "UTF-8", 0
        self._is_path = isinstance(file, (str, os.PathLike))
        if not (self._is_path or hasattr(file, "read")):
            raise TypeError(f"read_table takes a path or an open file, not {type(file).__name__}")
        self.repeatable = os.path.isfile(file) if self._is_path else file.seekable()
        self._start = file.tell() if self.repeatable and not self._is_path else None
        lines, size, self.sample, self.sample_is_all = self._read(), 0.0, [], True
        for line in lines:
            self.sample.append(line)
            size += len(line) if line[:1].isdigit() or re.match(_ROW_LIKE, line) else 0.2 + len(line) / 1000
            if size > SAMPLE_CHARACTERS and len(self.sample) >= SAMPLE_LINES and not whole:
                self.sample_is_all = False
                break
        self._only_pass = [] if self.repeatable else [chain(self.sample, lines)]

    def lines(self) -> Iterator[str]:
        if not (self.repeatable or self._only_pass):
            raise ValueError("a pipe can be read only once: keep its rows with list(table), or save it to a file")
        return self._read() if self.repeatable else self._only_pass.pop()

    def head(self, count: int) -> list[str]:
        """The first lines. Those of a pipe are kept for its one pass."""
        lines = self.lines()
        first = list(islice(lines, count))
        self._only_pass = [] if self.repeatable else [chain(first, lines)]
        return first

    def _read(self) -> Iterator[str]:
        self._passes = this_pass = self._passes + 1
        try:
            with open(self._file, encoding=self._encoding) if self._is_path else self._rewound() as text:
                for line in chain([text.readline().lstrip("\ufeff")], iter(text.readline, "")):
                    yield line
                    if this_pass != self._passes and not self._is_path:
                        raise ValueError("an open file allows one pass at a time: give read_table its path instead")
        except (UnicodeError, LookupError):
            raise ValueError(
                f"this is not {self._encoding} text. Name its encoding with --encoding (Windows often saves cp1252 or "
                "utf-16); if it is an .xlsx workbook, save it as CSV, and if it is an archive, unpack it"
            ) from None

    def _rewound(self) -> Any:
        if self.repeatable:
            self._file.seek(self._start)
        return nullcontext(self._file) if isinstance(self._file.read(0), str) else _Borrowed(self._file, self._encoding)


class _Borrowed(io.TextIOWrapper):
    def close(self) -> None:
        """The file stays its owner's to close."""
