"""The lines of a file or a stream, once or as often as it allows."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

SAMPLE_CHARACTERS, SAMPLE_LINES = 16_000, 50
_PACKED = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers", ".zip", ".gz", ".bz2", ".xz")
_ROW_LIKE = re.compile(r'(?![#%@!])(\W*\d|.*?([,;|\t]"?[-+.]?\d|\d\s*$))')


class Source:
    """`sample` holds the first lines, from which the layout is worked out; `lines()` gives all from the start."""

    def __init__(self, file: str | os.PathLike[str] | IO[Any], encoding: str | None) -> None:
        self._file, self._encoding, self._passes = file, encoding or "utf-8-sig", 0
        if isinstance(file, (str, os.PathLike)):
            name, self.repeatable = os.fspath(file), os.path.isfile(file)
        elif hasattr(file, "read"):
            name, self.repeatable = getattr(file, "name", ""), file.seekable()
            self._start = file.tell() if self.repeatable else 0
        else:
            raise TypeError(f"read_table takes a path or an open file, not {type(file).__name__}")
        if str(name).lower().endswith(_PACKED):
            raise ValueError(f"{os.path.splitext(name)[1]} files are not text: save a sheet as CSV, unpack an archive")
        self._rest = None if self.repeatable else self._read()
        self.sample: list[str] = []
        self.sample_is_all = False
        self.take_sample(SAMPLE_LINES)

    def take_sample(self, count: float) -> None:
        """Make the sample at least `count` lines long. Comments and prose hardly fill it, so it reaches past them."""
        size, sample = 0, []
        for line in chain(self.sample, self._rest) if self._rest else self.lines():
            sample.append(line)
            size += len(line) if line[:1].isdigit() or _ROW_LIKE.match(line) else 1 + len(line) // 1000
            if size > SAMPLE_CHARACTERS and len(sample) >= max(count, len(self.sample)):
                break
        else:
            self.sample_is_all = True
        self.sample = sample

    def lines(self) -> Iterator[str]:
        if self.sample_is_all or self.repeatable:
            return iter(self.sample) if self.sample_is_all else self._read()
        if self._rest is None:
            raise ValueError("a pipe can be read only once: keep its rows with list(table), or save it to a file")
        rest, self._rest = self._rest, None
        return chain(self.sample, rest)

    def _read(self) -> Iterator[str]:
        file = self._file
        try:
            if isinstance(file, (str, os.PathLike)):
                with open(file, encoding=self._encoding) as text:
                    yield from _text_lines(text)
                return
            self._passes = this_pass = self._passes + 1
            if self.repeatable:
                file.seek(self._start)
            for line in _text_lines(file if isinstance(file.read(0), str) else _Borrowed(file, self._encoding)):
                yield line
                if this_pass != self._passes:
                    raise ValueError("an open file allows one pass at a time: give read_table its path instead")
        except UnicodeError:
            raise ValueError(
                f"this is not {self._encoding.replace('utf-8-sig', 'UTF-8')} text. Name its encoding with --encoding "
                "(Windows often saves cp1252 or utf-16); if it is an .xlsx workbook or an archive, save it as CSV first"
            ) from None
        except LookupError:
            raise ValueError(f"--encoding {self._encoding!r} is unknown: try utf-8, cp1252 or utf-16") from None


class _Borrowed(io.TextIOWrapper):
    def close(self) -> None:
        """The file stays its owner's to close."""


def _text_lines(stream: IO[str]) -> Iterator[str]:
    first = stream.readline().lstrip("\ufeff")
    if "\0" in first.rstrip("\0\n") or first.startswith("PK\3\4"):
        raise UnicodeError
    return chain([first], iter(stream.readline, ""))
